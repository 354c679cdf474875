// What the oracles in src/oracles need to know of an element, beyond its widget.

import { closest, matches } from "./dom.js";

/** How the text in the tag of `MARKER` in forms/awkward.rs begins. */
const MARKED_TEXT = "%\\😀";
const RENDERED_MARKUP = ["markdown", "markup", "prose", "rich-text", "richtext", "wysiwyg", "wiki"].map((word) => `[class*="${word}" i]`).join();
const SHORT_TEXT = "h1, h2, h3, h4, h5, h6, a, button, label, li, td, th, dt, summary";

/**
 * Mirrors `Marker` in snapshot/dom.rs.
 * @param {HTMLElement} element
 * @param {string} text Its own.
 * @returns {{parent: string, isInRunningText: boolean} | undefined} Nothing unless it was typed, and is no editor's work.
 */
export function markerOf(element, text) {
  if (element.localName !== "b" || !text.startsWith(MARKED_TEXT)) return undefined;
  if (element.isContentEditable || closest(element, RENDERED_MARKUP)) return undefined;
  const parent = element.parentElement ?? element;
  const name = [...parent.classList].find((each) => !/\d/.test(each));
  const block = closest(element, `p, ${SHORT_TEXT}`);
  return { parent: parent.localName + (name ? `.${name.slice(0, 60)}` : ""), isInRunningText: !block || block.localName === "p" };
}

/**
 * Mirrors `OpenDialog` in snapshot/dom.rs.
 * @param {HTMLElement} element
 * @param {number} widget
 * @returns {{widget: number, isModal: boolean, closesOnEscape: boolean} | undefined} Nothing if it has faded out.
 */
export function openDialogOf(element, widget) {
  if (!element.checkVisibility({ opacityProperty: true })) return undefined;
  const isNative = matches(element, ":modal, :popover-open");
  const closesOnEscape = isNative && element.getAttribute("closedby") !== "none";
  return { widget, isModal: isNative || element.ariaModal === "true", closesOnEscape };
}

/**
 * Whether its text is code or the user's own. Editors and highlighters use any tags, but all use a monospaced font.
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 */
export function isVerbatim(element, { fontFamily }) {
  if (element.isContentEditable) return true;
  if (!/mono|courier|consolas/i.test(fontFamily)) return false;
  const { body } = element.ownerDocument;
  return !body || getComputedStyle(body).fontFamily !== fontFamily || closest(element, "code, pre, kbd, samp") !== null;
}
