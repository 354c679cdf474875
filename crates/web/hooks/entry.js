// What the driver may call in the page's own world.

/* global askFrames, finishAnimations, isTransitioning, rememberBackground, settle, takeOverCalendar, takeOverClipboard,
   trackActivity, trackBodies, trackChannels, trackFrameNeeds, trackListeners, trackStorage, trackTimers, trackWork,
   watchBusySigns */

// First, so that the others see the calls that it answers.
const guardClipboard = takeOverClipboard();
const ownBackground = rememberBackground();
const ownSigns = watchBusySigns(ownBackground);
const ownActivity = trackActivity(ownSigns.note);
const ownWork = trackWork(ownActivity, ownBackground);
trackBodies(ownWork, ownActivity);
trackChannels(ownWork, ownActivity, ownBackground);
trackStorage(ownWork);
const shiftCalendar = takeOverCalendar();
const ownTimers = trackTimers(ownActivity, ownBackground, ownWork, shiftCalendar);

Object.defineProperty(window, "__statewalk", {
  // A popup's first page may take over the window of the empty one before it.
  configurable: true,
  value: {
    activity: ownActivity,
    background: ownBackground,
    signs: ownSigns,
    timers: ownTimers,
    work: ownWork,
    takeNeedForFrame: trackFrameNeeds(),
    // Last, so that it does not register the listeners of the others.
    beReadyToTell: trackListeners(),
    finishAnimations,
    isTransitioning,
    settle,
    shiftCalendar,
    guardClipboard,
    begin: () =>
      askFrames((hooks) => {
        hooks.guardClipboard();
        for (const part of [hooks.activity, hooks.timers, hooks.work, hooks.signs]) part.begin();
      }),
  },
});
