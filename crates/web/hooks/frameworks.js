// Finds the handlers that `addEventListener` does not reveal: those in attributes, and those that frameworks delegate.
// Vue, Preact, Angular and Lit listen on each element itself, and need nothing here.

import { KIND_OF_EVENT, LABEL_OF_EVENT } from "../page/events.js";
import { apply, ownKeys, sourceOf } from "./intercept.js";

const { getAttributeNames: attributeNames, hasAttributes } = Element.prototype;

/** The types of event whose listeners are tracked. @type {Record<string, number | undefined>} */
export const TRACKED_EVENTS = Object.assign(Object.create(null), LABEL_OF_EVENT, KIND_OF_EVENT);

/** @typedef {{type: string, callback: unknown}} Handler A callback may be source text. */
/** @typedef {Handler & {slot: "bubble" | "capture" | "property"}} Listener */

/**
 * @typedef {object} FrameworkHandlers
 * @property {Map<Node, Handler[]>} handlers By the element that each is meant for.
 * @property {(node: Node, listener: Listener) => boolean} isDispatcher Whether a real listener only dispatches to these handlers.
 */

/**
 * @param {(Document | ShadowRoot)[]} roots
 * @returns {FrameworkHandlers}
 */
export function readFrameworks(roots) {
  /** @type {Map<Node, Handler[]>} */
  const handlers = new Map();
  const [dispatchers, reactRoots] = [new Set(), new Set()];

  /** @param {Node} node @param {string} type @param {unknown} callback */
  function add(node, type, callback) {
    if (callback && TRACKED_EVENTS[type]) handlers.set(node, [...(handlers.get(node) ?? []), { type, callback }]);
  }

  /** @param {Node} node @param {any} props */
  function readReact(node, props) {
    reactRoots.add(document);
    for (const prop in props) {
      if (prop[0] !== "o" || prop[1] !== "n") continue;
      add(node, prop.slice(2).replace("Capture", "").replace("Double", "dbl").toLowerCase(), props[prop]);
    }
  }

  /** @param {Element | Document} node @param {any} data */
  function readJquery(node, data) {
    dispatchers.add(data?.handle);
    for (const type in data?.events) {
      if (!TRACKED_EVENTS[type]) continue;
      for (const { selector, handler } of data.events[type]) {
        for (const target of selector ? select(node, selector) : [node]) add(target, type, handler);
      }
    }
  }

  /** @param {any} node */
  function read(node) {
    // As text, since reading the property would compile it and might throw.
    for (const name of node !== document && apply(hasAttributes, node, []) ? apply(attributeNames, node, []) : []) {
      if (name.startsWith("on")) add(node, name.slice(2), node.getAttribute(name));
    }
    for (const key of ownKeys(node)) {
      if (typeof key === "symbol") {
        // Svelte 5.
        if (key.description === "events") for (const type in node[key]) add(node, type, node[key][type]);
      } else if (key.startsWith("__reactProps$") || key.startsWith("__reactEventHandlers$")) {
        readReact(node, node[key]);
      } else if (key.startsWith("_reactListening")) {
        reactRoots.add(node);
      } else if (key.startsWith("jQuery")) {
        // Before 2.2 the element holds only a number.
        readJquery(node, typeof node[key] === "object" ? node[key] : globalJquery()?._data?.(node));
      } else if (key.startsWith("__") || key.startsWith("$$")) {
        // Solid, and the first releases of Svelte 5.
        add(node, key.slice(2), node[key]);
      }
    }
  }

  read(document);
  for (const root of roots) {
    const elements = root.querySelectorAll("*");
    for (let index = 0; index < elements.length; index++) read(elements[index]);
  }
  return {
    handlers,
    // React's are bound functions, and an `onclick` that does nothing.
    isDispatcher: (node, { callback, slot }) =>
      dispatchers.has(callback) ||
      (reactRoots.has(node) && (slot === "property" ? /\{\s*\}$/ : /\[native code\]/).test(sourceOf(callback))),
  };
}

/** @returns {any} */
function globalJquery() {
  return /** @type {any} */ (window).jQuery;
}

/**
 * @param {ParentNode} within
 * @param {string} selector It may start with a combinator, or use jQuery's own pseudo-classes.
 * @returns {Iterable<Element>}
 */
export function select(within, selector) {
  try {
    return within.querySelectorAll(selector.replace(/(^|,)\s*>/g, "$1:scope >"));
  } catch {
    try {
      return globalJquery().find(selector, within);
    } catch {
      return [];
    }
  }
}
