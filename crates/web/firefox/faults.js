// Reports what the page throws. Firefox's log mixes exceptions with its own complaints,
// and with rejections, even those that were handled after all.

/** Firefox fails the open requests of a page that is being left. These are its messages for that, and those of libraries. */
const CUT_OFF_REQUEST = /network ?error|abort|failed to fetch|error in (input|body) stream/i;
/** A page that is still there after this many milliseconds has stayed, as it does for a download. */
const MAX_LEAVING_MILLIS = 3000;

/** @param {unknown} value @returns {string} A thrown value in a line or two. */
function describeThrown(value) {
  try {
    const isPlain = Object.prototype.toString.call(value) === "[object Object]";
    if (!isPlain) return String(value);
    const fields = Object.entries(/** @type {object} */ (value)).slice(0, 5);
    return `{${fields.map(([name, field]) => `${name}: ${typeof field === "object" ? "Object" : field}`).join(", ")}}`;
  } catch {
    return "Object";
  }
}

/** @param {(report: string) => void} send Takes the JSON of a `Report` in browser/firefox/errors.rs. */
export function reportFaults(send) {
  /** @type {WeakMap<object, number>} */
  const rejections = new WeakMap();

  /** @param {object} report */
  const sendJson = (report) => send(JSON.stringify(report));

  let leftAt = -Infinity;
  const onLeaving = () => void (leftAt = performance.now());
  /** @param {unknown} thrown */
  const isCausedByLeaving = (thrown) => performance.now() - leftAt < MAX_LEAVING_MILLIS && CUT_OFF_REQUEST.test(describeThrown(thrown));

  /** @param {any} event An error's, or a rejection's. */
  function report({ type, error, message, filename, lineno, colno, promise, reason }) {
    if (isCausedByLeaving(reason ?? error)) return;
    if (type === "unhandledrejection") {
      const rejection = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
      rejections.set(promise, rejection);
      sendJson({ rejection, message: describeThrown(reason), stack: String(reason?.stack ?? "") });
    } else if (lineno) {
      const stack = String(error?.stack || `@${filename}:${lineno}:${colno}`);
      sendJson({ message: error == null ? message : describeThrown(error), stack });
    } else {
      sendJson({ isMuted: true });
    }
  }

  /** Waits for the page's own listeners, which may cancel the event. @param {Event} event */
  function onFault(event) {
    if (!event.isTrusted || event.target !== window) return;
    let isJudged = false;
    const judge = () => {
      if (!isJudged && !event.defaultPrevented) report(event);
      isJudged = true;
    };
    window.addEventListener(event.type, judge, { once: true });
    // One of them may stop the event.
    setTimeout(judge, 0);
  }

  /** @param {PromiseRejectionEvent} event */
  function onHandled({ promise }) {
    if (rejections.has(promise)) sendJson({ handled: rejections.get(promise) });
  }

  function listen() {
    for (const type of ["error", "unhandledrejection"]) window.addEventListener(type, onFault, true);
    window.addEventListener("rejectionhandled", onHandled, true);
    window.addEventListener("beforeunload", onLeaving, true);
  }
  listen();
  // Again after `document.open`, which drops listeners.
  new MutationObserver(listen).observe(document, { childList: true });
}
