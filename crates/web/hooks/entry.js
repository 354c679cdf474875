// Entry of the hooks, which run in the page's own world before the app does. Only there can the app's timers,
// requests and listeners be seen. The driver calls `begin` before each action, and `settle` after it. Start reading
// at settle.js, which asks the trackers that are installed here.
//
// Imported modules only capture built-ins, so they all get the originals. Interception starts below, and its
// order matters: a later interceptor wraps an earlier one.

import { trackActivity } from "./activity.js";
import { createBackground } from "./background.js";
import { trackBusyIndicators } from "./busy.js";
import { installCalendar } from "./calendar.js";
import { trackChannels } from "./channels.js";
import { installClipboard } from "./clipboard.js";
import { trackErrors } from "./errors.js";
import { trackFrameNeeds } from "./frames.js";
import { trackListeners } from "./listeners.js";
import { trackBodies, trackStorage } from "./reads.js";
import { askFrames, finishAnimations, isTransitioning, settle } from "./settle.js";
import { trackTimers } from "./timers.js";
import { trackWork } from "./work.js";

// First, so that it is innermost: it answers calls without passing them on, and the others must still see them.
const guardClipboard = installClipboard();
const background = createBackground();
const indicators = trackBusyIndicators(background);
const activity = trackActivity(indicators.note);
const work = trackWork(activity, background);
trackBodies(work, activity);
trackChannels(work, activity, background);
trackStorage(work);
const shiftCalendar = installCalendar();
const timers = trackTimers(activity, background, work, shiftCalendar);

Object.defineProperty(window, "__statewalk", {
  // A popup's first page may take over the window of the empty one before it.
  configurable: true,
  value: {
    activity,
    background,
    indicators,
    timers,
    work,
    takeNeedForFrame: trackFrameNeeds(),
    // After the others that listen for input, so that it does not take their listeners for the app's.
    listenForReader: trackListeners(),
    reportErrorsInBoundaries: trackErrors(() => ({ actionsAgo: activity.actionsAgo(), wasFastForwarded: timers.wereFastForwarded() })),
    finishAnimations,
    isTransitioning,
    settle,
    shiftCalendar,
    guardClipboard,
    begin: () =>
      askFrames((hooks) => {
        hooks.guardClipboard();
        for (const part of [hooks.activity, hooks.timers, hooks.work, hooks.indicators]) part.begin();
      }),
  },
});
