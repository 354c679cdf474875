// Entry of the reader: the functions that the driver calls. The reader runs in an isolated world, which shares
// only the DOM with the app, so the app cannot see or break it. Start reading at `readPage` in read.js.

import { aim, elementAt } from "./aim.js";
import { boxesOfTexts, boxOfControl } from "./boxes.js";
import { controlAt, indexOfControl } from "./controls.js";
import { matches } from "./dom.js";
import { takeEffects } from "./effects.js";
import { finishSelecting, readyToPress, readyToSelect, readyToType, scrollThrough, scrollToEnd, setValue } from "./input.js";
import { locateControl, locateFocus } from "./locate.js";
import { readPage } from "./read.js";
import { firstCallStatus, readStorage, writeStorage } from "./storage.js";
import { takeUploads, uploadSample } from "./uploads.js";

/**
 * @param {Element} element
 * @param {string} selector
 * @returns {boolean | null} Null if it is no selector.
 */
function matchesIfValid(element, selector) {
  try {
    return matches(element, selector);
  } catch {
    return null;
  }
}

Object.assign(globalThis, {
  __statewalk: {
    aim,
    boxesOfTexts,
    boxOfControl,
    finishSelecting,
    firstCallStatus,
    locateControl,
    locateFocus,
    readPage,
    readStorage,
    readyToPress,
    readyToSelect,
    readyToType,
    scrollThrough,
    scrollToEnd,
    setValue,
    takeEffects,
    takeUploads,
    uploadSample,
    writeStorage,
    /** The new tab starts with a copy of the session storage, but must not take itself for a popup. @param {string} url */
    openTab(url) {
      const tab = window.open(url);
      if (tab) tab.opener = null;
      return tab !== null;
    },
    /** The JSON of an `ErrorPage` in browser/activity_log.rs. */
    readErrorPage() {
      const shown = [...document.querySelectorAll("*")].filter((element) => element.checkVisibility());
      const fields = shown.filter((element) => element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement);
      return JSON.stringify({
        url: location.href,
        text: document.body?.innerText ?? "",
        values: fields.map((field) => `${field.name}: ${field.value}`).join("\n"),
        isWhole: !shown.some((element) => matches(element, "iframe, frame") || element.shadowRoot?.textContent?.trim()),
      });
    },
    zoneAndLocale: () => [Intl.DateTimeFormat().resolvedOptions().timeZone, navigator.language],
    /** @param {number} x @param {number} y */
    hasFrameAt: (x, y) => matches(elementAt(x, y), "iframe, frame"),
    /** @param {number} index */
    isHovered: (index) => matches(controlAt(index), ":hover"),
    /** @param {string} selector */
    isSelector: (selector) => matchesIfValid(document.documentElement, selector) !== null,
    /** @param {string} selector */
    findControl: (selector) => indexOfControl((element) => matchesIfValid(element, selector)),
    /** @param {string} wanted Text, or a selector. */
    shows: (wanted) =>
      document.body?.innerText.includes(wanted) ||
      (matchesIfValid(document.documentElement, wanted) !== null && document.querySelector(wanted) !== null),
  },
});
