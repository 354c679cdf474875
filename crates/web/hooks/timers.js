// Knows which timers the current action has set, and can fire them early.

/* global LONGEST_TIMER, apply, intercept, sourceOf, trackWorkElsewhere */
/* exported trackTimers */

/** Timers up to this many milliseconds are part of the action that set them. */
const SHORT_TIMER = 1000;
/** A timer that keeps coming back for longer than this is a loop, and is never waited for again. */
const LONGEST_REPETITION = 1200;
/** Firing a shorter one early would save nothing. */
const ONE_FRAME = 16;

/**
 * @typedef {object} Timer
 * @property {string} signature The same each time that the same code sets it.
 * @property {boolean} mayLoop
 * @property {number} delay
 * @property {number} due By the clock of the action, which firing early moves ahead.
 * @property {number} lead How far ahead that was when it was set.
 * @property {boolean} isPunctual It looks at a clock that is not moved, so firing it early is of no use.
 * @property {() => void} fire
 */

/**
 * @typedef {object} Timers
 * @property {() => void} begin Starts a new action.
 * @property {(loops: string[]) => void} learn Takes in the loops that earlier loads have found.
 * @property {(patient: boolean) => boolean} arePending
 * @property {() => boolean} awaitsAnswer Whether a worker is still at what the action gave it.
 * @property {() => boolean} fireNext Fires the next one early, if that is safe.
 * @property {() => string[]} takeNewLoops
 */

/**
 * @param {Attribution} activity
 * @param {(milliseconds: number) => void} shiftCalendar
 * @returns {Timers}
 */
function trackTimers(activity, shiftCalendar) {
  const { clearTimeout: cancel, setTimeout: schedule } = window;
  const clock = performance.now.bind(performance);

  /** The current action's timers. @type {Map<unknown, Timer>} */
  const pending = new Map();
  /** For how long each kind of timer has been firing within this action. @type {Map<string, number>} */
  const repeatedFor = new Map();
  /** @type {Set<string>} */
  const loops = new Set();
  /** @type {string[]} */
  let newLoops = [];
  /** The delay that each callback had when it was fired early. @type {Map<unknown, number>} */
  const firedEarly = new Map();
  /** How far firing early has moved this action ahead of the clock. */
  let skipped = 0;
  /** A timer may be the deadline of work in another thread, which must then get its time. */
  const workElsewhere = trackWorkElsewhere(activity);

  /** @param {string} signature */
  function isLoop(signature) {
    if (!loops.has(signature) && (repeatedFor.get(signature) ?? 0) > LONGEST_REPETITION) {
      loops.add(signature);
      newLoops.push(signature);
    }
    return loops.has(signature);
  }

  for (const method of ["setTimeout", "setInterval"]) {
    intercept(window, method, (call, args) => {
      const callback = args[0];
      if (typeof callback !== "function") return call();
      const delay = Number(args[1]) || 0;
      const signature = `${method} ${delay} ${sourceOf(callback).length}`;
      const repeats = method === "setInterval";
      const run = activity.attributed(callback, () => {
        const timer = pending.get(id);
        if (!timer) return;
        repeatedFor.set(signature, (repeatedFor.get(signature) ?? 0) + (delay > ONE_FRAME ? delay : ONE_FRAME));
        timer.due += delay;
        if (!repeats || isLoop(signature)) pending.delete(id);
      });
      args[0] = run;
      const id = call();
      // Bound functions all look alike, so a loop is not held against a handler's own timer.
      const mayLoop = repeats || !window.event?.isTrusted;
      if (activity.isCurrent() && delay <= LONGEST_TIMER && !(mayLoop && isLoop(signature))) {
        const fire = () => {
          if (!repeats) apply(cancel, window, [id]);
          firedEarly.set(callback, delay);
          apply(run, window, args.slice(2));
        };
        const isPunctual = (firedEarly.get(callback) ?? delay) !== delay;
        pending.set(id, { signature, mayLoop, delay, due: clock() + skipped + delay, lead: skipped, isPunctual, fire });
      }
      return id;
    });
  }
  for (const method of ["clearTimeout", "clearInterval"]) {
    intercept(window, method, (call, args) => (pending.delete(args[0]), call()));
  }

  function next() {
    /** @type {Timer | undefined} */
    let first;
    pending.forEach((timer) => {
      if (timer.delay <= SHORT_TIMER && (!first || timer.due < first.due)) first = timer;
    });
    return first;
  }

  return {
    learn(known) {
      for (let index = 0; index < known.length; index++) loops.add(known[index]);
      pending.forEach((timer, id) => timer.mayLoop && loops.has(timer.signature) && pending.delete(id));
    },
    begin() {
      pending.clear();
      repeatedFor.clear();
      firedEarly.clear();
      skipped = 0;
      workElsewhere.begin();
    },
    arePending: (patient) => (patient ? pending.size > 0 : next() !== undefined),
    awaitsAnswer: workElsewhere.awaitsAnswer,
    fireNext() {
      const timer = next();
      if (!timer || timer.isPunctual || workElsewhere.isUnderWay() || timer.due - timer.lead - clock() <= ONE_FRAME) return false;
      // It may be due already by the action's clock, and yet far off by the browser's.
      const ahead = timer.due - skipped > clock() ? timer.due - skipped - clock() : 0;
      skipped += ahead;
      shiftCalendar(ahead);
      // In a task of its own, so that what it throws is the page's.
      apply(schedule, window, [() => next() === timer && timer.fire(), 0]);
      return true;
    },
    takeNewLoops() {
      const found = newLoops;
      newLoops = [];
      return found;
    },
  };
}
