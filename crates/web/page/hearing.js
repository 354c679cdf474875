// What the page listens for. Only its own world can see that, so this asks the hooks there.

/* global ASK, TELL_HANDLERS, TELL_NODE, closedRoots, hashOf */
/* exported askForListeners, hearingOf, SILENCE */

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
function hearingOf(node) {
  return hearings.get(node) ?? SILENCE;
}

/** @param {Document} page */
function askForListeners(page) {
  const view = page.defaultView;
  /** @type {Node} */
  let node;
  /** @param {Event} event */
  const onNode = (event) => {
    node = /** @type {Node} */ (/** @type {MouseEvent} */ (event).relatedTarget);
    // This also finds the closed roots that markup has declared.
    for (let root = node.getRootNode(); isShadowRoot(root); root = root.host.getRootNode()) {
      if (root.mode === "closed") closedRoots.set(root.host, root);
    }
  };
  /** @param {Event} event */
  const onHandlers = (event) => {
    const [kinds, source = "", keySource = ""] = String(/** @type {CustomEvent} */ (event).detail).split("\0");
    hearings.set(node, { kinds: Number(kinds), source, keySource, print: hashOf(source.slice(0, ENOUGH_FOR_A_PRINT)) });
  };
  view?.addEventListener(TELL_NODE, onNode);
  view?.addEventListener(TELL_HANDLERS, onHandlers);
  view?.dispatchEvent(new Event(ASK));
  view?.removeEventListener(TELL_NODE, onNode);
  view?.removeEventListener(TELL_HANDLERS, onHandlers);
}

/**
 * @param {Node} node
 * @returns {node is ShadowRoot}
 */
function isShadowRoot(node) {
  return node.nodeType === Node.DOCUMENT_FRAGMENT_NODE && "host" in node;
}
