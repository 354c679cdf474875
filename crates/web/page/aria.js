// Roles, names and text as Playwright's locators take them, which is stricter than the reader is.

import { collapse, isElement, renderedChildren, renderedParent } from "./dom.js";

const ARIA_ROLE_OF_TAG = new Map(
  Object.entries({
    button: "button", textarea: "textbox", option: "option", li: "listitem", tr: "row", dialog: "dialog",
    h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  }),
);
const ARIA_ROLE_OF_INPUT = new Map(
  Object.entries({
    button: "button", submit: "button", reset: "button", image: "button", file: "button", hidden: "",
    checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
  }),
);
const NAMED_BY_CONTENT = new Set(
  "button checkbox heading link menuitem menuitemcheckbox menuitemradio option radio switch tab treeitem".split(" "),
);

/** @param {HTMLElement} element */
export function ariaRole(element) {
  const explicit = element.getAttribute("role")?.trim().split(" ")[0];
  const isVoid = (explicit === "presentation" || explicit === "none") && element.tabIndex >= 0;
  if (explicit && !isVoid) return explicit;
  const field = /** @type {HTMLInputElement} */ (element);
  switch (element.localName) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "";
    case "select":
      return field.multiple || field.size > 1 ? "listbox" : "combobox";
    case "input":
      if (field.list && /^(text|search|email|tel|url)$/.test(field.type)) return "combobox";
      return ARIA_ROLE_OF_INPUT.get(field.type) ?? "textbox";
    default:
      return ARIA_ROLE_OF_TAG.get(element.localName) ?? "";
  }
}

/** Whether a locator by role finds it. @param {Element} element */
export function isExposed(element) {
  for (let each = /** @type {Element | null} */ (element); each; each = renderedParent(each)) {
    if (each.ariaHidden === "true") return false;
  }
  const box = element.localName === "option" ? (element.closest("select") ?? element) : element;
  if (getComputedStyle(box).display === "contents") return true;
  return box.checkVisibility({ visibilityProperty: true });
}

/** Whether it counts as visible, even if it is transparent or clipped. @param {Element} element */
export function isDrawn(element) {
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

/** What a locator by text compares with: hidden parts count. @param {Node} node @returns {string} */
export function wholeText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.nodeValue?.replace(/[\u200b\u00ad]/g, "") ?? "";
  if (node.nodeType === Node.COMMENT_NODE) return "";
  const element = isElement(node) ? node : undefined;
  if (element?.matches("script, noscript, style, head, head *")) return "";
  if (element?.matches("input[type=submit], input[type=button]")) return /** @type {HTMLInputElement} */ (element).value;
  return Array.from(node.childNodes, wholeText).join("") + (element?.shadowRoot ? wholeText(element.shadowRoot) : "");
}

/** @param {HTMLElement} element */
function labellingElements(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}

/** What a locator by label compares with. @param {HTMLElement} element */
export function ariaLabels(element) {
  const [others, own] = [labellingElements(element), collapse(element.getAttribute("aria-label"))];
  if (others.length === 0 && own) return [own];
  const labels = others.length > 0 ? others : Array.from(/** @type {HTMLInputElement} */ (element).labels ?? []);
  return labels.map((label) => collapse(wholeText(label)));
}

/** @param {HTMLElement} element */
export function ariaName(element) {
  const spoken = (/** @type {HTMLElement[]} */ labels) =>
    collapse(labels.map((label) => (isExposed(label) ? spokenContent(label, element) : wholeText(label))).join(" "));
  const field = /** @type {HTMLInputElement} */ (element);
  const isButton = element.matches("input[type=button], input[type=submit], input[type=reset]");
  const given = spoken(labellingElements(element)) || collapse(element.getAttribute("aria-label")) || (isButton ? field.value : "");
  // A field with a label has no other name, even if that is empty.
  if (given || field.labels?.length) return collapse(given) || spoken(Array.from(field.labels ?? []));
  const hasContent = NAMED_BY_CONTENT.has(ariaRole(element)) && element.localName !== "input";
  const name =
    (hasContent ? collapse(spokenContent(element, element)) : "") ||
    element.getAttribute("alt") ||
    element.getAttribute("title") ||
    (element.matches("input, textarea") ? element.getAttribute("placeholder") : "");
  return collapse(name?.replace(/[\u200b\u00ad]/g, ""));
}

/** @param {HTMLElement} element @param {HTMLElement} named @returns {string} */
function spokenContent(element, named) {
  const parts = Array.from(renderedChildren(element), (child) => {
    if (!isElement(child)) return child.nodeType === Node.TEXT_NODE ? child.nodeValue : "";
    const isApart = getComputedStyle(child).display !== "inline" || child.localName === "br";
    const text = child === named || !isExposed(child) ? "" : spokenPart(child, named);
    return isApart ? ` ${text} ` : text;
  });
  return generatedText(element, "::before") + parts.join("") + generatedText(element, "::after");
}

/** @param {HTMLElement} part @param {HTMLElement} named */
function spokenPart(part, named) {
  const field = /** @type {HTMLSelectElement} */ (part);
  if (part.localName === "select") return field.selectedOptions[0]?.text ?? "";
  if (["textbox", "spinbutton", "slider"].includes(ariaRole(part))) return field.value ?? part.textContent;
  const drawn = part.localName === "svg" ? part.querySelector(":scope > title")?.textContent : "";
  const given = part.getAttribute("aria-label") || (part.localName === "img" && part.getAttribute("alt")) || drawn;
  return given || spokenContent(part, named) || (part.getAttribute("title") ?? "");
}

/** The glyphs of icon fonts are part of a name. @param {Element} element @param {string} pseudo */
function generatedText(element, pseudo) {
  const { content, display, visibility } = getComputedStyle(element, pseudo);
  const text = /"((?:[^"\\]|\\.)*)"$/.exec(content)?.[1].replace(/\\(["\\])/g, "$1");
  if (text === undefined || display === "none" || visibility === "hidden") return "";
  return display === "inline" ? text : ` ${text} `;
}
