// What the page listens for. Only its own world can see that, so this asks the hooks there.

import { closedRoots, hashOf, isShadowRoot } from "./dom.js";
import { ASK, Hears, askHooks } from "./events.js";

/**
 * @typedef {object} Hearing
 * @property {number} kinds Bits of `Hears`.
 * @property {string} source Of the handlers, but for those of keys.
 * @property {string} keySource
 * @property {number} print Equal for elements with the same handlers.
 * @property {Set<string>} [mentions] Kept here by `mentionsIn`.
 * @property {boolean} [tracks] Kept here by `usesOf`.
 * @property {string[]} [keys] Kept here by `keysOf`.
 */

/** @type {Hearing} */
const SILENCE = { kinds: 0, source: "", keySource: "", print: 0 };
const ENOUGH_FOR_A_PRINT = 300;

/** @type {WeakMap<Node, Hearing>} */
const hearings = new WeakMap();

/** @param {Node} node */
export function hearingOf(node) {
  return hearings.get(node) ?? SILENCE;
}

/** Fetches the listeners that have changed since the last call. @param {Document} page */
export function askForListeners(page) {
  askHooks(page, ASK, (node, detail) => {
    // This also finds the closed roots that markup has declared.
    for (let root = node.getRootNode(); isShadowRoot(root); root = root.host.getRootNode()) {
      if (root.mode === "closed") closedRoots.set(root.host, root);
    }
    const [kinds, source = "", keySource = ""] = String(detail).split("\0");
    hearings.set(node, { kinds: Number(kinds), source, keySource, print: hashOf(source.slice(0, ENOUGH_FOR_A_PRINT)) });
  });
}

/**
 * @typedef {object} Delegation What the ancestors of an element listen for.
 * @property {number} near The kinds that some element around it hears.
 * @property {number} far The kinds that only the page as a whole hears.
 * @property {Hearing[]} handlers
 */

/** @type {Delegation} */
export const NO_DELEGATION = { near: 0, far: 0, handlers: [] };

/**
 * The document and body are counted with `html`, and a shadow root with its host.
 * @param {HTMLElement} element
 * @param {ShadowRoot | null} shadow
 * @returns {Hearing[]} Without the silent ones.
 */
export function hearingWithRoots(element, shadow) {
  const { localName, ownerDocument: page } = element;
  if (localName === "body") return [];
  const nodes = localName === "html" ? [page, element, page.body] : [element, shadow];
  return nodes.flatMap((node) => (node && hearingOf(node).kinds ? hearingOf(node) : []));
}

/**
 * @param {Delegation} outer
 * @param {Hearing[]} own
 * @param {boolean} isWholePage
 * @returns {Delegation}
 */
export function delegationInside(outer, own, isWholePage) {
  if (own.length === 0) return outer;
  const kinds = own.reduce((all, each) => all | each.kinds, 0);
  const acts = own.filter((each) => each.kinds & ~(Hears.KEYS | Hears.SCROLL | Hears.INPUT));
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

/** @param {Hearing} hearing */
function mentionsIn(hearing) {
  if (!hearing.mentions) {
    const quoted = hearing.source.match(/(["'`])[^"'`\n]{1,100}\1/g) ?? [];
    const fields = Array.from(hearing.source.matchAll(/\.dataset\??\.(\w+)/g), ([, field]) => field);
    const attributes = fields.map((field) => `data-${field.replace(/[A-Z]/g, "-$&").toLowerCase()}`);
    hearing.mentions = new Set([...(quoted.join(" ").match(/[\w-]+/g) ?? []), ...attributes]);
  }
  return hearing.mentions;
}
