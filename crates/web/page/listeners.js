// The page's event listeners, and which elements they may be delegated for. Only the page's own world can see
// listeners, so this asks hooks/listeners.js.

import { closedRoots, hashOf, isShadowRoot } from "./dom.js";
import { ASK_LISTENERS, EventKind, askHooks } from "./events.js";

/**
 * @typedef {object} Listeners A summary of one node's listeners.
 * @property {number} kinds Bits of `EventKind`.
 * @property {string} source Of the handlers, except those for keys.
 * @property {string} keySource
 * @property {number} hash Equal for elements with the same handlers.
 * @property {Set<string>} [mentions] Cached by `mentionsIn`.
 * @property {boolean} [tracksPointer] Cached by `affordancesOf`.
 * @property {string[]} [keys] Cached by `keysOf`.
 */

/** @type {Listeners} */
const NO_LISTENERS = { kinds: 0, source: "", keySource: "", hash: 0 };
const MAX_HASHED_SOURCE = 300;

/** @type {WeakMap<Node, Listeners>} */
const listenersOfNode = new WeakMap();

/** @param {Node} node */
export function listenersOf(node) {
  return listenersOfNode.get(node) ?? NO_LISTENERS;
}

/** Fetches the listeners that have changed since the last call. @param {Document} page */
export function refreshListeners(page) {
  askHooks(page, ASK_LISTENERS, (node, detail) => {
    // This also finds the closed roots that markup has declared.
    for (let root = node.getRootNode(); isShadowRoot(root); root = root.host.getRootNode()) {
      if (root.mode === "closed") closedRoots.set(root.host, root);
    }
    const [kinds, source = "", keySource = ""] = String(detail).split("\0");
    listenersOfNode.set(node, { kinds: Number(kinds), source, keySource, hash: hashOf(source.slice(0, MAX_HASHED_SOURCE)) });
  });
}

/**
 * @typedef {object} Delegation What the ancestors of an element listen for, perhaps on its behalf.
 * @property {number} near The kinds that some ancestor listens for.
 * @property {number} far The kinds that only the page as a whole listens for.
 * @property {Listeners[]} handlers
 */

/** @type {Delegation} */
export const NO_DELEGATION = { near: 0, far: 0, handlers: [] };

/**
 * The document and body are counted with `html`, and a shadow root with its host.
 * @param {HTMLElement} element
 * @param {ShadowRoot | null} shadow
 * @returns {Listeners[]} Of those nodes that have any.
 */
export function listenersWithRoots(element, shadow) {
  const { localName, ownerDocument: page } = element;
  if (localName === "body") return [];
  const nodes = localName === "html" ? [page, element, page.body] : [element, shadow];
  return nodes.flatMap((node) => (node && listenersOf(node).kinds ? listenersOf(node) : []));
}

/**
 * @param {Delegation} outer
 * @param {Listeners[]} own
 * @param {boolean} isWholePage
 * @returns {Delegation}
 */
export function delegationInside(outer, own, isWholePage) {
  if (own.length === 0) return outer;
  const kinds = own.reduce((all, each) => all | each.kinds, 0);
  const acts = own.filter((each) => each.kinds & ~(EventKind.KEYS | EventKind.SCROLL | EventKind.INPUT));
  const handlers = [...outer.handlers, ...acts];
  return isWholePage ? { ...outer, far: outer.far | kinds, handlers } : { ...outer, near: outer.near | kinds, handlers };
}

/**
 * Whether a handler around the element names its id, a class or a data attribute, as in
 * `target.closest(".row")` or `target.dataset.action`.
 * @param {Element} element
 * @param {Delegation} delegation
 */
export function isMentioned(element, { handlers }) {
  if (handlers.length === 0 || !element.hasAttributes()) return false;
  const data = element.getAttributeNames().filter((name) => name.startsWith("data-"));
  const marks = [element.getAttribute("id") ?? "", ...element.classList, ...data];
  return handlers.some((handler) => marks.some((mark) => mentionsIn(handler).has(mark)));
}

/** @param {Listeners} listeners */
function mentionsIn(listeners) {
  if (!listeners.mentions) {
    const quoted = listeners.source.match(/(["'`])[^"'`\n]{1,100}\1/g) ?? [];
    const fields = Array.from(listeners.source.matchAll(/\.dataset\??\.(\w+)/g), ([, field]) => field);
    const attributes = fields.map((field) => `data-${field.replace(/[A-Z]/g, "-$&").toLowerCase()}`);
    listeners.mentions = new Set([...(quoted.join(" ").match(/[\w-]+/g) ?? []), ...attributes]);
  }
  return listeners.mentions;
}
