// Waits until the page, with its same-origin frames, has finished reacting to an action.

/* exported LONGEST_MOTION, LONGEST_TIMER, askFrames, clock, finishAnimations, settle */

/** Motion that outlasts this many milliseconds is taken to be endless. */
const LONGEST_MOTION = 700;
/** Before a replay gives up on a fault, timers up to this long may still show it. */
const LONGEST_TIMER = 2000;
const LONGEST_WAIT = 2500;
/** A hidden page gets no frames. */
const LONGEST_FRAME = 100;
const LONGEST_SKIPPED_ANIMATION = 3000;
/** Scripted animations go by the calendar. In haste it gains this much in each frame of one. */
const LEAP = 300;
const MOST_LEAPS = 4;

const nativeTimeout = setTimeout.bind(window);
const nativeFrame = requestAnimationFrame.bind(window);
const postTask = window.scheduler?.postTask.bind(window.scheduler);
const clock = performance.now.bind(performance);
const mediaQuery = matchMedia.bind(window);
// A frame's first page may take over the window of the empty one before it, so `document` is not kept.
const animationsOf = Function.prototype.call.bind(Document.prototype.getAnimations);

/**
 * @typedef {object} Hooks
 * @property {Activity} activity
 * @property {Timers} timers
 * @property {(milliseconds: number) => void} shiftCalendar
 * @property {() => void} beReadyToTell
 * @property {() => boolean} finishAnimations
 * @property {() => boolean} takeNeedForFrame
 */

/** Jumps to the end of short animations, which fires their events. Returns whether there were any. */
function finishAnimations() {
  let found = false;
  for (const animation of animationsOf(document)) {
    const end = animation.effect?.getComputedTiming().endTime;
    const isShort = typeof end === "number" && end <= LONGEST_SKIPPED_ANIMATION;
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
function askFrames(ask, view = window) {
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
    // So does reading past the last frame of another origin's window.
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
  nativeTimeout(once, LONGEST_FRAME);
}

/**
 * @typedef {object} Settled Mirrors `Settled` in settle.rs.
 * @property {boolean} reacted Whether the action did anything.
 * @property {boolean} isUnfinished Timers are left, which must wait for a request to end.
 * @property {string[]} loops Timers that were found to repeat for ever.
 */

/**
 * @param {object} how
 * @param {boolean} how.patient Whether to wait for longer timers too.
 * @param {boolean} how.withFrame Whether to wait for a frame even if the page seems to need none.
 * @param {boolean} how.hasty Whether timers may be fired early.
 * @param {string[]} [how.loops] The timers that are known to repeat for ever.
 * @returns {Promise<Settled>}
 */
function settle({ patient, withFrame, hasty, loops: knownLoops = [] }) {
  // In a sandboxed frame no timer would ever end the wait.
  if (mediaQuery("(scripting: none)").matches) return new Promise((resolve) => resolve({ reacted: false, isUnfinished: false, loops: [] }));
  const started = clock();
  let timersEnded = started;
  let busyFrames = 0;
  askFrames((hooks) => hooks.timers.learn(knownLoops));
  return new Promise((resolve) => {
    /** @param {boolean} isUnfinished */
    const finish = (isUnfinished) => {
      /** @type {string[]} */
      const loops = [];
      askFrames((hooks) => void loops.push(...hooks.timers.takeNewLoops()));
      askFrames((hooks) => hooks.beReadyToTell());
      resolve({ reacted: askFrames((hooks) => hooks.activity.reacted()), isUnfinished, loops });
    };
    /** @param {boolean} isFirst */
    const check = (isFirst) => {
      const now = clock();
      const waiting = askFrames((hooks) => hooks.timers.arePending(patient) || hooks.activity.awaitsWorker());
      if (waiting) timersEnded = now;
      const animated = askFrames((hooks) => hooks.finishAnimations());
      const changed = askFrames((hooks) => hooks.activity.takeMotion() || hooks.timers.awaitsAnswer());
      const needsFrame = askFrames((hooks) => hooks.takeNeedForFrame());
      const moving = (animated || changed) && now - timersEnded < LONGEST_MOTION;
      if (isFirst) return afterTurn(animated || needsFrame || withFrame, () => check(false));
      if (!(waiting || moving) || now - started >= LONGEST_WAIT) return finish(false);
      // Only the driver sees when a request has ended.
      if (askFrames((hooks) => hooks.activity.takeRequests())) return finish(true);
      if (hasty && !animated && askFrames((hooks) => hooks.timers.fireNext())) busyFrames = 0;
      else if (hasty && ++busyFrames > 1 && busyFrames <= 1 + MOST_LEAPS) askFrames((hooks) => hooks.shiftCalendar(LEAP));
      afterTurn(true, () => check(false));
    };
    check(true);
  });
}
