// The page as it is rendered: through shadow roots, slots and same-origin frames.

/* exported closedRoots, shadowOf, hashOf, renderedChildren, renderedParent, isWithin, isElement, collapse */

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
