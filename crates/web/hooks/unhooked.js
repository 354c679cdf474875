// Entry of the script that replaces the hooks where the page must be left untouched. It runs in the reader's world,
// which sees the document, but none of the page's timers, listeners or calls.

import { createBackground } from "./background.js";
import { trackBusyIndicators } from "./busy.js";
import { clock } from "./intercept.js";
import { isMotion, observeAll } from "./mutations.js";
import { MAX_MOTION, finishAnimations, isTransitioning, settle } from "./settle.js";
/** @import { Activity } from "./activity.js" */
/** @import { Hooks } from "./settle.js" */
/** @import { Timers } from "./timers.js" */

/** A node that changes again within this many milliseconds has not come to rest. */
const REST = 250;
/** How many milliseconds after an action a wait for late faults allows for its timers. */
const GUESSED_TIMER = 2000;

/**
 * @param {(records: MutationRecord[]) => void} onMutations
 * @returns {Activity}
 */
function watchDocument(onMutations) {
  let moved = false;
  let reacted = false;
  /** Since when each node has been changing without a rest. @type {WeakMap<Node, {since: number, last: number}>} */
  const changing = new WeakMap();

  /** Nothing says who caused a change, so what never rests is taken to move by itself. @param {Node} node */
  function neverRests(node) {
    const [before, last] = [changing.get(node), clock()];
    const since = before && last - before.last < REST ? before.since : last;
    changing.set(node, { since, last });
    return last - since > MAX_MOTION;
  }

  /** @param {MutationRecord[]} records */
  function noteMutations(records) {
    onMutations(records);
    reacted ||= records.length > 0;
    for (const record of records) moved = (isMotion(record) && !neverRests(record.target)) || moved;
  }

  const observer = new MutationObserver(noteMutations);
  observeAll(observer, document);
  /** `attachShadow` cannot be intercepted here, so shadow roots are found when input goes into them. @param {Event} event */
  const observeRoots = (event) => event.composedPath().forEach((node) => node instanceof ShadowRoot && observeAll(observer, node));
  for (const type of ["pointerover", "keydown"]) window.addEventListener(type, observeRoots, true);
  for (const type of ["input", "invalid", "reset", "beforetoggle"]) window.addEventListener(type, () => (reacted = true), true);

  return {
    begin() {
      observeAll(observer, document);
      onMutations(observer.takeRecords());
      moved = reacted = false;
    },
    takeMotion() {
      noteMutations(observer.takeRecords());
      const answer = moved;
      moved = false;
      return answer;
    },
    takeRequests: () => false,
    awaitsWorker: () => false,
    reacted: () => reacted,
  };
}

const no = () => false;

/** @returns {Timers} Only a wait for late faults allows for timers. */
function guessTimers() {
  let began = clock();
  return {
    begin: () => void (began = clock()),
    hasShort: no,
    hasLong: no,
    hasLate: () => clock() - began < GUESSED_TIMER,
    mayRedirect: no,
    hasStartedLoop: no,
    isNextNoDeadline: no,
    fireNext: no,
    advanceCalendar() {},
    wereFastForwarded: no,
    giveUp() {},
  };
}

const background = createBackground();
const indicators = trackBusyIndicators(background);

/** @type {Hooks} */
const hooks = {
  activity: watchDocument(indicators.note),
  background,
  indicators,
  timers: guessTimers(),
  work: { begin() {}, isAwaited: no, isOpen: no, mayFail: no, hasSent: no, isListening: no, mayHaveDeadline: no, wasAnsweredInFull: no, giveUp() {} },
  takeNeedForFrame: () => true,
  guardClipboard() {},
  listenForReader() {},
  finishAnimations,
  isTransitioning,
};

// Extends the reader's own entry. Firefox's sandbox is not the window, where `askFrames` looks.
Object.assign(window, {
  __statewalk: Object.assign(Reflect.get(globalThis, "__statewalk"), hooks, {
    settle,
    begin: () => (hooks.activity.begin(), hooks.timers.begin(), hooks.indicators.begin()),
  }),
});
