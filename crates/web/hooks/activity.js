// Attributes callbacks, mutations and requests to the action that caused them, so that an action does not
// wait for what was running already.

import { apply, beforeCalls, clock, intercept, nativeTimeout } from "./intercept.js";
import { isMotion, observeAll } from "./mutations.js";

/** Callbacks that schedule each other more often than this are taken for a loop. */
export const MAX_CHAIN = 10;
/** No API says when a callback's microtasks are over, so this many generations of them count as its own. */
const MICROTASK_GENERATIONS = 32;
/** A loop with pauses of this many milliseconds may be blamed for a rejection, since it seldom coincides with another action's. */
const SLOW_LOOP = 250;

/**
 * @typedef {object} Activity
 * @property {() => void} begin Starts a new action.
 * @property {() => boolean} takeMotion Whether the action moved anything since the last call.
 * @property {(ofAnyAction: boolean) => boolean} takeRequests Whether the page called its server since the last call.
 * @property {() => boolean} awaitsWorker Whether a service worker that the action registered is still starting.
 * @property {() => boolean} reacted Whether the action has done anything at all.
 */

/**
 * @typedef {object} Cause
 * @property {number} action The load is 0, and each action after it one more.
 * @property {number} depth How many callbacks lie between that action and this code.
 */

/**
 * @typedef {object} Attribution
 * @property {() => Cause} cause Of the code now running.
 * @property {() => boolean} isCurrent Whether that is the current action.
 * @property {() => number} actionsAgo How many actions ago that was. In a listener for `error` or
 *   `unhandledrejection`, it refers to the code that threw.
 * @property {() => number} motions Grows whenever the current action moves something.
 * @property {(callback: Function, onRun?: () => void) => Function} attributed
 */

/**
 * @param {(records: MutationRecord[]) => void} onMutations Gets all, whichever action made them.
 * @returns {Activity & Attribution}
 */
export function trackActivity(onMutations) {
  const nativeMicrotask = queueMicrotask.bind(window);
  let action = 0;
  /** Of the callback now running, or of the one whose microtasks are. @type {Cause | undefined} */
  let running;
  /** For `error` and `unhandledrejection`, the earlier action's callback that may be about to cause one. @type {Map<unknown, Cause>} */
  const suspects = new Map();
  let motions = 0;
  let moved = false;
  let reacted = false;
  let requested = false;
  let anyRequested = false;

  const cause = () => running ?? { action, depth: 0 };
  const isCurrent = () => (running?.action ?? action) === action;
  const react = () => void (reacted ||= isCurrent());

  /** @param {MutationRecord[]} records */
  function noteMutations(records) {
    if (records.length === 0) return;
    onMutations(records);
    if (!isCurrent()) return;
    reacted = true;
    let index = 0;
    while (index < records.length && !isMotion(records[index])) index++;
    if (index === records.length) return;
    moved = true;
    motions++;
  }

  const observer = new MutationObserver(noteMutations);

  /** @param {Cause} own @param {number} generations */
  function keepThroughMicrotasks(own, generations) {
    if (running !== own) return;
    if (generations > 0) return nativeMicrotask(() => keepThroughMicrotasks(own, generations - 1));
    noteMutations(observer.takeRecords());
    running = undefined;
  }

  /**
   * The browser fires `unhandledrejection` in a task of its own, which it queues after the microtasks.
   * That task runs before the second of two nested timers, so the suspicion lasts until then.
   * @param {string} type
   * @param {Cause} own
   */
  function suspect(type, own) {
    suspects.set(type, own);
    nativeTimeout(() => nativeTimeout(() => suspects.get(type) === own && suspects.delete(type), 0), 0);
  }

  /**
   * Wraps a callback so that what it does counts for the action that scheduled it.
   * @param {Function} callback
   * @param {() => void} [onRun]
   */
  function attributed(callback, onRun) {
    let own = cause();
    let idleSince = clock();
    /** @this {unknown} @param {unknown[]} args */
    return function (...args) {
      noteMutations(observer.takeRecords());
      running = own = { action: own.action, depth: own.depth + 1 };
      onRun?.();
      let hasThrown = true;
      try {
        const result = apply(callback, this, args);
        hasThrown = false;
        return result;
      } finally {
        noteMutations(observer.takeRecords());
        if (own.action === action) {
          running = undefined;
        } else {
          keepThroughMicrotasks(own, MICROTASK_GENERATIONS);
          if (hasThrown) suspect("error", own);
          if (own.depth <= MAX_CHAIN || clock() - idleSince >= SLOW_LOOP) suspect("unhandledrejection", own);
        }
        idleSince = clock();
      }
    };
  }

  intercept(window, "requestAnimationFrame", (call, args) => {
    if (typeof args[0] === "function") args[0] = attributed(args[0]);
    return call();
  });
  beforeCalls([[window, ["fetch"]], [XMLHttpRequest.prototype, ["send"]]], () => {
    anyRequested = true;
    requested ||= isCurrent();
  });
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
    // The page gets a derived promise, so that a failure stays its own to handle.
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
  beforeCalls(quietEffects, react);
  for (const type of ["input", "invalid", "reset", "beforetoggle"]) addEventListener(type, react, true);
  // The print dialog would block the page.
  intercept(window, "print", react);
  observeAll(observer, document);

  return {
    begin() {
      // The document may have replaced the empty one that this frame began with.
      observeAll(observer, document);
      noteMutations(observer.takeRecords());
      action++;
      startingWorkers.clear();
      moved = reacted = requested = anyRequested = false;
    },
    takeMotion() {
      noteMutations(observer.takeRecords());
      const answer = moved;
      moved = false;
      return answer;
    },
    takeRequests(ofAnyAction) {
      const answer = ofAnyAction ? anyRequested : requested;
      requested = anyRequested = false;
      return answer;
    },
    awaitsWorker() {
      startingWorkers.forEach((start) => {
        const state = start.worker?.state;
        if (start.worker === null || state === "activated" || state === "redundant") startingWorkers.delete(start);
      });
      return startingWorkers.size > 0;
    },
    cause,
    isCurrent,
    actionsAgo: () => action - ((running ?? suspects.get(window.event?.type))?.action ?? action),
    motions: () => (noteMutations(observer.takeRecords()), motions),
    attributed,
    reacted: () => reacted,
  };
}
