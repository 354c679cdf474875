// Which gestures an element takes, going by its role, its listeners and its style.

import { isEditor } from "./aria.js";
import { Hears } from "./events.js";
import { POINTER, isPlain, isSure } from "./evidence.js";
import { isTextField } from "./fields.js";
import { declaredShortcuts, keysOf } from "./keys.js";
/** @import { Evidence, Sighting } from "./evidence.js" */

/**
 * Mirrors `Use` in reading.rs.
 * @typedef {"click" | "double_click" | "right_click" | "hover" | "reveal" | "tap" | "swipe" | "drag" | "carry"
 *   | "draw" | "wheel" | "scroll" | "select_text"} Use
 */

/**
 * @typedef {object} Uses
 * @property {Use[]} uses What it surely takes.
 * @property {Use[]} guesses What it may take.
 * @property {string[]} [keys] The keys that it is known to take. Set if it listens for any.
 * @property {string[]} [shortcuts] The keys that stand for it anywhere on the page.
 */

const DRAGGING_CURSOR = /^(grab|move|all-scroll|crosshair)|-resize$/;
const DRAGGING_SOURCE = /(mouse|pointer|touch)move|(client|page|screen|offset)[XY]|setPointerCapture|changedTouches/;
const SMALLEST_SURFACE = 100;

/**
 * @param {Sighting} seen
 * @param {Evidence} evidence
 * @returns {Uses}
 */
export function usesOf(seen, evidence) {
  const { element, kinds, around } = seen;
  /** @type {Uses} */
  const all = { uses: [], guesses: [] };
  /** @param {Use} use @param {unknown} isCertain @param {unknown} [isPossible] */
  const add = (use, isCertain, isPossible) => (isCertain ? all.uses : isPossible ? all.guesses : []).push(use);

  const isControl = isSure(evidence);
  const isPage = element.localName === "html";
  const isField = isTextField(element) || element.localName === "select";
  // A listener around other controls is usually there for their sake.
  const own = seen.holdsControls || isPage ? 0 : kinds;
  const delegated = isPlain(evidence) || (isControl && evidence !== "role") ? around.near | around.far : 0;
  const possible = kinds | delegated;

  add("click", isControl && !isField, !isField && possible & POINTER);
  add("double_click", own & Hears.DOUBLE, possible & Hears.DOUBLE);
  add("right_click", own & Hears.CONTEXT, possible & Hears.CONTEXT);
  // A click hovers too, so that alone matters less.
  add("reveal", seen.revealsOnHover);
  const mayHover = (kinds | (isPlain(evidence) ? delegated : 0)) & Hears.HOVER || (!isControl && own & Hears.MOVE);
  if (!seen.revealsOnHover && !isPage) add("hover", !isControl && own & Hears.HOVER, mayHover);
  add("tap", !isControl && own & Hears.TOUCH, own & Hears.TOUCH || (possible & Hears.TOUCH && !(possible & POINTER)));

  const tracks = seen.hearings.some((hearing) => (hearing.tracks ??= DRAGGING_SOURCE.test(hearing.source)));
  const swipes = kinds & Hears.TOUCH && (kinds & Hears.SWIPE || tracks);
  add("swipe", swipes && !isPage && !(kinds & Hears.PRESS), swipes);
  if (!isField) addDragging(seen, add, tracks, delegated);
  add("wheel", !isPage && kinds & Hears.WHEEL, kinds & Hears.WHEEL);
  if ((kinds | around.far) & Hears.SCROLL && overflows(seen)) add("scroll", kinds & Hears.SCROLL && !isPage, true);
  const holdsText = isEditor(element) ? element.textContent?.trim() : kinds & Hears.SELECT && isField;
  add("select_text", holdsText);

  if (kinds & Hears.KEYS) all.keys = [...new Set(seen.hearings.flatMap(keysOf))];
  else if (seen.role === "slider") all.keys = ["ArrowRight", "ArrowLeft", "End"];
  if (element.hasAttribute("aria-keyshortcuts")) all.shortcuts = declaredShortcuts(element);
  return all;
}

/**
 * @param {Sighting} seen
 * @param {(use: Use, isCertain: unknown, isPossible?: unknown) => void} add
 * @param {boolean} tracks Its handlers read where the pointer is.
 * @param {number} delegated
 */
function addDragging({ element, kinds, around, box, holdsControls, startsCursor, role }, add, tracks, delegated) {
  if (element.getAttribute("draggable") === "true") return add("carry", true);
  const isLarge = box.width >= SMALLEST_SURFACE && box.height >= SMALLEST_SURFACE;
  const follows = kinds & Hears.PRESS && (kinds & Hears.MOVE || tracks);
  const isPicture = element.localName === "canvas" || element.localName === "svg";
  const heard = kinds | (element.localName === "canvas" ? around.near | around.far : 0);
  if (isLarge && element.localName !== "html" && ((isPicture && heard & (POINTER | Hears.MOVE)) || follows)) {
    add("draw", !holdsControls || isPicture, true);
    if (isPicture) return;
  }
  const invites = DRAGGING_CURSOR.test(startsCursor) && (kinds | around.near | around.far) & Hears.PRESS;
  const pageFollows = around.far & Hears.MOVE;
  const mayFollow = (kinds & Hears.PRESS && (!role || pageFollows)) || (delegated & Hears.PRESS && (around.near & Hears.PRESS || pageFollows));
  add("drag", invites || (follows && !holdsControls), element.localName !== "html" && (follows || mayFollow));
}

/** @param {Sighting} seen */
function overflows({ element, style }) {
  const isPage = element.localName === "html";
  const scroller = isPage ? (element.ownerDocument.scrollingElement ?? element) : element;
  return (isPage || /auto|scroll/.test(style.overflowY)) && scroller.scrollHeight > scroller.clientHeight + 1;
}
