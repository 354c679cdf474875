// Whether a user could see an element, if need be after scrolling.

/* exported EVERYWHERE, boxOf, isInSight, sightFor, sightInside */

/**
 * The part of a frame's viewport, and of the space around it, that scrolling can show.
 * @typedef {{left: number, top: number, right: number, bottom: number}} Sight
 */

/** @type {Sight} */
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** @param {Element} element */
function boxOf(element) {
  const box = element.getBoundingClientRect();
  // The box of a straight line leaves out its stroke.
  const isLine = (box.width === 0) !== (box.height === 0) && "getPointAtLength" in element;
  return isLine ? new DOMRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2) : box;
}

/** @param {DOMRect} box @param {Sight} sight */
function isInSight(box, sight) {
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
function sightInside(element, style, box, outer) {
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
 * @param {Surroundings} around
 * @returns {Sight}
 */
function sightFor(element, position, around) {
  // No ancestor clips what is in the top layer.
  if (position === "absolute") return element.matches(":modal, :popover-open") ? EVERYWHERE : around.absoluteSight;
  if (position !== "fixed") return around.sight;
  const view = element.ownerDocument.defaultView ?? window;
  return { left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight };
}
