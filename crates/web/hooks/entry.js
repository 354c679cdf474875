// What the driver may call in the page's own world.

import { trackActivity } from "./activity.js";
import { rememberBackground } from "./background.js";
import { watchBusySigns } from "./busy.js";
import { takeOverCalendar } from "./calendar.js";
import { trackChannels } from "./channels.js";
import { takeOverClipboard } from "./clipboard.js";
import { trackErrors } from "./errors.js";
import { trackFrameNeeds } from "./frames.js";
import { trackListeners } from "./listeners.js";
import { trackBodies, trackStorage } from "./reads.js";
import { askFrames, finishAnimations, isTransitioning, settle } from "./settle.js";
import { trackTimers } from "./timers.js";
import { trackWork } from "./work.js";

// First, so that the others see the calls that it answers.
const guardClipboard = takeOverClipboard();
const background = rememberBackground();
const signs = watchBusySigns(background);
const activity = trackActivity(signs.note);
const work = trackWork(activity, background);
trackBodies(work, activity);
trackChannels(work, activity, background);
trackStorage(work);
const shiftCalendar = takeOverCalendar();
const timers = trackTimers(activity, background, work, shiftCalendar);

Object.defineProperty(window, "__statewalk", {
  // A popup's first page may take over the window of the empty one before it.
  configurable: true,
  value: {
    activity,
    background,
    signs,
    timers,
    work,
    takeNeedForFrame: trackFrameNeeds(),
    // After the others that listen for input, so that it does not take their listeners for the app's.
    beReadyToTell: trackListeners(),
    reportErrorsInBoundaries: trackErrors(() => ({ actionsAgo: activity.actionsAgo(), wasFastForwarded: timers.wereFastForwarded() })),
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
