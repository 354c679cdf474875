// StyleX's features of an element: its style signature, which is a hash of computed styles, and its shape.
// Only the standard DOM API is used.

import { hashOf, isElement, renderedChildren, renderedParent } from "./dom.js";

const MAX_VALUE = 200;

/** @type {string[]} */
let signatureProperties = [];
/** Reading styles is slow, so it is repeated only if the class or cursor changes. @type {WeakMap<Element, {version: string, signature: number}>} */
const cache = new WeakMap();
/** @type {Set<number>} */
const sentSignatures = new Set();
/** @type {[signature: number, values: string[]][]} */
let newStyles = [];
/** Valid for one snapshot. @type {Map<Element, {descendants: number, height: number}>} */
const subtrees = new Map();

/** @param {string[]} properties The CSS properties that make a signature. */
export function beginSignatures(properties) {
  signatureProperties = properties;
  subtrees.clear();
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {number} The hash of the values.
 */
export function signatureOf(element, style) {
  const version = `${element.getAttribute("class")} ${style.cursor}`;
  const known = cache.get(element);
  if (known?.version === version) return known.signature;
  const values = signatureProperties.map((property) => stableValue(property, style.getPropertyValue(property)));
  const signature = hashOf(values.join(";"));
  cache.set(element, { version, signature });
  if (!sentSignatures.has(signature)) newStyles.push([signature, values]);
  sentSignatures.add(signature);
  return signature;
}

/**
 * Leaves out what varies: a transform mostly holds a position, and a served folder has another port in each run.
 * @param {string} property
 * @param {string} value
 */
function stableValue(property, value) {
  if (property === "transform") return value === "none" ? value : "set";
  return value.includes("url(") ? value.replaceAll(location.origin, "").slice(0, MAX_VALUE) : value;
}

/** The style values of each signature that the driver has not been sent yet. */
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
  const pixels = [box.x + view.scrollX, box.y + view.scrollY, box.width, box.height];
  return [...pixels.map((length) => Math.round(length) | 0), depth, descendants, height];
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
