// The page as it is rendered: through shadow roots, slots and same-origin frames.

/* exported closedRoots, shadowOf, hashOf, renderedChildren, renderedParent, isWithin, outsideModals, isElement, collapse */

/** By their hosts. @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();

/** @param {Element} element */
function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element) ?? null;
}

/**
 * Each frame has its own `Element`, so `instanceof` would fail across them.
 * @param {Node} node
 * @returns {node is HTMLElement}
 */
function isElement(node) {
  return node.nodeType === Node.ELEMENT_NODE;
}

/**
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
function renderedChildren(element) {
  const shadow = shadowOf(element);
  if (shadow) return shadow.childNodes;
  switch (element.localName) {
    case "slot": {
      const assigned = /** @type {HTMLSlotElement} */ (element).assignedNodes?.() ?? [];
      return assigned.length > 0 ? assigned : element.childNodes;
    }
    case "iframe":
    case "frame": {
      const root = /** @type {HTMLIFrameElement} */ (element).contentDocument?.documentElement;
      return root ? [root] : [];
    }
    case "details":
      if (element.hasAttribute("open")) return element.childNodes;
      return element.querySelectorAll(":scope > summary");
    case "select":
    case "textarea":
    case "canvas":
    case "video":
    case "audio":
      return [];
    default:
      return element.childNodes;
  }
}

/**
 * @param {Element} element
 * @returns {Element | null}
 */
function renderedParent(element) {
  // No element tells of its slot in a closed root.
  const slots = (element.parentElement && closedRoots.get(element.parentElement))?.querySelectorAll("slot");
  const slot = slots ? Array.from(slots).find((each) => each.assignedElements().includes(element)) : element.assignedSlot;
  const parent = slot ?? element.parentElement;
  return parent ?? /** @type {ShadowRoot | null} */ (element.parentNode)?.host ?? null;
}

/** @param {string | null | undefined} text */
function collapse(text) {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

/**
 * @param {Element | null} element
 * @param {Element} ancestor
 */
function isWithin(element, ancestor) {
  while (element && element !== ancestor) {
    element = renderedParent(element) ?? element.ownerDocument.defaultView?.frameElement ?? null;
  }
  return element === ancestor;
}

/**
 * The topmost modal dialog of a document makes the rest of that document inert, with the frames in it.
 * @param {HTMLElement[]} modals The open ones of all frames, in the order of the tree.
 * @returns {(element: Element) => boolean} Whether an element is inert for that reason.
 */
function outsideModals(modals) {
  if (modals.length === 0) return () => false;
  /** @type {Map<Document, HTMLElement | undefined>} */
  const topmost = new Map();
  for (const page of new Set(modals.map((modal) => modal.ownerDocument))) {
    const own = modals.filter((modal) => modal.ownerDocument === page);
    topmost.set(page, (own.length > 1 && own.find(takesThePointer)) || own.at(-1));
  }
  /** @param {Element} element @returns {boolean} */
  const isOutside = (element) => {
    const [modal, frame] = [topmost.get(element.ownerDocument), element.ownerDocument.defaultView?.frameElement];
    // The page itself still takes keys.
    if (modal && element.localName !== "html" && !isWithin(element, modal)) return true;
    return frame ? isOutside(frame) : false;
  };
  return isOutside;
}

/**
 * No API gives the order of the top layer, but hit testing passes over what is inert.
 * @param {HTMLElement} modal
 */
function takesThePointer(modal) {
  const { x, y, width, height } = modal.getBoundingClientRect();
  const root = /** @type {Document | ShadowRoot} */ (modal.getRootNode());
  // Its backdrop counts as itself, and covers the corner.
  return [[x + width / 2, y + height / 2], [0, 0]].some(([left, top]) => root.elementsFromPoint(left, top).includes(modal));
}

/**
 * @param {string} text
 * @returns {number} Its 32-bit FNV-1a hash.
 */
function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193) >>> 0;
  }
  return hash;
}
