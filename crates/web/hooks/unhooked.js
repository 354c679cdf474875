// Stands in for the hooks where the page must be left untouched. It runs in the reader's world,
// from which the document can be seen, but no timer, listener or call of the page's.

import { rememberBackground } from "./background.js";
import { watchBusySigns } from "./busy.js";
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
  function isRestless(node) {
    const [before, last] = [changing.get(node), clock()];
    const since = before && last - before.last < REST ? before.since : last;
    changing.set(node, { since, last });
    return last - since > MAX_MOTION;
  }

  /** @param {MutationRecord[]} records */
  function noteMutations(records) {
    onMutations(records);
    reacted ||= records.length > 0;
    for (const record of records) moved = (isMotion(record) && !isRestless(record.target)) || moved;
  }

  const observer = new MutationObserver(noteMutations);
  observeAll(observer, document);
  /** Shadow roots are made unseen, and met when input goes into them. @param {Event} event */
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
    hasStartedLoop: no,
    isNextNoDeadline: no,
    fireNext: no,
    leap() {},
    wereFastForwarded: no,
    giveUp() {},
  };
}

const standInBackground = rememberBackground();
const standInSigns = watchBusySigns(standInBackground);

/** @type {Hooks} */
const standIn = {
  activity: watchDocument(standInSigns.note),
  background: standInBackground,
  signs: standInSigns,
  timers: guessTimers(),
  work: { begin() {}, isAwaited: no, isOpen: no, mayFail: no, hasSent: no, isListening: no, mayHaveDeadline: no, wasAnsweredInFull: no, giveUp() {} },
  takeNeedForFrame: () => true,
  guardClipboard() {},
  beReadyToTell() {},
  finishAnimations,
  isTransitioning,
};

// Onto the reader's own entry. Firefox's sandbox is not the window, where `askFrames` looks.
Object.assign(window, {
  __statewalk: Object.assign(Reflect.get(globalThis, "__statewalk"), standIn, {
    settle,
    begin: () => (standIn.activity.begin(), standIn.timers.begin(), standIn.signs.begin()),
  }),
});
