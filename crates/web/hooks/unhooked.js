// Stands in for the hooks where the page must be left untouched. It runs in the reader's world,
// from which the document can be seen, but no timer, listener or call of the page's.

/* global LONGEST_MOTION, LONGEST_TIMER, clock, finishAnimations, isMotion, observeAll, settle */

/** A node that changes again within this many milliseconds has not come to rest. */
const REST = 250;

/** @returns {Activity} */
function watchDocument() {
  let moved = false;
  let reacted = false;
  /** Since when each node has been changing without a rest. @type {WeakMap<Node, {since: number, last: number}>} */
  const changing = new WeakMap();

  /** Nothing says who caused a change, so what never rests is taken to move by itself. @param {Node} node */
  function isRestless(node) {
    const [before, last] = [changing.get(node), clock()];
    const since = before && last - before.last < REST ? before.since : last;
    changing.set(node, { since, last });
    return last - since > LONGEST_MOTION;
  }

  /** @param {MutationRecord[]} records */
  function noteMutations(records) {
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
      observer.takeRecords();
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

/** @returns {Timers} Only a patient wait allows for timers, and then for as long as any may take. */
function guessTimers() {
  let began = clock();
  return {
    begin: () => void (began = clock()),
    arePending: (patient) => patient && clock() - began < LONGEST_TIMER,
    learn() {},
    awaitsAnswer: () => false,
    fireNext: () => false,
    takeNewLoops: () => [],
  };
}

/** @type {Hooks} */
const standIn = {
  activity: watchDocument(),
  timers: guessTimers(),
  takeNeedForFrame: () => true,
  shiftCalendar() {},
  beReadyToTell() {},
  finishAnimations,
};

// Onto the reader's own entry. Firefox's sandbox is not the window, where `askFrames` looks.
Object.assign(window, {
  __statewalk: Object.assign(Reflect.get(globalThis, "__statewalk"), standIn, {
    settle,
    begin: () => (standIn.activity.begin(), standIn.timers.begin()),
  }),
});
