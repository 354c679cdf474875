// Waits until the page, with its same-origin frames, has finished reacting to an action: the work that
// the action started is done, and the page shows no busy indicator.

import { animationsOf, matches } from "./indicators.js";
import { clock, nativeFrame, nativeTimeout } from "./intercept.js";
/** @import { Activity } from "./activity.js" */
/** @import { Background } from "./background.js" */
/** @import { BusyIndicators } from "./busy.js" */
/** @import { Timers } from "./timers.js" */
/** @import { Work } from "./work.js" */

// In milliseconds.
/** Motion that outlasts this is taken to be endless. */
export const MAX_MOTION = 700;
/** The same for timers that follow each other, and for view transitions. */
const MAX_WAIT = 2500;
/** A longer wait goes back to the driver this often, since only that sees the network. */
const SLICE = 200;
/** A hidden page gets no frames. */
const MAX_FRAME = 100;
const MAX_SKIPPED_ANIMATION = 3000;
/** Scripted animations read `Date`. While fast-forwarding, it advances this much in each of their frames. */
const CALENDAR_STEP = 300;
const MAX_CALENDAR_STEPS = 4;

const postTask = window.scheduler?.postTask.bind(window.scheduler);
const mediaQuery = matchMedia.bind(window);
const hasViewTransitions = CSS.supports("selector(:active-view-transition)");

/**
 * @typedef {object} Hooks What entry.js or unhooked.js puts in each frame.
 * @property {Activity} activity
 * @property {Background} background
 * @property {BusyIndicators} indicators
 * @property {Timers} timers
 * @property {Work} work
 * @property {() => void} guardClipboard
 * @property {() => void} listenForReader
 * @property {() => boolean} finishAnimations
 * @property {() => boolean} isTransitioning
 * @property {() => boolean} takeNeedForFrame
 */

/** A view transition takes all input until it is over. */
export function isTransitioning() {
  return hasViewTransitions && document.documentElement !== null && matches(document.documentElement, ":active-view-transition");
}

/** Jumps to the end of short animations, which fires their events. Returns whether there were any. */
export function finishAnimations() {
  let found = false;
  for (const animation of animationsOf(document)) {
    const end = animation.effect?.getComputedTiming().endTime;
    const isShort = typeof end === "number" && end <= MAX_SKIPPED_ANIMATION;
    if (isShort && animation.playState === "running" && animation.playbackRate !== 0) {
      animation.finish();
      found = true;
    }
  }
  return found;
}

/**
 * Asks this frame and every same-origin frame in it. Returns whether any said yes.
 * @param {(hooks: Hooks) => boolean | void} ask
 * @param {any} view
 * @returns {boolean}
 */
export function askFrames(ask, view = window) {
  let answer = false;
  try {
    answer = ask(view.__statewalk) === true;
  } catch {
    // The frame belongs to another origin, or is not hooked and so is asked by the driver.
  }
  // By index, since a page's own `var length` hides the window's.
  try {
    for (let index = 0; view[index]; index++) answer = askFrames(ask, view[index]) || answer;
  } catch {
    // Reading past the last frame of another origin's window throws.
  }
  return answer;
}

/**
 * @param {boolean} withFrame
 * @param {() => void} then Runs once, after the tasks that are queued, and the next frame if asked.
 */
function afterTurn(withFrame, then) {
  let done = false;
  const once = () => {
    if (!done) then();
    done = true;
  };
  if (withFrame || !postTask) nativeFrame(() => nativeTimeout(once, 0));
  else postTask(once, { priority: "background" });
  nativeTimeout(once, MAX_FRAME);
}

/**
 * @typedef {object} SettleOptions Mirrors what settle.rs sends.
 * @property {boolean} isLateWait Whether to wait for late faults: for all that any action has left, since it may yet fail.
 * @property {number} horizon How many milliseconds off a timer may be to be waited for then.
 * @property {boolean} givesUp The time for that is over, and what is left is learned as background.
 * @property {boolean} withFrame Whether to wait for a frame even if the page seems to need none.
 * @property {boolean} mayFastForward Whether timers may be fired early.
 * @property {boolean} hasFastForwarded Whether the driver knows already that some were.
 * @property {boolean} hasOpenRequest Whether the server still owes an answer.
 * @property {boolean} hasWritten Whether the action has sent it something to keep.
 * @property {string[]} background What the run has learned. See background.js.
 */

/**
 * @typedef {object} Settled Mirrors `Settled` in settle.rs. What is left out is false.
 * @property {boolean} [reacted] Whether the action did anything.
 * @property {boolean} [isUnfinished] There is more to wait for, once the action's requests have ended.
 * @property {boolean} [isWaiting] There is more to wait for, which has a time limit of its own.
 * @property {boolean} [hasPendingWork] The action leaves a timer or a worker that may yet fail.
 * @property {boolean} [mayRedirect] A timer may take the page elsewhere.
 * @property {boolean} [isListening] A socket or an event stream is open.
 * @property {boolean} [hasFastForwarded]
 * @property {string} [stuckIndicator] See `stuck` in busy.js. No loop that the action has started can end it.
 * @property {string[]} [background] What has been learned since the last call.
 */

/**
 * Whether the action has shown a busy indicator that is worth waiting for.
 * @param {Hooks} hooks
 * @param {SettleOptions} options
 */
function isBusy({ activity, indicators, timers, work }, { hasOpenRequest, hasWritten }) {
  if (!activity.reacted() && !indicators.isLoad()) return false;
  return indicators.areAwaited({
    isSure: hasOpenRequest || timers.hasLong() || work.isOpen(),
    isLikely: hasWritten || work.hasSent() || timers.hasShort() || timers.hasStartedLoop() || (indicators.isLoad() && work.isListening()),
  });
}

/**
 * Fires a timer that the action does not wait for by itself, unless it may be the deadline for an answer.
 * @param {Hooks} hooks
 * @param {SettleOptions} options
 */
function fireLongTimer({ timers, work }, { isLateWait, horizon, hasWritten }) {
  if (isLateWait && timers.hasLate(horizon)) return !work.mayFail(true) && timers.fireNext("late");
  const mayGetAnswer = work.isOpen() || work.mayHaveDeadline() || (work.isListening() && (hasWritten || work.hasSent()));
  return !mayGetAnswer && timers.fireNext("long");
}

/**
 * @param {SettleOptions} options
 * @returns {Promise<Settled>}
 */
export function settle(options) {
  const { isLateWait, withFrame } = options;
  // In a sandboxed frame no timer would ever end the wait.
  if (mediaQuery("(scripting: none)").matches) return new Promise((resolve) => resolve({}));
  const started = clock();
  const mayFastForward = options.mayFastForward && !options.hasOpenRequest;
  let workedAt = started;
  let busyFrames = 0;
  let hasFastForwarded = false;
  askFrames((hooks) => hooks.background.merge(options.background));
  if (options.givesUp) askFrames(({ timers, work }) => (timers.giveUp(), work.giveUp()));

  return new Promise((resolve) => {
    /** @param {Settled} state */
    const finish = (state) => {
      /** @type {string[]} */
      const background = [];
      askFrames((hooks) => hooks.background.moveNewInto(background));
      askFrames((hooks) => hooks.listenForReader());
      const reacted = askFrames((hooks) => hooks.activity.reacted());
      const hasPendingWork = askFrames(({ timers, work }) => timers.hasLong() || work.mayFail(false));
      const mayRedirect = askFrames(({ timers }) => timers.mayRedirect());
      const isListening = askFrames(({ work }) => work.isListening());
      /** @type {string | undefined} */
      let stuckIndicator;
      askFrames(({ indicators, timers }) => void (stuckIndicator ??= timers.hasShort() || timers.hasStartedLoop() ? undefined : indicators.stuck()));
      resolve({ ...state, reacted, hasPendingWork, mayRedirect, isListening, hasFastForwarded, stuckIndicator, background });
    };

    /** @param {boolean} isFirst */
    const check = (isFirst) => {
      const now = clock();
      const isInTime = now - started < MAX_WAIT;
      const ticking = isInTime && askFrames((hooks) => hooks.timers.hasShort() || hooks.activity.awaitsWorker());
      const working = askFrames((hooks) => hooks.work.isAwaited());
      if (ticking || working) workedAt = now;
      const animated = askFrames((hooks) => hooks.finishAnimations());
      const changed = askFrames((hooks) => hooks.activity.takeMotion());
      const needsFrame = askFrames((hooks) => hooks.takeNeedForFrame());
      const moving = isInTime && (animated || changed) && now - workedAt < MAX_MOTION;
      if (isFirst) return afterTurn(animated || needsFrame || withFrame, () => check(false));

      const transitioning = isInTime && askFrames((hooks) => hooks.isTransitioning());
      const awaitsLateFaults = isLateWait && askFrames(({ timers, work }) => timers.hasLate(options.horizon) || work.mayFail(true));
      const busy = askFrames((hooks) => isBusy(hooks, options)) || awaitsLateFaults;
      if (!(ticking || working || moving || transitioning || busy)) return finish({});
      // Only the driver sees when a request has ended.
      if (askFrames((hooks) => hooks.activity.takeRequests(isLateWait))) return finish({ isUnfinished: true, isWaiting: busy });

      if (mayFastForward && !working && !animated) {
        if (askFrames(({ timers, work }) => !work.isOpen() && (!work.mayHaveDeadline() || timers.isNextNoDeadline()) && timers.fireNext("short"))) {
          hasFastForwarded = true;
          busyFrames = 0;
          // The driver must learn of it before the timer can take the page away.
          return options.hasFastForwarded ? afterTurn(true, () => check(false)) : finish({ isWaiting: true });
        }
        if (busy && !ticking && !hasFastForwarded && askFrames((hooks) => fireLongTimer(hooks, options))) {
          // One at a time, since each may start a request that only the driver sees.
          hasFastForwarded = true;
          return finish({ isWaiting: true });
        }
      }
      const mayAdvance = mayFastForward && (ticking || moving) && !(working || transitioning || busy);
      if (mayAdvance && ++busyFrames > 1 && busyFrames <= 1 + MAX_CALENDAR_STEPS) {
        hasFastForwarded = true;
        askFrames((hooks) => hooks.timers.advanceCalendar(CALENDAR_STEP));
      }
      if ((busy || working) && (now - started >= SLICE || (hasFastForwarded && !ticking))) return finish({ isWaiting: true });
      afterTurn(true, () => check(false));
    };
    check(true);
  });
}
