// The page's part in the driver's input: focusing a field for its keys, setting the values that keys cannot, and
// scrolling lists that render their rows only as they come into view.

import { controlAt } from "./controls.js";
import { matches } from "./dom.js";

const MAX_SCREENFULS = 1000;
const MAX_SCROLL_MILLIS = 3000;
/** A hidden page gets no frames. */
const MAX_FRAME_MILLIS = 100;

/**
 * Selects what a field holds, so that typing replaces it.
 * @param {number} index
 * @returns {boolean} Whether it has the focus, or has passed it to another field.
 */
export function readyToType(index) {
  const field = /** @type {HTMLInputElement} */ (controlAt(index));
  field.focus();
  if (field.isContentEditable) field.ownerDocument.getSelection()?.selectAllChildren(field);
  else field.select?.();
  return field.ownerDocument.activeElement !== field.ownerDocument.body || field.isContentEditable;
}

/**
 * Puts the focus where keys reach the element's listener, and type no text by mistake.
 * @param {number} index
 * @param {boolean} isCharacter
 */
export function readyToPress(index, isCharacter) {
  const element = controlAt(index);
  const page = element.ownerDocument;
  const focused = /** @type {HTMLElement | null} */ (page.activeElement);
  if (element.localName === "html") {
    page.defaultView?.focus();
    // Enter and Space would press whichever button was clicked last.
    if (isCharacter || matches(focused, "a, button, input, select, summary")) focused?.blur();
  } else if (!matches(element, ":focus-within")) {
    element.focus();
    const inner = element.querySelector("[tabindex='0']") ?? element.querySelector("[tabindex], input, button, a[href]");
    if (!matches(element, ":focus-within")) /** @type {HTMLElement | null} */ (inner)?.focus();
  }
}

/**
 * For fields such as dates and colours, whose keys differ with the system's language.
 * @param {number} index
 * @param {string} value
 */
export function setValue(index, value) {
  const field = /** @type {HTMLInputElement} */ (controlAt(index));
  field.focus();
  field.value = value;
  announceChange(field);
}

/** @param {Element} field */
function announceChange(field) {
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** Whether the arrow key changed the select that was readied last. */
let changed = false;

/**
 * A select's popup takes no synthetic input. So this silently moves to the option's neighbour,
 * from where one real arrow key makes one real change.
 * @param {number} index
 * @param {number} wanted
 * @returns {"ArrowDown" | "ArrowUp" | null}
 */
export function readyToSelect(index, wanted) {
  const select = /** @type {HTMLSelectElement} */ (controlAt(index));
  select.focus();
  if (select.options.length < 2) return null;
  select.selectedIndex = wanted > 0 ? wanted - 1 : 1;
  changed = false;
  select.addEventListener("input", () => (changed = true), { once: true, capture: true });
  return wanted > 0 ? "ArrowDown" : "ArrowUp";
}

/**
 * Makes the choice by script where the key did not, as on macOS, where it opens the popup.
 * @param {number} index
 * @param {number} wanted
 */
export function finishSelecting(index, wanted) {
  const select = /** @type {HTMLSelectElement | undefined} */ (controlAt(index));
  if (select && !changed) {
    select.selectedIndex = wanted;
    announceChange(select);
  }
  changed = false;
}

/** @param {number} index */
function scrollerAt(index) {
  const element = controlAt(index);
  return element.localName === "html" ? (element.ownerDocument.scrollingElement ?? element) : element;
}

/** @param {number} index */
export function scrollToEnd(index) {
  const scroller = scrollerAt(index);
  scroller.scrollTo({ top: scroller.scrollHeight, behavior: "instant" });
  return scroller.scrollTop;
}

/**
 * Scrolls down a screenful at a time, until a new kind of element appears or the list ends.
 * @param {number} index
 */
export async function scrollThrough(index) {
  const scroller = scrollerAt(index);
  const isPage = scroller === scroller.ownerDocument.scrollingElement;
  const started = performance.now();
  const known = new Set(Array.from(scroller.querySelectorAll("*"), kindOf));
  let [hasChanged, hasNewKind] = [false, false];
  const observer = new MutationObserver((records) => {
    hasChanged = true;
    const added = records.flatMap((record) => [record.target, ...record.addedNodes]);
    const elements = /** @type {Element[]} */ (added.filter((node) => node.nodeType === Node.ELEMENT_NODE));
    const inside = [...new Set(elements)].flatMap((element) => [element, ...element.querySelectorAll("*")]);
    hasNewKind ||= inside.some((element) => element !== scroller && !known.has(kindOf(element)));
  });
  observer.observe(scroller, { subtree: true, childList: true, attributes: true });
  for (let count = 0; count < MAX_SCREENFULS && !hasNewKind && performance.now() - started < MAX_SCROLL_MILLIS; count++) {
    const before = scroller.scrollTop;
    scroller.scrollBy({ top: scroller.clientHeight, behavior: "instant" });
    if (scroller.scrollTop === before) break;
    // The browser fires `scroll` only once a frame. Most lists need not wait for that.
    hasChanged = false;
    (isPage ? scroller.ownerDocument : scroller).dispatchEvent(new Event("scroll", { bubbles: isPage }));
    await (window.scheduler?.postTask(() => {}, { priority: "background" }) ?? nextFrame());
    if (!hasChanged) await nextFrame();
  }
  observer.disconnect();
  return scroller.scrollTop;
}

/**
 * Text is left out, since rows of one list differ in it. Only a button's text counts.
 * @param {Element} element
 */
function kindOf(element) {
  const name = matches(element, "button, [role=button]") ? element.textContent?.slice(0, 40) : "";
  const attributes = element.getAttributeNames().filter((attribute) => attribute !== "style");
  return `${element.localName} ${attributes} ${element.getAttribute("class")} ${name}`.replace(/\d+/g, "");
}

function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, MAX_FRAME_MILLIS);
  });
}
