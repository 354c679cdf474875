// Walks the DOM as it is rendered: through shadow roots, slots and same-origin frames.

/** The closed shadow roots that the hooks have revealed, by their hosts. @type {WeakMap<Element, ShadowRoot>} */
export const closedRoots = new WeakMap();

/** @param {Element} element */
export function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element) ?? null;
}

/**
 * Each frame has its own `Element`, so `instanceof` would fail across them.
 * @param {Node} node
 * @returns {node is HTMLElement}
 */
export function isElement(node) {
  return node.nodeType === Node.ELEMENT_NODE;
}

/**
 * @param {Node} node
 * @returns {node is ShadowRoot}
 */
export function isShadowRoot(node) {
  return node.nodeType === Node.DOCUMENT_FRAGMENT_NODE && "host" in node;
}

// A form's own methods and properties are hidden by fields of their names, and these four are everyday words.

/** @param {Element | null | undefined} element @param {string} selector */
export function matches(element, selector) {
  return Boolean(element && Element.prototype.matches.call(element, selector));
}

/** @param {Element} element @param {string} selector @returns {Element | null} */
export function closest(element, selector) {
  return Element.prototype.closest.call(element, selector);
}

/** @param {Node} outer @param {Node | null} inner */
export function contains(outer, inner) {
  return Node.prototype.contains.call(outer, inner);
}

/**
 * @param {Element} element
 * @returns {HTMLCollection}
 */
export function childElements(element) {
  return Reflect.get(Element.prototype, "children", element);
}

/**
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
export function renderedChildren(element) {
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
export function renderedParent(element) {
  // A form's own properties are hidden by fields of their names.
  const outer = /** @type {Element | null} */ (Reflect.get(Node.prototype, "parentElement", element));
  // `assignedSlot` is null for a slot in a closed root.
  const slots = (outer && closedRoots.get(outer))?.querySelectorAll("slot");
  const slot = slots ? Array.from(slots).find((each) => each.assignedElements().includes(element)) : Reflect.get(Element.prototype, "assignedSlot", element);
  const parent = slot ?? outer;
  return parent ?? /** @type {ShadowRoot | null} */ (element.parentNode)?.host ?? null;
}

/** @param {string | null | undefined} text */
export function collapse(text) {
  return (text ?? "").replace(/\s+/g, " ").trim();
}

/**
 * @param {Element | null} element
 * @param {Element} ancestor
 */
export function isWithin(element, ancestor) {
  while (element && element !== ancestor) {
    element = renderedParent(element) ?? element.ownerDocument.defaultView?.frameElement ?? null;
  }
  return element === ancestor;
}

/**
 * The image that an area of an image map lies on, or else the element itself.
 * @param {Element} element
 */
export function drawnBy(element) {
  const map = element.localName === "area" ? element.closest("map") : null;
  const name = CSS.escape(`#${map?.name || map?.id}`);
  return (map && /** @type {Document} */ (map.getRootNode()).querySelector(`img[usemap=${name}]`)) ?? element;
}

/** @param {HTMLAreaElement} area */
function boxOfArea(area) {
  const image = drawnBy(area).getBoundingClientRect();
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  if (image.width === 0 || numbers.length < 3) return image;
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/** @param {Element} element */
export function boxOf(element) {
  if (element.localName === "area") return boxOfArea(/** @type {HTMLAreaElement} */ (element));
  const box = element.getBoundingClientRect();
  // The box of a straight line leaves out its stroke.
  const isLine = (box.width === 0) !== (box.height === 0) && "getPointAtLength" in element;
  return isLine ? new DOMRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2) : box;
}

/**
 * @param {string} text
 * @returns {number} Its 32-bit FNV-1a hash.
 */
export function hashOf(text) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193) >>> 0;
  }
  return hash;
}
