// Whether a user could see and reach an element, if need be after scrolling: clipping, and modal dialogs.

import { isWithin, matches } from "./dom.js";

/**
 * The part of a frame's viewport, and of the space around it, that scrolling can show.
 * @typedef {{left: number, top: number, right: number, bottom: number}} Clip
 */

/** @type {Clip} */
export const UNCLIPPED = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** @param {DOMRect} box @param {Clip} clip */
export function overlapsClip(box, clip) {
  const width = Math.min(box.right, clip.right) - Math.max(box.left, clip.left);
  const height = Math.min(box.bottom, clip.bottom) - Math.max(box.top, clip.top);
  // A single pixel is how text is hidden for all but screen readers.
  return width > 0 && height > 0 && width * height > 1;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 * @param {Clip} outer The element's own clip.
 * @param {boolean} [byAxis] A box that scrolls one way still clips the other. Stored baselines hold what it hides there.
 * @returns {Clip} The clip of its children.
 */
export function clipInside(element, style, box, outer, byAxis) {
  const view = element.ownerDocument.defaultView ?? window;
  if (element.localName === "html") {
    const left = style.direction === "rtl" ? -Infinity : -view.scrollX;
    return { ...UNCLIPPED, left, top: -view.scrollY };
  }
  const { overflow } = style;
  if (overflow === "visible" || style.display === "inline" || style.display === "contents") return outer;
  const scrolls = overflow.includes("auto") || overflow.includes("scroll");
  if (element.localName === "body") return scrolls ? UNCLIPPED : outer;
  const across = { left: Math.max(box.left, outer.left), right: Math.min(box.right, outer.right) };
  const down = { top: Math.max(box.top, outer.top), bottom: Math.min(box.bottom, outer.bottom) };
  if (!scrolls || !overlapsClip(box, outer)) return { ...across, ...down };
  return byAxis ? { ...UNCLIPPED, ...(style.overflowX === "hidden" && across), ...(style.overflowY === "hidden" && down) } : UNCLIPPED;
}

/**
 * @param {Element} element
 * @param {string} position
 * @param {{clip: Clip, absoluteClip: Clip}} around
 * @returns {Clip}
 */
export function clipFor(element, position, around) {
  // No ancestor clips what is in the top layer.
  if (position === "absolute") return matches(element, ":modal, :popover-open") ? UNCLIPPED : around.absoluteClip;
  if (position !== "fixed") return around.clip;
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
    topmost.set(page, (own.length > 1 && own.find(receivesPointer)) || own.at(-1));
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
function receivesPointer(modal) {
  const { x, y, width, height } = modal.getBoundingClientRect();
  const root = /** @type {Document | ShadowRoot} */ (modal.getRootNode());
  // A hit on its backdrop, which covers the viewport's corner, counts as a hit on it.
  return [[x + width / 2, y + height / 2], [0, 0]].some(([left, top]) => root.elementsFromPoint(left, top).includes(modal));
}

/** Whether Playwright counts it as visible, even if it is transparent or clipped. @param {Element} element */
export function isVisible(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}
