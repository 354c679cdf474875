// What the driver may call in the page's own world.

/* global askFrames, finishAnimations, settle, takeOverCalendar, trackActivity, trackFrameNeeds, trackListeners,
   trackTimers */

const ownActivity = trackActivity();
const shiftCalendar = takeOverCalendar();

Object.defineProperty(window, "__statewalk", {
  // A popup's first page may take over the window of the empty one before it.
  configurable: true,
  value: {
    activity: ownActivity,
    timers: trackTimers(ownActivity, shiftCalendar),
    takeNeedForFrame: trackFrameNeeds(),
    // Last, so that it does not register the listeners of the others.
    beReadyToTell: trackListeners(),
    finishAnimations,
    settle,
    shiftCalendar,
    begin: () => askFrames((hooks) => (hooks.activity.begin(), hooks.timers.begin())),
  },
});
