// Tracks which timers each action has set, and fast-forwards by firing them early.

import { SIGNING_OUT } from "../page/events.js";
import { MAX_CHAIN } from "./activity.js";
import { apply, clock, intercept, nativeTimeout, sourceOf } from "./intercept.js";
/** @import { Attribution } from "./activity.js" */
/** @import { Background } from "./background.js" */
/** @import { Work } from "./work.js" */

// In milliseconds.
/** Timers up to this long are part of the action that set them. */
const SHORT_TIMER = 1000;
/** Timers up to this long may bring a late fault, or end a busy indicator. */
const MAX_TIMER = 30_000;
/** The same for an interval, which is seldom meant to fire just once. */
const MAX_INTERVAL = 2000;
/** A timer that keeps coming back for longer than this is a loop, and is never waited for again. */
const MAX_REPETITION = 1200;
/** A longer timer must also have fired so often. */
const RUNS_OF_A_SLOW_LOOP = 3;
/** Nobody waits longer than this to be taken to the next page. */
const MAX_REDIRECT = 15_000;
const REDIRECTING = /\blocation(\.href)?\s*=[^=]|\blocation\.(assign|replace)\b|\bnavigate\w*\(|\b(router|history)\.(push|replace)/;
/** Firing a shorter one early would save nothing. */
const ONE_FRAME = 16;

/**
 * @typedef {object} Timer
 * @property {string} signature The same each time that the same code sets it.
 * @property {boolean} isCurrent Whether the current action has set it.
 * @property {boolean} repeats
 * @property {boolean} mayLoop
 * @property {Function} callback
 * @property {number} delay
 * @property {number} due By the page's clock, which firing early moves ahead.
 * @property {number} skippedBefore How far ahead that clock was when it was set.
 * @property {boolean} readsRealClock It checks a clock that is not shifted, so firing it early is of no use.
 * @property {() => void} fire
 */

/** @typedef {"short" | "long" | "late"} TimerScope See `hasShort`, `hasLong` and `hasLate`. */

/**
 * @typedef {object} Timers
 * @property {() => void} begin Starts a new action.
 * @property {() => boolean} hasShort Whether the action has a timer that it must wait for.
 * @property {() => boolean} hasLong Whether it has a longer one, which fires once.
 * @property {(within: number) => boolean} hasLate Whether any action has left one that was not waited for, and is due so soon.
 * @property {() => boolean} mayRedirect Whether one is due soon whose source names the location or a router.
 * @property {() => boolean} hasStartedLoop Whether the action has set one that repeats.
 * @property {() => boolean} isNextNoDeadline Whether the next short one is known not to be a timeout for an answer: it has fired well after a complete answer before, and this answer seems complete too.
 * @property {(scope: TimerScope) => boolean} fireNext Fires the next one early, if that is of use.
 * @property {(milliseconds: number) => void} advanceCalendar Shifts the date, and fires no timer.
 * @property {() => boolean} wereFastForwarded Whether either has been done during this action.
 * @property {() => void} giveUp Learns that those that are left are loops.
 */

/**
 * @param {Attribution} activity
 * @param {Background} background
 * @param {Work} work
 * @param {(milliseconds: number) => void} shiftCalendar
 * @returns {Timers}
 */
export function trackTimers(activity, background, work, shiftCalendar) {
  const { clearTimeout: cancel } = window;
  const { round } = Math;

  /** @type {Map<unknown, Timer>} */
  const pending = new Map();
  /** How often each kind of timer has fired during this action. @type {Map<string, number>} */
  const runs = new Map();
  /** The delay that each callback had when it was fired early. @type {Map<unknown, number>} */
  const firedEarly = new Map();
  /** How far firing early has moved the page ahead of the clock. */
  let skipped = 0;
  let hasStartedLoop = false;
  let wereFastForwarded = false;

  /** @type {Record<TimerScope, (timer: Timer) => boolean>} */
  const scopes = {
    short: (timer) => timer.isCurrent && timer.delay <= SHORT_TIMER,
    long: (timer) => timer.isCurrent && timer.delay > SHORT_TIMER && !timer.repeats,
    late: (timer) => !scopes.short(timer),
  };

  /** @param {string} signature @param {number} delay */
  function isLoop(signature, delay) {
    const count = runs.get(signature) ?? 0;
    const hasLasted = count * (delay > ONE_FRAME ? delay : ONE_FRAME) > MAX_REPETITION;
    if (hasLasted && (delay <= SHORT_TIMER || count >= RUNS_OF_A_SLOW_LOOP)) background.add(signature);
    return background.has(signature);
  }

  for (const method of ["setTimeout", "setInterval"]) {
    intercept(window, method, (call, args) => {
      const callback = args[0];
      if (typeof callback !== "function") return call();
      const delay = Number(args[1]) || 0;
      // Slow polling often varies its pauses.
      const signature = `${method} ${delay > MAX_INTERVAL ? round(delay / 1000) * 1000 : delay} ${sourceOf(callback).length}`;
      const repeats = method === "setInterval";
      const run = activity.attributed(callback, () => {
        const timer = pending.get(id);
        if (!timer) return;
        runs.set(signature, (runs.get(signature) ?? 0) + 1);
        if (scopes.short(timer) && !firedEarly.has(callback) && work.wasAnsweredInFull()) background.add(`no deadline ${signature}`);
        timer.due += delay;
        if (!repeats || isLoop(signature, delay)) pending.delete(id);
      });
      args[0] = run;
      const id = call();
      const isCurrent = activity.isCurrent();
      // Bound functions all look alike, so a timer that an input handler sets is never taken for a known loop.
      const mayLoop = repeats || !window.event?.isTrusted;
      const loops = mayLoop && isLoop(signature, delay);
      hasStartedLoop ||= isCurrent && (repeats || loops);
      const matters = repeats
        ? isCurrent && delay <= MAX_INTERVAL
        : delay <= MAX_TIMER && (isCurrent || activity.cause().depth <= MAX_CHAIN);
      if (matters && !loops) {
        const fire = () => {
          if (!repeats) apply(cancel, window, [id]);
          firedEarly.set(callback, delay);
          apply(run, window, args.slice(2));
        };
        const readsRealClock = (firedEarly.get(callback) ?? delay) !== delay;
        const due = clock() + skipped + delay;
        pending.set(id, { signature, isCurrent, repeats, mayLoop, callback, delay, due, skippedBefore: skipped, readsRealClock, fire });
      }
      return id;
    });
  }
  for (const method of ["clearTimeout", "clearInterval"]) {
    intercept(window, method, (call, args) => (pending.delete(args[0]), call()));
  }

  /** @param {TimerScope} scope */
  function next(scope) {
    /** @type {Timer | undefined} */
    let first;
    pending.forEach((timer, id) => {
      // A page sets its first timers before it is told what the run has learned.
      if (timer.mayLoop && background.has(timer.signature)) pending.delete(id);
      else if (scopes[scope](timer) && (!first || timer.due < first.due)) first = timer;
    });
    return first;
  }

  /** @param {number} milliseconds */
  function advanceCalendar(milliseconds) {
    wereFastForwarded = true;
    shiftCalendar(milliseconds);
  }

  return {
    advanceCalendar,
    wereFastForwarded: () => wereFastForwarded,
    begin() {
      pending.forEach((timer, id) => (timer.repeats ? pending.delete(id) : (timer.isCurrent = false)));
      runs.clear();
      firedEarly.clear();
      hasStartedLoop = wereFastForwarded = false;
    },
    hasShort: () => next("short") !== undefined,
    hasLong: () => next("long") !== undefined,
    hasLate: (within) => (next("late")?.due ?? Infinity) - skipped - clock() <= within,
    mayRedirect() {
      let found = false;
      pending.forEach(({ delay, callback }) => {
        const source = sourceOf(callback).slice(0, 500);
        found ||= delay <= MAX_REDIRECT && REDIRECTING.test(source) && !SIGNING_OUT.test(source);
      });
      return found;
    },
    hasStartedLoop: () => hasStartedLoop,
    isNextNoDeadline: () => work.wasAnsweredInFull() && background.has(`no deadline ${next("short")?.signature}`),
    fireNext(scope) {
      const timer = next(scope);
      if (!timer || timer.readsRealClock || timer.due - timer.skippedBefore - clock() <= ONE_FRAME) return false;
      // It may be polling for a result, which the server needs real time for.
      if (scope === "long" && runs.has(timer.signature)) return false;
      // It may be due already by the page's clock, and yet far off by the browser's.
      const ahead = timer.due - skipped > clock() ? timer.due - skipped - clock() : 0;
      skipped += ahead;
      advanceCalendar(ahead);
      // In a task of its own, so that what it throws is the page's.
      const { due } = timer;
      nativeTimeout(() => next(scope) === timer && timer.due === due && timer.fire(), 0);
      return true;
    },
    giveUp: () => pending.forEach((timer) => scopes.late(timer) && background.add(timer.signature)),
  };
}
