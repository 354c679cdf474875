// Reports the errors that the browser does not: those that a framework catches, and those in successful responses.
// For the others, it reports which action they came from, and how a failed reply starts.

import { apply, ignoringErrors, intercept, whenSettled } from "./intercept.js";

/** Reports go out as console errors, which both browsers pass on in order with exceptions. See script_errors.rs. */
const REPORT_MARK = "statewalk:report ";
const BUILT_IN_ERRORS = /^(TypeError|ReferenceError|RangeError|SyntaxError|URIError|ChunkLoadError)$/;
const FAILED_FETCH = /^(Failed to fetch|NetworkError when attempting to fetch resource\.|Load failed|network error)( \(.*\))?$/;
const REACT_ERRORS = /^(Minified React error|Objects are not valid as a React child|Element type is invalid|Too many re-renders|Maximum update depth|Rendered (more|fewer) hooks|Invalid hook call)/;
/** React's `DidCapture`, which is 64 up to version 17 and 128 since. */
const DID_CAPTURE = 64 | 128;
/** Parsing a longer body a second time would slow the page, and errors are short. */
const MAX_BODY_LENGTH = 100_000;
const MAX_ERRORS_IN_A_BODY = 5;
/** More than a report shows, so that a secret at the end of that can still be recognised. */
const MAX_REPLY_LENGTH = 4000;

/** @typedef {{actionsAgo: number, wasFastForwarded: boolean}} Provenance */
/** @typedef {(error: Error, reachedFramework: boolean) => void} ReportCaught With `reachedFramework`, the app's own code did not catch it. */

/** The errors and the states of boundaries that have been checked. Both outlast the crash that made them. */
const alreadySeen = new WeakSet();
const logError = console.error.bind(console);
const NativeUrl = URL;
const { clone: cloneResponse, text: textOfResponse } = Response.prototype;
const { parse: parseJson, stringify } = JSON;

/** @param {object} value @returns {boolean} Whether it is new. */
function markSeen(value) {
  return !alreadySeen.has(value) && Boolean(alreadySeen.add(value));
}

/** @param {object} report */
function sendReport(report) {
  logError(REPORT_MARK + stringify(report));
}

/** @param {unknown} value @returns {value is Error} Whether the language or React raised it, and not the app or the network. */
function isProgrammingError(value) {
  if (!(value instanceof Error)) return false;
  return (BUILT_IN_ERRORS.test(value.name) && !FAILED_FETCH.test(value.message)) || REACT_ERRORS.test(value.message);
}

/** @param {(container: any, key: string) => unknown} rootOf @returns {any[]} The root of each app that a framework has mounted. */
function mountedRoots(rootOf) {
  // Apps are mounted near the top, or on an element with an id. A page may log hundreds of errors at once.
  const containers = [document, ...document.querySelectorAll("body, body > *, body > * > *, [id], [data-v-app]")];
  return containers.flatMap((container) => Object.keys(container).map((key) => rootOf(container, key))).filter(Boolean);
}

/** @returns {any[]} The fibers of React's error boundaries. */
function reactBoundaries() {
  const fibers = mountedRoots((container, key) => {
    if (key.startsWith("__reactContainer")) return container[key]?.stateNode?.current;
    return key === "_reactRootContainer" && container[key]?._internalRoot?.current;
  });
  for (const fiber of fibers) fibers.push(...[fiber.child, fiber.sibling].filter(Boolean));
  return fibers.filter(({ type }) => type?.getDerivedStateFromError || type?.prototype?.componentDidCatch);
}

/** @param {any} boundary @returns {Error[]} */
function errorsHeldBy(boundary) {
  return Object.values(boundary.memoizedState ?? {}).filter((value) => value instanceof Error);
}

/** Vue puts a bare comment in the place of a component whose rendering threw. That of `v-if` has a text. */
function hasBlankVueComponent() {
  const nodes = mountedRoots((container, key) => key === "_vnode" && container[key]);
  for (const node of nodes) {
    const drawn = node.component?.subTree;
    if (drawn?.el?.nodeType === Node.COMMENT_NODE && !drawn.component && drawn.children === null) return true;
    const children = [drawn, node.suspense?.activeBranch, ...(Array.isArray(node.children) ? node.children : [])];
    nodes.push(...children.filter((child) => child?.__v_isVNode));
  }
  return false;
}

/** @param {unknown[]} logged The arguments of `console.error`. @param {ReportCaught} reportCaught */
function checkLogged(logged, reportCaught) {
  const errors = logged.filter((value) => value instanceof Error);
  if (errors.length === 0) return;
  // React logs while it commits the boundary's fallback, and Angular's default handler starts with this word.
  const capturing = reactBoundaries().filter((fiber) => {
    const isFresh = (fiber.flags ?? fiber.effectTag) & DID_CAPTURE && markSeen(fiber.memoizedState ?? fiber);
    return isFresh && errorsHeldBy(fiber).every((error) => errors.includes(error));
  });
  const isCaptured = capturing.length > 0 || (logged[0] === "ERROR" && document.querySelector("[ng-version]") !== null);
  const error = logged.find(isProgrammingError);
  if (!error || !(markSeen(error) || isCaptured)) return;
  // Vue logs before it draws.
  if (isCaptured) reportCaught(error, true);
  else queueMicrotask(() => ignoringErrors(() => reportCaught(error, logged.length === 1 && hasBlankVueComponent())));
}

/** @param {string} url @param {number} status @param {any} body JSON or its text, as the page has read it. */
function checkBody(url, status, body) {
  if (status >= 400) sendReport({ type: "reply", url, text: (typeof body === "string" ? body : stringify(body)).slice(0, MAX_REPLY_LENGTH) });
  if (status < 200 || status > 299 || !url) return;
  if (typeof body === "string") {
    if (body.length > MAX_BODY_LENGTH || !/^\s*[[{]/.test(body) || !body.includes('"error')) return;
    body = parseJson(body);
  }
  // GraphQL and JSON-RPC both allow a batch.
  for (const reply of Array.isArray(body) ? body.slice(0, MAX_ERRORS_IN_A_BODY) : [body]) {
    const errors = Array.isArray(reply?.errors) ? reply.errors.slice(0, MAX_ERRORS_IN_A_BODY) : [reply?.error];
    for (const error of errors.filter(Boolean)) {
      const isGraphql = Boolean(reply.errors && (/graphql|gql/i.test(url) || error.extensions || error.locations || Array.isArray(error.path)));
      const isProtocol = isGraphql || "jsonrpc" in reply;
      if (Array.isArray(body) && !isProtocol) continue;
      const code = String(error.extensions?.code ?? error.extensions?.classification ?? error.code ?? "");
      const message = String(error.message ?? error).slice(0, 1000);
      sendReport({ type: "body", url, status, message, code, field: String(error.path?.[0] ?? ""), isProtocol });
    }
  }
}

/** Neither protocol distinguishes keepalive requests from the requests that end with their page. @param {unknown} address */
function reportKeepalive(address) {
  sendReport({ type: "keepalive", url: new NativeUrl(String(address), document.baseURI).href.split("#")[0] });
}

/** Most pages never read the body of a failed reply. @param {Response} [response] */
function readIfFailed(response) {
  if (!response || response.status < 400) return;
  const reading = apply(textOfResponse, apply(cloneResponse, response, []), []);
  reading.then((/** @type {string} */ body) => checkBody(response.url, response.status, body)).catch(() => {});
}

/** @this {XMLHttpRequest} */
function checkLoadedRequest() {
  if (/^(|text|json)$/.test(this.responseType)) ignoringErrors(() => checkBody(this.responseURL, this.status, this.response));
}

/**
 * @param {() => Provenance} provenance Of the code that is running, or that has just thrown.
 * @returns {() => void} Reports the errors that React's boundaries hold.
 */
export function trackErrors(provenance) {
  /** @type {ReportCaught} */
  const reportCaught = (error, reachedFramework) => {
    const message = `${error.name}: ${error.message}`;
    sendReport({ type: "caught", message, stack: String(error.stack ?? ""), reachedFramework, ...provenance() });
  };
  intercept(console, "error", (call, args) => (ignoringErrors(() => checkLogged(args, reportCaught)), call()));

  for (const type of ["error", "unhandledrejection"]) {
    addEventListener(type, () => {
      const { actionsAgo, wasFastForwarded } = provenance();
      if (actionsAgo > 0 || wasFastForwarded) sendReport({ type: "uncaught", actionsAgo, wasFastForwarded });
    });
  }
  addEventListener("error", ({ target }) => target instanceof HTMLScriptElement && target.src && sendReport({ type: "script", url: target.src }), true);

  intercept(Navigator.prototype, "sendBeacon", (call, [url]) => (ignoringErrors(() => reportKeepalive(url)), call()));
  intercept(window, "fetch", (call, [request, options]) => {
    ignoringErrors(() => (options?.keepalive ?? request?.keepalive) && reportKeepalive(request.url ?? request));
    return whenSettled(call(), (/** @type {Response | undefined} */ response) => ignoringErrors(() => readIfFailed(response)));
  });

  // Of successful replies, only the bodies that the page reads are checked, so that none has to be copied.
  for (const method of ["json", "text"]) {
    intercept(Response.prototype, method, (call, _, response) =>
      call().then((/** @type {unknown} */ body) => (ignoringErrors(() => checkBody(response.url, response.status, body)), body)),
    );
  }
  const { addEventListener: addListener } = EventTarget.prototype;
  intercept(XMLHttpRequest.prototype, "send", (call, _, request) => (apply(addListener, request, ["load", checkLoadedRequest]), call()));

  // A boundary need not log what it has caught, but most keep it to show it.
  return () => ignoringErrors(() => {
    const errors = reactBoundaries().flatMap(errorsHeldBy);
    errors.filter(isProgrammingError).filter(markSeen).forEach((error) => reportCaught(error, true));
  });
}
