// Tracks what the current action has set going, as opposed to what was running already.
// It lives in the page's own world, since only there can timers be seen.

/* global apply, intercept, isMotion, noticeCalls, observeAll */
/* exported trackActivity */

/**
 * @typedef {object} Activity
 * @property {() => void} begin Starts a new action.
 * @property {() => boolean} takeMotion Whether the action moved anything since the last call.
 * @property {() => boolean} takeRequests Whether the page called its server since the last call.
 * @property {() => boolean} awaitsWorker Whether a service worker that the action registered is still starting.
 * @property {() => boolean} reacted Whether the action has done anything at all.
 */

/**
 * @typedef {object} Attribution
 * @property {() => boolean} isCurrent Whether the code now running runs for the current action.
 * @property {(callback: Function, onRun?: () => void) => Function} attributed
 */

/** @returns {Activity & Attribution} */
function trackActivity() {
  let action = 0;
  /** The action that scheduled the callback now running. @type {number | undefined} */
  let runningFor;
  let moved = false;
  let reacted = false;
  let requested = false;

  const isCurrent = () => (runningFor ?? action) === action;
  const react = () => void (reacted ||= isCurrent());

  /** @param {MutationRecord[]} records */
  function noteMutations(records) {
    if (records.length === 0 || !isCurrent()) return;
    reacted = true;
    for (let index = 0; index < records.length && !moved; index++) moved = isMotion(records[index]);
  }

  const observer = new MutationObserver(noteMutations);

  /**
   * Wraps a callback so that what it does counts for the action that scheduled it.
   * @param {Function} callback
   * @param {() => void} [onRun]
   */
  function attributed(callback, onRun) {
    const scheduledBy = runningFor ?? action;
    /** @this {unknown} @param {unknown[]} args */
    return function (...args) {
      noteMutations(observer.takeRecords());
      runningFor = scheduledBy;
      onRun?.();
      try {
        return apply(callback, this, args);
      } finally {
        noteMutations(observer.takeRecords());
        runningFor = undefined;
      }
    };
  }

  intercept(window, "requestAnimationFrame", (call, args) => {
    if (typeof args[0] === "function") args[0] = attributed(args[0]);
    return call();
  });
  noticeCalls([[window, ["fetch"]], [XMLHttpRequest.prototype, ["send"]]], () => (requested ||= isCurrent()));
  intercept(Element.prototype, "attachShadow", (call) => {
    const root = call();
    observeAll(observer, root);
    return root;
  });

  /** @type {Set<{worker?: ServiceWorker | null}>} */
  const startingWorkers = new Set();
  intercept(window.ServiceWorkerContainer?.prototype, "register", (call) => {
    /** @type {{worker?: ServiceWorker | null}} */
    const start = {};
    if (isCurrent()) startingWorkers.add(start);
    // The page gets the promise that comes of this one, so that a failure stays its own to handle.
    return call().then(
      (/** @type {ServiceWorkerRegistration} */ registration) => ((start.worker = registration.installing), registration),
      (/** @type {unknown} */ error) => ((start.worker = null), Promise.reject(error)),
    );
  });

  // Effects that leave no trace in the document or on the network.
  /** @type {[unknown, string[]][]} */
  const quietEffects = [
    [Storage.prototype, ["setItem", "removeItem", "clear"]],
    [Document.prototype, ["execCommand"]],
    [HTMLElement.prototype, ["focus", "click"]],
    [HTMLMediaElement.prototype, ["play", "pause"]],
    [CanvasRenderingContext2D.prototype, ["clearRect", "fillRect", "drawImage", "fill", "stroke"]],
    [WebSocket.prototype, ["send"]],
    [window.Clipboard?.prototype, ["writeText", "write"]],
    [window, ["scrollTo", "scrollBy"]],
    [Element.prototype, ["scrollIntoView", "requestFullscreen"]],
  ];
  noticeCalls(quietEffects, react);
  for (const type of ["input", "invalid", "reset", "beforetoggle"]) addEventListener(type, react, true);
  // The print dialog would block the page.
  intercept(window, "print", react);
  observeAll(observer, document);

  return {
    begin() {
      // It may have replaced the empty one that this frame began with.
      observeAll(observer, document);
      observer.takeRecords();
      action++;
      startingWorkers.clear();
      moved = reacted = requested = false;
    },
    takeMotion() {
      noteMutations(observer.takeRecords());
      const answer = moved;
      moved = false;
      return answer;
    },
    takeRequests() {
      const answer = requested;
      requested = false;
      return answer;
    },
    awaitsWorker() {
      startingWorkers.forEach((start) => {
        const state = start.worker?.state;
        if (start.worker === null || state === "activated" || state === "redundant") startingWorkers.delete(start);
      });
      return startingWorkers.size > 0;
    },
    isCurrent,
    attributed,
    reacted: () => reacted,
  };
}
