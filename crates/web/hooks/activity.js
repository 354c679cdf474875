// Tracks what the current action has set going, as opposed to what was running already.
// It lives in the page's own world, since only there can timers be seen.

/* global apply, intercept, noticeCalls */
/* exported trackActivity */

/** Timers up to this many milliseconds are part of the action that set them. */
const SHORT_TIMER = 300;
/** Before a replay gives up on a fault, timers up to this long may still show it. */
const LONG_TIMER = 1500;
/** A timer that has fired this often within one action is a loop, and is not waited for. */
const MOST_FIRINGS = 2;

/**
 * @typedef {object} Activity
 * @property {() => void} begin Starts a new action.
 * @property {() => boolean} takeMotion Whether the action moved anything since the last call.
 * @property {(patient: boolean) => boolean} hasTimers Whether the action's timers are pending.
 * @property {() => boolean} reacted Whether the action has done anything at all.
 */

/** @returns {Activity} */
function trackActivity() {
  // Taken now, before the page can replace them.
  const { toString: sourceOf } = Function.prototype;
  const { Map, Number } = window;

  let action = 0;
  /** The action that scheduled the callback now running. @type {number | undefined} */
  let runningFor;
  let moved = false;
  let reacted = false;
  /** The current action's timers and their delays. @type {Map<unknown, number>} */
  const pending = new Map();
  /** @type {Map<string, number>} */
  const firings = new Map();
  /** @type {Map<string, boolean>} */
  const loops = new Map();

  const isCurrent = () => (runningFor ?? action) === action;
  const react = () => void (reacted ||= isCurrent());

  /** @param {MutationRecord[]} records */
  function noteMutations(records) {
    if (records.length === 0 || !isCurrent()) return;
    reacted = true;
    for (let index = 0; index < records.length && !moved; index++) {
      // A ticking text is no reason to wait.
      const { type, addedNodes } = records[index];
      const isText = addedNodes.length === 1 && addedNodes[0].nodeType === Node.TEXT_NODE;
      moved = type !== "characterData" && !isText;
    }
  }

  const observer = new MutationObserver(noteMutations);
  /** @param {Node} root */
  const observe = (root) =>
    observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });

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

  intercept(window, "setTimeout", (call, args) => {
    if (typeof args[0] !== "function") return call();
    const delay = Number(args[1]) || 0;
    const signature = `${delay}:${apply(sourceOf, args[0], []).length}`;
    args[0] = attributed(args[0], () => {
      if (!pending.delete(id)) return;
      firings.set(signature, (firings.get(signature) ?? 0) + 1);
    });
    const id = call();
    if ((firings.get(signature) ?? 0) >= MOST_FIRINGS) loops.set(signature, true);
    if (isCurrent() && delay <= LONG_TIMER && !loops.has(signature)) pending.set(id, delay);
    return id;
  });
  for (const method of ["clearTimeout", "clearInterval"]) {
    intercept(window, method, (call, args) => (pending.delete(args[0]), call()));
  }
  for (const method of ["setInterval", "requestAnimationFrame"]) {
    intercept(window, method, (call, args) => {
      if (typeof args[0] === "function") args[0] = attributed(args[0]);
      return call();
    });
  }
  intercept(Element.prototype, "attachShadow", (call) => {
    const root = call();
    observe(root);
    return root;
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
  observe(document);

  return {
    begin() {
      observer.takeRecords();
      action++;
      moved = reacted = false;
      pending.clear();
      firings.clear();
    },
    takeMotion() {
      noteMutations(observer.takeRecords());
      const answer = moved;
      moved = false;
      return answer;
    },
    hasTimers(patient) {
      let found = false;
      pending.forEach((delay) => (found ||= patient || delay <= SHORT_TIMER));
      return found;
    },
    reacted: () => reacted,
  };
}
