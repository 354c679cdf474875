// An element's role and name. There is one algorithm for each, and two dialects of it:
//
// - `FOR_KEYS` names controls in the keys of steps. Users have those stored in runs and baselines, so its
//   results must not change. It is cheap enough for every step, and finds a name where ARIA has none.
// - `FOR_LOCATORS` follows ARIA as Playwright does, since exported tests must find their elements by it.

import { closest, collapse, isElement, matches, renderedChildren, renderedParent } from "./dom.js";

export const CONTROL_ROLES = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio
   searchbox slider spinbutton switch tab textbox treeitem`.split(/\s+/),
);
const NAMED_BY_CONTENT = new Set(
  "button checkbox heading link menuitem menuitemcheckbox menuitemradio option radio switch tab treeitem".split(" "),
);
/** By tag, or for an input by its type. */
const IMPLICIT_ROLES = {
  button: "button", select: "combobox", textarea: "textbox", li: "listitem", tr: "row",
  h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  "input button": "button", "input submit": "button", "input reset": "button", "input image": "button", "input file": "button",
  "input checkbox": "checkbox", "input radio": "radio", "input range": "slider", "input number": "spinbutton", "input search": "searchbox",
};
export const FIELD = "input, select, textarea, [contenteditable]";
const BUTTON_TYPES = ["button", "submit", "reset"];
/** Zero-width spaces and soft hyphens, which Playwright ignores. */
const INVISIBLE_CHARACTERS = /[\u200b\u00ad]/g;
// A key's name is cut by words, so that a count that gains a digit does not move the cut.
const MAX_WORDS = 10;
const MAX_LETTERS = 100;

/** @typedef {(label: HTMLElement, named: HTMLElement) => string | null} LabelReader */

/**
 * @typedef {object} Dialect Everything in which the two differ. Most elements lack the properties of an input.
 * @property {Map<string, string>} roles Its `IMPLICIT_ROLES`.
 * @property {(element: HTMLInputElement, role: string) => string} refineRole Takes the role from that table.
 * @property {(element: HTMLElement) => boolean} mayBePresentational Whether `role="presentation"` or `"none"` counts on it.
 * @property {LabelReader} referenceText The text of an element that `aria-labelledby` refers to.
 * @property {(element: HTMLInputElement) => string} buttonText The text of an input that is a button.
 * @property {(element: HTMLInputElement) => HTMLElement[]} labels The label elements that count.
 * @property {LabelReader} labelText
 * @property {boolean} acceptsBlank Whether a blank label or button text is the name, and ends the search.
 * @property {(element: HTMLElement, visibleText: string) => string} fallbackName From its content or its attributes.
 * @property {(name: string) => string} shorten
 */

/** @type {Dialect} */
export const FOR_KEYS = {
  roles: new Map(Object.entries({ ...IMPLICIT_ROLES, summary: "button", ul: "list", ol: "list", tbody: "rowgroup", "input color": "button" })),
  refineRole: (element, role) => role || (isEditor(element) ? "textbox" : ""),
  mayBePresentational: () => false,
  referenceText: (label) => label.textContent,
  buttonText: (element) => (BUTTON_TYPES.includes(element.type) && matches(element, FIELD) ? collapse(element.value) || element.type : ""),
  labels: (element) => (matches(element, FIELD) && element.labels?.[0] ? [element.labels[0]] : []),
  labelText: textBesideFields,
  acceptsBlank: false,
  fallbackName: (element, visibleText) =>
    collapse(matches(element, FIELD) ? element.getAttribute("placeholder") : tooltipOfIcon(element) || visibleText) ||
    collapse(element.getAttribute("title") ?? element.getAttribute("alt")) ||
    nameFromRelative(element),
  shorten: (name) => name.split(" ", MAX_WORDS).join(" ").slice(0, MAX_LETTERS),
};

/** @type {Dialect} */
export const FOR_LOCATORS = {
  roles: new Map(Object.entries({ ...IMPLICIT_ROLES, option: "option", dialog: "dialog", "input hidden": "" })),
  refineRole(element, role) {
    if (element.localName === "select" && (element.multiple || element.size > 1)) return "listbox";
    return element.localName === "input" && element.list && /^(text|search|email|tel|url)$/.test(element.type) ? "combobox" : role;
  },
  mayBePresentational: (element) => !(element.tabIndex >= 0),
  referenceText: textOfLabel,
  buttonText: (element) => (element.localName === "input" && BUTTON_TYPES.includes(element.type) ? element.value : ""),
  labels: (element) => Array.from(element.labels ?? []),
  labelText: textOfLabel,
  acceptsBlank: true,
  fallbackName(element) {
    const hasContent = NAMED_BY_CONTENT.has(roleOf(element, FOR_LOCATORS)) && element.localName !== "input";
    const name =
      (hasContent ? collapse(nameFromContent(element, element)) : "") ||
      element.getAttribute("alt") ||
      element.getAttribute("title") ||
      (matches(element, "input, textarea") ? element.getAttribute("placeholder") : "");
    return collapse(name?.replace(INVISIBLE_CHARACTERS, ""));
  },
  shorten: (name) => name,
};

/**
 * @param {HTMLElement} element
 * @param {Dialect} dialect
 * @returns {string} Empty if it has none that matters here.
 */
export function roleOf(element, dialect) {
  const explicit = element.getAttribute("role")?.trim().split(" ")[0];
  const isIgnored = (explicit === "presentation" || explicit === "none") && !dialect.mayBePresentational(element);
  if (explicit && !isIgnored) return explicit;
  const field = /** @type {HTMLInputElement} */ (element);
  const tag = element.localName;
  if (tag === "a" || tag === "area") return element.hasAttribute("href") ? "link" : "";
  const role = tag === "input" ? (dialect.roles.get(`input ${field.type}`) ?? "textbox") : dialect.roles.get(tag);
  return dialect.refineRole(field, role ?? "");
}

/**
 * @param {HTMLElement} element
 * @param {Dialect} dialect
 * @param {string} [visibleText] The text inside it, which `FOR_KEYS` takes from the pass over the page.
 */
export function nameOf(element, dialect, visibleText = "") {
  const field = /** @type {HTMLInputElement} */ (element);
  /** @param {HTMLElement[]} labels @param {LabelReader} read */
  const join = (labels, read) => collapse(labels.map((label) => read(label, element)).join(" "));
  const explicit = join(referencedBy(element, "aria-labelledby"), dialect.referenceText) || collapse(element.getAttribute("aria-label"));
  if (explicit) return dialect.shorten(explicit);
  const buttonText = dialect.buttonText(field);
  const labels = collapse(buttonText) ? [] : dialect.labels(field);
  const native = collapse(buttonText) || join(labels, dialect.labelText);
  const isFinal = native || (dialect.acceptsBlank && (buttonText || labels.length > 0));
  return dialect.shorten(isFinal ? native : dialect.fallbackName(element, visibleText));
}

/** @param {HTMLElement} element @param {string} role */
export function isControlRole(element, role) {
  return CONTROL_ROLES.has(role) || matches(element, "a[href], button, input, select, textarea");
}

/** @param {HTMLElement} element */
export function isEditor(element) {
  return element.hasAttribute("contenteditable") && element.isContentEditable;
}

/** @param {HTMLElement} element @param {string} attribute It holds a list of ids. */
export function referencedBy(element, attribute) {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => /** @type {Document} */ (element.getRootNode()).getElementById(id) ?? []);
}

/** What a locator by label compares with. @param {HTMLElement} element */
export function ariaLabels(element) {
  const [others, own] = [referencedBy(element, "aria-labelledby"), collapse(element.getAttribute("aria-label"))];
  if (others.length === 0 && own) return [own];
  const labels = others.length > 0 ? others : Array.from(/** @type {HTMLInputElement} */ (element).labels ?? []);
  return labels.map((label) => collapse(elementText(label)));
}

/**
 * Its image's `alt` is often the same all along a toolbar.
 * @param {HTMLElement} element
 */
function tooltipOfIcon(element) {
  const title = element.getAttribute("title");
  return title && !element.textContent?.trim() && !element.querySelector("slot") && !element.shadowRoot ? collapse(title) : "";
}

/**
 * An icon is often named by the image inside it, or by the component around it.
 * @param {HTMLElement} element
 */
function nameFromRelative(element) {
  const onlyChild = element.childElementCount <= 2 ? element.firstElementChild : null;
  const host = /** @type {ShadowRoot} */ (element.getRootNode()).host;
  for (const relative of [onlyChild, host, renderedParent(element)]) {
    const attribute = ["aria-label", "title", "alt"].find((each) => relative?.getAttribute(each));
    if (attribute) return collapse(relative?.getAttribute(attribute));
  }
  return "";
}

/**
 * @param {Node} node
 * @returns {string}
 */
function textBesideFields(node) {
  if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? "") : "";
  if (matches(node, "select, textarea, script, style")) return "";
  return Array.from(node.childNodes, textBesideFields).join("");
}

/** @type {LabelReader} */
function textOfLabel(label, named) {
  return isExposed(label) ? nameFromContent(label, named) : elementText(label);
}

/** Whether a locator by role finds it. @param {Element} element */
export function isExposed(element) {
  for (let each = /** @type {Element | null} */ (element); each; each = renderedParent(each)) {
    if (each.ariaHidden === "true") return false;
  }
  const box = element.localName === "option" ? (closest(element, "select") ?? element) : element;
  if (getComputedStyle(box).display === "contents") return true;
  return box.checkVisibility({ visibilityProperty: true });
}

/** What a locator by text compares with: hidden parts count. @param {Node} node @returns {string} */
export function elementText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.nodeValue?.replace(INVISIBLE_CHARACTERS, "") ?? "";
  if (node.nodeType === Node.COMMENT_NODE) return "";
  const element = isElement(node) ? node : undefined;
  if (matches(element, "script, noscript, style, head, head *")) return "";
  if (matches(element, "input[type=submit], input[type=button]")) return /** @type {HTMLInputElement} */ (element).value;
  return Array.from(node.childNodes, elementText).join("") + (element?.shadowRoot ? elementText(element.shadowRoot) : "");
}

/** @param {HTMLElement} element @param {HTMLElement} named @returns {string} */
function nameFromContent(element, named) {
  const parts = Array.from(renderedChildren(element), (child) => {
    if (!isElement(child)) return child.nodeType === Node.TEXT_NODE ? child.nodeValue : "";
    const isApart = getComputedStyle(child).display !== "inline" || child.localName === "br";
    const text = child === named || !isExposed(child) ? "" : nameOfPart(child, named);
    return isApart ? ` ${text} ` : text;
  });
  return generatedText(element, "::before") + parts.join("") + generatedText(element, "::after");
}

/** @param {HTMLElement} part @param {HTMLElement} named */
function nameOfPart(part, named) {
  const field = /** @type {HTMLSelectElement} */ (part);
  if (part.localName === "select") return field.selectedOptions[0]?.text ?? "";
  if (["textbox", "spinbutton", "slider"].includes(roleOf(part, FOR_LOCATORS))) return field.value ?? part.textContent;
  const drawn = part.localName === "svg" ? part.querySelector(":scope > title")?.textContent : "";
  const given = part.getAttribute("aria-label") || (part.localName === "img" && part.getAttribute("alt")) || drawn;
  return given || nameFromContent(part, named) || (part.getAttribute("title") ?? "");
}

/** The glyphs of icon fonts are part of a name. @param {Element} element @param {string} pseudo */
function generatedText(element, pseudo) {
  const { content, display, visibility } = getComputedStyle(element, pseudo);
  const text = /"((?:[^"\\]|\\.)*)"$/.exec(content)?.[1].replace(/\\(["\\])/g, "$1");
  if (text === undefined || display === "none" || visibility === "hidden") return "";
  return display === "inline" ? text : ` ${text} `;
}
