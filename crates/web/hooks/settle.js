// Waits until the page, with its same-origin frames, has finished reacting to an action.

/* global trackActivity, trackFrameNeeds */

/** Motion that outlasts this many milliseconds is taken to be endless. */
const LONGEST_MOTION = 700;
const LONGEST_WAIT = 2000;
/** A hidden page gets no frames. */
const LONGEST_FRAME = 100;
const LONGEST_SKIPPED_ANIMATION = 3000;

const NativePromise = Promise;
const nativeTimeout = setTimeout.bind(window);
const nativeFrame = requestAnimationFrame.bind(window);
const postTask = window.scheduler?.postTask.bind(window.scheduler);
const clock = performance.now.bind(performance);
const animations = document.getAnimations.bind(document);

/**
 * @typedef {object} Hooks
 * @property {Activity} activity
 * @property {() => boolean} finishAnimations
 * @property {() => boolean} takeNeedForFrame
 */

/** Jumps to the end of short animations, which fires their events. Returns whether there were any. */
function finishAnimations() {
  let found = false;
  for (const animation of animations()) {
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
    // The frame belongs to another origin.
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
 * @param {boolean} patient Whether to wait for longer timers too.
 * @param {boolean} withFrame Whether to wait for a frame even if the page seems to need none.
 * @returns {Promise<boolean>} Whether the action did anything.
 */
function settle(patient, withFrame) {
  const started = clock();
  let timersEnded = started;
  return new NativePromise((resolve) => {
    /** @param {boolean} isFirst */
    const check = (isFirst) => {
      const now = clock();
      const waiting = askFrames((hooks) => hooks.activity.hasTimers(patient));
      if (waiting) timersEnded = now;
      const animated = askFrames((hooks) => hooks.finishAnimations());
      const changed = askFrames((hooks) => hooks.activity.takeMotion());
      const needsFrame = askFrames((hooks) => hooks.takeNeedForFrame());
      const moving = (animated || changed) && now - timersEnded < LONGEST_MOTION;
      if (isFirst) afterTurn(animated || needsFrame || withFrame, () => check(false));
      else if ((waiting || moving) && now - started < LONGEST_WAIT) afterTurn(true, () => check(false));
      else resolve(askFrames((hooks) => hooks.activity.reacted()));
    };
    check(true);
  });
}

Object.defineProperty(window, "__statewalk", {
  value: {
    activity: trackActivity(),
    takeNeedForFrame: trackFrameNeeds(),
    finishAnimations,
    settle,
    begin: () => askFrames((hooks) => hooks.activity.begin()),
    forget() {
      sessionStorage.clear();
      window.name = "";
    },
  },
});
