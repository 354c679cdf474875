// Entry of the sampler, which gives `model collect` the features and labels of a page's elements. A label says which
// of the five events an element takes, by the rules in docs/design/corpus.md.
// The script runs afresh for each call, so it shares no cached features with the reader.

import { boxOf, closedRoots, hashOf, isElement, isShadowRoot, matches, renderedChildren, shadowOf } from "./dom.js";
import { ASK_LABELS, LABEL_OF_EVENT, askHooks } from "./events.js";
import { DEFAULT_ACTIONABLES, markupOf, takeNewMarkups } from "./markup.js";
import { beginSignatures, shapeOf, signatureOf, takeNewStyles } from "./signature.js";

/** An element with this share of a page's elements, and of its viewport, is the app's root. */
const ROOT_SHARE = 2 / 3;
/** With this share of the elements it is the root at any size, unless it is a mere control. */
const CERTAIN_ROOT_SHARE = 0.95;
const MAX_CONTROL_BOXES = 10;
const MAX_DEPTH = 400;

/**
 * @typedef {object} Labelled
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {DOMRect} box
 * @property {number} events Bits of `LABEL_OF_EVENT`.
 * @property {boolean} isDefault It is a link or a button, or lies in one.
 */

/** @typedef {Pick<Labelled, "element" | "style" | "box"> & {inner: Branch[], size: number}} Branch `size` counts the boxes in it. */

/** What each element was last sampled as. It lasts as long as the page. @type {WeakMap<Element, string>} */
const sampled = (/** @type {any} */ (globalThis).__statewalkSampled ??= new WeakMap());

/**
 * An element that has only moved is not sampled again.
 * @param {string[]} properties The CSS properties that make a style signature.
 * @param {number} limit From a page with more new elements, about this many are drawn.
 * @returns {string} Mirrors `Batch` in collect.rs.
 */
function takeSamples(properties, limit) {
  beginSignatures(properties);
  const fresh = labelledElements(document).filter(({ element, style, events }) => {
    const version = `${element.getAttribute("class")} ${style.cursor} ${events}`;
    if (sampled.get(element) === version || isHoveredOrFocused(element)) return false;
    sampled.set(element, version);
    return true;
  });
  const drawn = fresh.filter((_, index) => hashOf(`${index} `) % fresh.length < limit);
  const rows = drawn.map(({ element, style, box, events, isDefault }) =>
    [signatureOf(element, style), shapeOf(element, box), markupOf(element), events, isDefault]);
  return JSON.stringify({ rows, styles: takeNewStyles(), markups: takeNewMarkups() });
}

/**
 * The explorer visits elements that have listeners, so a hover style or a focus ring would leak their labels.
 * @param {Element} element
 */
function isHoveredOrFocused(element) {
  return matches(element, ":is(:hover, :focus):not(html, body)");
}

/**
 * @param {Document} page
 * @returns {Labelled[]} Those with a box, in the page and its same-origin frames.
 */
function labelledElements(page) {
  /** What each node itself listens for. @type {Map<Node | null, number>} */
  const own = new Map();
  askHooks(page, ASK_LABELS, (node, label) => {
    if (isShadowRoot(node)) closedRoots.set(node.host, node);
    own.set(node, (own.get(node) ?? 0) | label);
  });
  /** @type {Document[]} */
  const frames = [];
  /** @type {Labelled[]} */
  const labelled = [];

  /** @param {Element} element @param {number} depth @returns {Branch[]} */
  function branchesAt(element, depth) {
    const style = getComputedStyle(element);
    if (style.display === "none" || depth > MAX_DEPTH) return [];
    const box = boxOf(element);
    const framed = matches(element, "iframe, frame") && /** @type {HTMLIFrameElement} */ (element).contentDocument;
    if (framed && hasArea(box)) frames.push(framed);
    const children = framed ? [] : Array.from(renderedChildren(element)).filter(isElement);
    const inner = children.flatMap((child) => branchesAt(child, depth + 1));
    return [{ element, style, box, inner, size: inner.reduce((sum, each) => sum + each.size, Number(hasArea(box))) }];
  }

  /** @param {Branch} branch @param {Pick<Labelled, "events" | "isDefault">} around @param {number} total */
  function label(branch, around, total) {
    const { element, style, box } = branch;
    const isDefault = around.isDefault || matches(element, DEFAULT_ACTIONABLES);
    const listened = isRoot(branch, total) ? 0 : (own.get(element) ?? 0) | (own.get(shadowOf(element)) ?? 0);
    const events = around.events | listened | (isDefault ? (LABEL_OF_EVENT.click ?? 0) : 0);
    if (hasArea(box)) labelled.push({ element, style, box, events, isDefault });
    for (const each of branch.inner) label(each, { events, isDefault }, total);
  }

  for (const html of page.documentElement ? branchesAt(page.documentElement, 0) : []) {
    const body = html.inner.find((each) => each.element.localName === "body") ?? html;
    label(html, { events: 0, isDefault: false }, body.size - Number(hasArea(body.box)));
  }
  return labelled.concat(frames.flatMap(labelledElements));
}

/**
 * A root's listeners are delegated, and nothing shows for which elements, so they give no label.
 * @param {Branch} branch
 * @param {number} total The boxes within the body.
 */
function isRoot({ element, box, size }, total) {
  if (element.localName === "html" || element.localName === "body") return true;
  if (size <= MAX_CONTROL_BOXES || size < ROOT_SHARE * total) return false;
  const { innerWidth, innerHeight } = element.ownerDocument.defaultView ?? window;
  const covered = Math.min(box.width / innerWidth, 1) * Math.min(box.height / innerHeight, 1);
  // A wrapper of floats or of positioned parts has no area of its own.
  return covered >= ROOT_SHARE || !hasArea(box) || size >= CERTAIN_ROOT_SHARE * total;
}

/** @param {DOMRect} box */
function hasArea(box) {
  return box.width > 0 && box.height > 0;
}

Object.assign(globalThis, { __statewalkSampler: takeSamples });
