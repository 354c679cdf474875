// Whether a user could see an element, if need be after scrolling.

import { isWithin } from "./dom.js";

/**
 * The part of a frame's viewport, and of the space around it, that scrolling can show.
 * @typedef {{left: number, top: number, right: number, bottom: number}} Sight
 */

/** @type {Sight} */
export const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** @param {DOMRect} box @param {Sight} sight */
export function isInSight(box, sight) {
  const width = Math.min(box.right, sight.right) - Math.max(box.left, sight.left);
  const height = Math.min(box.bottom, sight.bottom) - Math.max(box.top, sight.top);
  // A single pixel is how text is hidden for all but screen readers.
  return width > 0 && height > 0 && width * height > 1;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 * @param {Sight} outer What holds for the element itself.
 * @returns {Sight} What holds for its children.
 */
export function sightInside(element, style, box, outer) {
  const view = element.ownerDocument.defaultView ?? window;
  if (element.localName === "html") {
    const left = style.direction === "rtl" ? -Infinity : -view.scrollX;
    return { ...EVERYWHERE, left, top: -view.scrollY };
  }
  const { overflow } = style;
  if (overflow === "visible" || style.display === "inline" || style.display === "contents") return outer;
  const scrolls = overflow.includes("auto") || overflow.includes("scroll");
  if (element.localName === "body") return scrolls ? EVERYWHERE : outer;
  if (scrolls && isInSight(box, outer)) return EVERYWHERE;
  return {
    left: Math.max(box.left, outer.left),
    top: Math.max(box.top, outer.top),
    right: Math.min(box.right, outer.right),
    bottom: Math.min(box.bottom, outer.bottom),
  };
}

/**
 * @param {Element} element
 * @param {string} position
 * @param {{sight: Sight, absoluteSight: Sight}} around
 * @returns {Sight}
 */
export function sightFor(element, position, around) {
  // No ancestor clips what is in the top layer.
  if (position === "absolute") return element.matches(":modal, :popover-open") ? EVERYWHERE : around.absoluteSight;
  if (position !== "fixed") return around.sight;
  const view = element.ownerDocument.defaultView ?? window;
  return { left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight };
}

/**
 * The topmost modal dialog of a document makes the rest of that document inert, with the frames in it.
 * @param {HTMLElement[]} modals The open ones of all frames, in the order of the tree.
 * @returns {(element: Element) => boolean} Whether an element is inert for that reason.
 */
export function outsideModals(modals) {
  if (modals.length === 0) return () => false;
  /** @type {Map<Document, HTMLElement | undefined>} */
  const topmost = new Map();
  for (const page of new Set(modals.map((modal) => modal.ownerDocument))) {
    const own = modals.filter((modal) => modal.ownerDocument === page);
    topmost.set(page, (own.length > 1 && own.find(takesThePointer)) || own.at(-1));
  }
  /** @param {Element} element @returns {boolean} */
  const isOutside = (element) => {
    const [modal, frame] = [topmost.get(element.ownerDocument), element.ownerDocument.defaultView?.frameElement];
    // The page itself still takes keys.
    if (modal && element.localName !== "html" && !isWithin(element, modal)) return true;
    return frame ? isOutside(frame) : false;
  };
  return isOutside;
}

/**
 * No API gives the order of the top layer, but hit testing passes over what is inert.
 * @param {HTMLElement} modal
 */
function takesThePointer(modal) {
  const { x, y, width, height } = modal.getBoundingClientRect();
  const root = /** @type {Document | ShadowRoot} */ (modal.getRootNode());
  // Its backdrop counts as itself, and covers the corner.
  return [[x + width / 2, y + height / 2], [0, 0]].some(([left, top]) => root.elementsFromPoint(left, top).includes(modal));
}

/** Whether Playwright counts it as visible, even if it is transparent or clipped. @param {Element} element */
export function isDrawn(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}
