// Finds a point at which the pointer would really land on a control.

import { controlAt, isSureControl } from "./controls.js";
import { boxOf, closest, collapse, drawnBy, isWithin, renderedParent, shadowOf } from "./dom.js";

/** @typedef {{x: number, y: number}} Point */

/**
 * @typedef {object} AimOptions Mirrors `AimOptions` in browser/input.rs.
 * @property {[number, number]} [spot] Where to try first, as fractions of what is in view.
 * @property {boolean} [onText] Aim at its first words.
 * @property {boolean} [noScroll] Do not scroll.
 * @property {boolean} [avoidsInnerControls] Land on no control inside it, even if nothing else is left.
 */

/** Where to try within a box, as fractions of its size. */
const SPOTS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.03, 0.03], [0.97, 0.97]];
const FIFTHS = [0.1, 0.3, 0.5, 0.7, 0.9];

/**
 * @param {number} index
 * @param {AimOptions} options
 * @returns {(Point & {scrolled?: boolean}) | {refusal: string} | null} Null if the page has replaced the element.
 */
export function aim(index, options) {
  const element = controlAt(index);
  if (!element?.isConnected || !element.ownerDocument.defaultView) return null;
  keepInThisTab(element);
  if (closest(element, "a[download]")) window.addEventListener("click", fetchDownload);
  const asItIs = findSpot(element, options);
  // A frame of another origin cannot see whether it is in view itself.
  const isSettled = !("refusal" in asItIs) && window === window.top;
  if (isSettled || options.noScroll || element.localName === "html") return asItIs;
  drawnBy(element).scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return { ...findSpot(element, options), scrolled: true };
}

/**
 * The browser does not report the server's response to a link with `download`. So this makes the same
 * request with `fetch`, and discards the file, as the browser would here.
 * @param {MouseEvent} event
 */
function fetchDownload(event) {
  const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (event.defaultPrevented || !link?.hasAttribute("download") || !link.href.startsWith(`${location.origin}/`)) return;
  event.preventDefault();
  fetch(link.href, { redirect: "manual" }).then((reply) => reply.body?.cancel()).catch(() => {});
}

/**
 * A link or form that would open another tab loads in this one, which is far quicker.
 * @param {HTMLElement} element
 */
function keepInThisTab(element) {
  const opener = closest(element, "a[href]") ?? /** @type {HTMLButtonElement} */ (element).form;
  if (!opener?.getAttribute || window !== window.top) return;
  const base = element.ownerDocument.querySelector("head > base[target]");
  const target = opener.getAttribute("target") ?? base?.getAttribute("target");
  if (!target || ["_self", "_parent", "_top"].includes(target)) return;
  if (!hasFrameNamed(document, target)) opener.setAttribute("target", "_top");
}

/**
 * @param {Document | null} page
 * @param {string} name
 * @returns {boolean}
 */
function hasFrameNamed(page, name) {
  const frames = /** @type {Iterable<HTMLIFrameElement>} */ (page?.querySelectorAll("iframe, frame") ?? []);
  return Array.from(frames).some((frame) => frame.name === name || hasFrameNamed(frame.contentDocument, name));
}

/**
 * @param {HTMLElement} element
 * @param {AimOptions} options
 * @returns {Point | {refusal: string}}
 */
export function findSpot(element, options) {
  const offset = frameOffset(element);
  let refusal = "it cannot be scrolled into view";
  /** @type {Point | undefined} */
  let onInnerControl;
  for (const point of pointsOn(element, options)) {
    const [x, y] = [Math.floor(offset.x + point.x), Math.floor(offset.y + point.y)];
    const hit = elementAt(x, y);
    if (!hit) continue;
    if (!isWithin(hit, element) && /** @type {HTMLLabelElement | null} */ (closest(hit, "label"))?.control !== element) {
      if (!refusal.includes("covered")) refusal = `it is covered by ${describeCover(hit)}`;
    } else if (belongsToInnerControl(hit, element)) {
      onInnerControl ??= { x, y };
    } else {
      return { x, y };
    }
  }
  if (onInnerControl && options.avoidsInnerControls) return { refusal: "other controls fill it" };
  return onInnerControl ?? { refusal };
}

/**
 * @param {HTMLElement} element
 * @param {AimOptions} options
 * @returns {Generator<Point>} The likeliest first, in the viewport of the element's frame.
 */
function* pointsOn(element, { spot, onText }) {
  const { innerWidth, innerHeight } = element.ownerDocument.defaultView ?? window;
  /** @param {DOMRect} box @param {number[]} fractions */
  const within = (box, [across, down]) => {
    // Of a box that is larger than the viewport, only the part in view counts.
    const [left, right] = box.width > innerWidth ? [Math.max(box.left, 0), Math.min(box.right, innerWidth)] : [box.left, box.right];
    const [top, bottom] = box.height > innerHeight ? [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)] : [box.top, box.bottom];
    return { x: left + (right - left) * across, y: top + (bottom - top) * down };
  };
  const whole = element.localName === "html" ? new DOMRect(0, 0, innerWidth, innerHeight) : boxOf(element);
  if (onText) yield* firstLineOf(element).map((line) => within(line, [0.1, 0.5]));
  if (spot) yield within(whole, spot);
  const lines = element.getClientRects();
  for (const box of lines.length > 1 ? Array.from(lines).slice(0, 3) : [whole]) {
    for (const fractions of SPOTS) yield within(box, fractions);
  }
  // A ring, a line or a group of them has an empty centre.
  const shape = /** @type {SVGGeometryElement | null} */ (
    "getPointAtLength" in element ? element : element.querySelector("path, circle, ellipse, line, polyline, polygon, rect")
  );
  for (const part of shape?.getTotalLength && shape.checkVisibility() ? FIFTHS : []) {
    const local = shape?.getPointAtLength(shape.getTotalLength() * part);
    yield DOMPoint.fromPoint(local).matrixTransform(shape?.getScreenCTM() ?? undefined);
  }
  for (const down of FIFTHS) for (const across of FIFTHS) yield within(whole, [across, down]);
}

/** @param {HTMLElement} element */
function firstLineOf(element) {
  const page = element.ownerDocument;
  const isWords = (/** @type {Node} */ node) => (node.nodeValue?.trim() ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP);
  const words = page.createTreeWalker(element, NodeFilter.SHOW_TEXT, isWords).nextNode();
  const range = page.createRange();
  if (words) range.selectNodeContents(words);
  return Array.from(range.getClientRects()).slice(0, 1);
}

/** @param {Element} hit @param {Element} element */
function belongsToInnerControl(hit, element) {
  for (let inner = /** @type {Element | null} */ (hit); inner && inner !== element; inner = renderedParent(inner)) {
    if (isSureControl(inner)) return true;
  }
  return false;
}

/** @param {Element} cover */
function describeCover(cover) {
  const mark = cover.id ? `#${cover.id}` : cover.classList[0] ? `.${cover.classList[0]}` : "";
  return collapse(cover.localName + mark).slice(0, 60);
}

/**
 * Where the element's frame begins in the top viewport.
 * @param {Element} element
 * @returns {Point}
 */
export function frameOffset(element) {
  const frame = element.ownerDocument.defaultView?.frameElement;
  return frame ? contentOrigin(frame) : { x: 0, y: 0 };
}

/** @param {Element} frame @returns {Point} */
function contentOrigin(frame) {
  const [outer, box, style] = [frameOffset(frame), frame.getBoundingClientRect(), getComputedStyle(frame)];
  return {
    x: outer.x + box.left + frame.clientLeft + parseFloat(style.paddingLeft),
    y: outer.y + box.top + frame.clientTop + parseFloat(style.paddingTop),
  };
}

/**
 * The innermost element at a point of the top viewport.
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const framed = /** @type {HTMLIFrameElement} */ (hit).contentDocument;
    const origin = framed ? contentOrigin(hit) : frameOffset(hit);
    const inner = (framed ?? shadowOf(hit))?.elementFromPoint(x - origin.x, y - origin.y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}
