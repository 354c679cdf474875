// Waits until the page, with its same-origin frames, has finished reacting to an action.

/* global trackActivity */

/** Motion that outlasts this many milliseconds is taken to be endless. */
const LONGEST_MOTION = 700;
const LONGEST_WAIT = 2000;
/** A hidden page gets no frames. */
const LONGEST_FRAME = 100;
const LONGEST_SKIPPED_ANIMATION = 3000;

const NativePromise = Promise;
const nativeTimeout = setTimeout.bind(window);
const nativeFrame = requestAnimationFrame.bind(window);
const clock = performance.now.bind(performance);
const animations = document.getAnimations.bind(document);

/**
 * @typedef {object} Hooks
 * @property {Activity} activity
 * @property {() => boolean} finishAnimations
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

/** @param {() => void} then Runs once, after the next frame and the tasks queued before it. */
function afterFrame(then) {
  let done = false;
  const once = () => {
    if (!done) then();
    done = true;
  };
  nativeFrame(() => nativeTimeout(once, 0));
  nativeTimeout(once, LONGEST_FRAME);
}

/**
 * @param {boolean} patient Whether to wait for longer timers too.
 * @returns {Promise<boolean>} Whether the action did anything.
 */
function settle(patient) {
  const started = clock();
  let timersEnded = started;
  const isMoving = () =>
    askFrames((hooks) => [hooks.finishAnimations(), hooks.activity.takeMotion()].includes(true));
  return new NativePromise((resolve) => {
    const check = () => {
      const now = clock();
      const waiting = askFrames((hooks) => hooks.activity.hasTimers(patient));
      if (waiting) timersEnded = now;
      const moving = isMoving() && now - timersEnded < LONGEST_MOTION;
      if ((waiting || moving) && now - started < LONGEST_WAIT) afterFrame(check);
      else resolve(askFrames((hooks) => hooks.activity.reacted()));
    };
    // What the handlers did at once needs no more than the one frame.
    isMoving();
    afterFrame(check);
  });
}

Object.defineProperty(window, "__statewalk", {
  value: {
    activity: trackActivity(),
    finishAnimations,
    settle,
    begin: () => askFrames((hooks) => hooks.activity.begin()),
    forget() {
      sessionStorage.clear();
      window.name = "";
    },
  },
});
