// What StyleX knows of an element: its look, which is its style, and its shape. Only the standard DOM API is used.

import { hashOf, isElement, renderedChildren, renderedParent } from "./dom.js";

const MAX_VALUE = 200;

/** @type {string[]} */
let lookProperties = [];
/** Reading styles is dear, so each is read again only when there is a sign of change.
 * @type {WeakMap<Element, {sign: string, look: number}>} */
const looks = new WeakMap();
/** @type {Set<number>} */
const toldLooks = new Set();
/** @type {[look: number, values: string[]][]} */
let newStyles = [];
/** Good for one reading. @type {Map<Element, {descendants: number, height: number}>} */
const subtrees = new Map();

/** @param {string[]} properties The CSS properties that make a look. */
export function beginLooking(properties) {
  lookProperties = properties;
  subtrees.clear();
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {number} The hash of the values.
 */
export function lookOf(element, style) {
  const sign = `${element.getAttribute("class")} ${style.cursor}`;
  const known = looks.get(element);
  if (known?.sign === sign) return known.look;
  const values = lookProperties.map((property) => lastingValue(property, style.getPropertyValue(property)));
  const look = hashOf(values.join(";"));
  looks.set(element, { sign, look });
  if (!toldLooks.has(look)) newStyles.push([look, values]);
  toldLooks.add(look);
  return look;
}

/**
 * A transform mostly holds a place, and a served folder has another port in each run.
 * @param {string} property
 * @param {string} value
 */
function lastingValue(property, value) {
  if (property === "transform") return value === "none" ? value : "set";
  return value.includes("url(") ? value.replaceAll(location.origin, "").slice(0, MAX_VALUE) : value;
}

/** The values behind each look that the driver has not been told of. */
export function takeNewStyles() {
  const styles = newStyles;
  newStyles = [];
  return styles;
}

/**
 * @param {Element} element
 * @param {DOMRect} box
 * @returns {number[]} Mirrors `Shape` in the style crate.
 */
export function shapeOf(element, box) {
  const view = element.ownerDocument.defaultView ?? window;
  let depth = 0;
  for (let above = renderedParent(element); above; above = renderedParent(above)) depth++;
  const { descendants, height } = subtreeOf(element, depth);
  const place = [box.x + view.scrollX, box.y + view.scrollY, box.width, box.height];
  return [...place.map((pixels) => Math.round(pixels) | 0), depth, descendants, height];
}

/** @param {Element} element @param {number} depth */
function subtreeOf(element, depth) {
  let subtree = subtrees.get(element);
  if (subtree) return subtree;
  subtree = { descendants: 0, height: 0 };
  // Far short of the depth at which the stack would overflow.
  for (const child of depth < 500 ? renderedChildren(element) : []) {
    if (!isElement(child)) continue;
    const inner = subtreeOf(child, depth + 1);
    subtree.descendants += 1 + inner.descendants;
    subtree.height = Math.max(subtree.height, 1 + inner.height);
  }
  subtrees.set(element, subtree);
  return subtree;
}
