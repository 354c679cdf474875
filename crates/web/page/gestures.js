// Which gestures an element takes, judging by its role, its listeners and its style.

import { isEditor } from "./aria.js";
import { EventKind } from "./events.js";
import { POINTER, isPlain, isSure } from "./evidence.js";
import { isTextField } from "./fields.js";
import { declaredShortcuts, keysOf } from "./keys.js";
/** @import { ElementInfo, Evidence } from "./evidence.js" */

/**
 * Mirrors `Affordance` in snapshot/dom.rs.
 * @typedef {"click" | "double_click" | "right_click" | "hover" | "reveal" | "tap" | "long_press" | "swipe" | "drag" | "drag_and_drop"
 *   | "draw" | "wheel" | "scroll" | "select_text"} Affordance
 */

/**
 * @typedef {object} Affordances
 * @property {Affordance[]} uses What it surely takes.
 * @property {Affordance[]} guesses What it may take.
 * @property {string[]} [keys] The keys that it is known to take. Set if it listens for any.
 * @property {string[]} [shortcuts] The keys that stand for it anywhere on the page.
 */

const DRAGGING_CURSOR = /^(grab|move|all-scroll|crosshair)|-resize$/;
const DRAGGING_SOURCE = /(mouse|pointer|touch)move|(client|page|screen|offset)[XY]|setPointerCapture|changedTouches/;
const MIN_SURFACE_SIDE = 100;

/**
 * @param {ElementInfo} info
 * @param {Evidence} evidence
 * @returns {Affordances}
 */
export function affordancesOf(info, evidence) {
  const { element, kinds, delegation } = info;
  /** @type {Affordances} */
  const all = { uses: [], guesses: [] };
  /** @param {Affordance} affordance @param {unknown} isCertain @param {unknown} [isPossible] */
  const add = (affordance, isCertain, isPossible) => (isCertain ? all.uses : isPossible ? all.guesses : []).push(affordance);

  const isControl = isSure(evidence);
  const isPage = element.localName === "html";
  const isField = isTextField(element) || element.localName === "select";
  // A listener around other controls is usually there for their sake.
  const own = info.holdsControls || isPage ? 0 : kinds;
  const delegated = isPlain(evidence) || (isControl && evidence !== "role") ? delegation.near | delegation.far : 0;
  const possible = kinds | delegated;

  add("click", isControl && !isField, !isField && possible & POINTER);
  add("double_click", own & EventKind.DOUBLE, possible & EventKind.DOUBLE);
  add("right_click", own & EventKind.CONTEXT, possible & EventKind.CONTEXT);
  // A click hovers too, so that alone matters less.
  add("reveal", info.revealsOnHover);
  const mayHover = (kinds | (isPlain(evidence) ? delegated : 0)) & EventKind.HOVER || (!isControl && own & EventKind.MOVE);
  if (!info.revealsOnHover && !isPage) add("hover", !isControl && own & EventKind.HOVER, mayHover);
  add("tap", !isControl && own & EventKind.TOUCH, own & EventKind.TOUCH || (possible & EventKind.TOUCH && !(possible & POINTER)));

  const startsATimer = info.listeners.some((each) => /setTimeout|long.?press/i.test(each.source));
  add("long_press", false, own & (EventKind.PRESS | EventKind.TOUCH) && !isField && startsATimer);

  const tracksPointer = info.listeners.some((each) => (each.tracksPointer ??= DRAGGING_SOURCE.test(each.source)));
  const swipes = kinds & EventKind.TOUCH && (kinds & EventKind.SWIPE || tracksPointer);
  add("swipe", swipes && !isPage && !(kinds & EventKind.PRESS), swipes);
  if (!isField) addDragging(info, add, tracksPointer, delegated);
  add("wheel", !isPage && kinds & EventKind.WHEEL, kinds & EventKind.WHEEL);
  if ((kinds | delegation.far) & EventKind.SCROLL && overflows(info)) add("scroll", kinds & EventKind.SCROLL && !isPage, true);
  const holdsText = isEditor(element) ? element.textContent?.trim() : kinds & EventKind.SELECT && isField;
  add("select_text", holdsText);

  if (kinds & EventKind.KEYS) all.keys = [...new Set(info.listeners.flatMap(keysOf))];
  else if (info.role === "slider") all.keys = ["ArrowRight", "ArrowLeft", "End"];
  if (element.hasAttribute("aria-keyshortcuts")) all.shortcuts = declaredShortcuts(element);
  return all;
}

/**
 * @param {ElementInfo} info
 * @param {(affordance: Affordance, isCertain: unknown, isPossible?: unknown) => void} add
 * @param {boolean} tracksPointer Its handlers read where the pointer is.
 * @param {number} delegated
 */
function addDragging({ element, kinds, delegation, box, holdsControls, startsCursor, role }, add, tracksPointer, delegated) {
  if (element.getAttribute("draggable") === "true") return add("drag_and_drop", true);
  const isLarge = box.width >= MIN_SURFACE_SIDE && box.height >= MIN_SURFACE_SIDE;
  const follows = kinds & EventKind.PRESS && (kinds & EventKind.MOVE || tracksPointer);
  const isPicture = element.localName === "canvas" || element.localName === "svg";
  const listened = kinds | (element.localName === "canvas" ? delegation.near | delegation.far : 0);
  if (isLarge && element.localName !== "html" && ((isPicture && listened & (POINTER | EventKind.MOVE)) || follows)) {
    add("draw", !holdsControls || isPicture, true);
    if (isPicture) return;
  }
  const hasDragCursor = DRAGGING_CURSOR.test(startsCursor) && (kinds | delegation.near | delegation.far) & EventKind.PRESS;
  const pageFollows = delegation.far & EventKind.MOVE;
  const mayFollow = (kinds & EventKind.PRESS && (!role || pageFollows)) || (delegated & EventKind.PRESS && (delegation.near & EventKind.PRESS || pageFollows));
  add("drag", hasDragCursor || (follows && !holdsControls), element.localName !== "html" && (follows || mayFollow));
}

/** @param {ElementInfo} info */
function overflows({ element, style }) {
  const isPage = element.localName === "html";
  const scroller = isPage ? (element.ownerDocument.scrollingElement ?? element) : element;
  return (isPage || /auto|scroll/.test(style.overflowY)) && scroller.scrollHeight > scroller.clientHeight + 1;
}
