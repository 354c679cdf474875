// The page as it is rendered: through shadow roots, slots and same-origin frames.

/* exported renderedChildren, renderedParent, isWithin, isElement, collapse */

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
  if (element.shadowRoot) return element.shadowRoot.childNodes;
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
  const parent = element.assignedSlot ?? element.parentElement;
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
