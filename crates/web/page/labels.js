// Which of the five events each rendered element takes, by the rules in docs/corpus.md.

/* global ASK_LABELS, LABEL_OF_EVENT, TELL_HANDLERS, TELL_NODE, boxOf, closedRoots, isElement, renderedChildren, shadowOf */
/* exported labelledElements */

const DEFAULT_ACTIONABLES = `a[href], button:enabled, summary,
  input:enabled:is([type=button], [type=submit], [type=reset], [type=image])`;
/** An element with this share of a page's elements, and of its viewport, is the app's root. */
const MAX_OF_A_PAGE = 2 / 3;
/** With this share of the elements it is the root at any size, unless it is a mere control. */
const ALL_OF_A_PAGE = 0.95;
const LARGEST_CONTROL = 10;
const DEEPEST_LABELLED = 400;

/**
 * @typedef {object} Labelled
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {DOMRect} box
 * @property {number} events Bits of `LABEL_OF_EVENT`.
 * @property {boolean} isDefault It is a link or a button, or lies in one.
 */

/** @typedef {Pick<Labelled, "element" | "style" | "box"> & {inner: Branch[], size: number}} Branch `size` counts the boxes in it. */

/**
 * @param {Document} page
 * @returns {Labelled[]} Those with a box, in the page and its same-origin frames.
 */
function labelledElements(page) {
  const own = askForLabels(page);
  /** @type {Document[]} */
  const frames = [];
  /** @type {Labelled[]} */
  const labelled = [];

  /** @param {Element} element @param {number} depth @returns {Branch[]} */
  function branchesAt(element, depth) {
    const style = getComputedStyle(element);
    if (style.display === "none" || depth > DEEPEST_LABELLED) return [];
    const box = boxOf(element);
    const framed = element.matches("iframe, frame") && /** @type {HTMLIFrameElement} */ (element).contentDocument;
    if (framed && hasArea(box)) frames.push(framed);
    const children = framed ? [] : Array.from(renderedChildren(element)).filter(isElement);
    const inner = children.flatMap((child) => branchesAt(child, depth + 1));
    return [{ element, style, box, inner, size: inner.reduce((sum, each) => sum + each.size, Number(hasArea(box))) }];
  }

  /** @param {Branch} branch @param {Pick<Labelled, "events" | "isDefault">} around @param {number} total */
  function label(branch, around, total) {
    const { element, style, box } = branch;
    const isDefault = around.isDefault || element.matches(DEFAULT_ACTIONABLES);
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
 * A root listens on behalf of elements that cannot be told from the others.
 * @param {Branch} branch
 * @param {number} total The boxes within the body.
 */
function isRoot({ element, box, size }, total) {
  if (element.localName === "html" || element.localName === "body") return true;
  if (size <= LARGEST_CONTROL || size < MAX_OF_A_PAGE * total) return false;
  const { innerWidth, innerHeight } = element.ownerDocument.defaultView ?? window;
  const covered = Math.min(box.width / innerWidth, 1) * Math.min(box.height / innerHeight, 1);
  // A wrapper of floats or of positioned parts has no area of its own.
  return covered >= MAX_OF_A_PAGE || !hasArea(box) || size >= ALL_OF_A_PAGE * total;
}

/** @param {DOMRect} box */
function hasArea(box) {
  return box.width > 0 && box.height > 0;
}

/**
 * @param {Document} page
 * @returns {Map<Node | null, number>} What each node itself listens for.
 */
function askForLabels(page) {
  const view = page.defaultView;
  /** @type {Map<Node | null, number>} */
  const labels = new Map();
  /** @type {Node} */
  let node;
  /** @param {Event} event */
  const onNode = (event) => {
    node = /** @type {Node} */ (/** @type {MouseEvent} */ (event).relatedTarget);
    const root = /** @type {ShadowRoot} */ (node);
    if (node.nodeType === Node.DOCUMENT_FRAGMENT_NODE) closedRoots.set(root.host, root);
  };
  /** @param {Event} event */
  const onLabel = (event) => labels.set(node, (labels.get(node) ?? 0) | /** @type {CustomEvent} */ (event).detail);
  view?.addEventListener(TELL_NODE, onNode);
  view?.addEventListener(TELL_HANDLERS, onLabel);
  view?.dispatchEvent(new Event(ASK_LABELS));
  view?.removeEventListener(TELL_NODE, onNode);
  view?.removeEventListener(TELL_HANDLERS, onLabel);
  return labels;
}
