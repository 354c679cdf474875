// What a person would call an element: a short form of its accessible name.

import { collapse, isElement, renderedParent } from "./dom.js";

// Cut by words, so that a count that gains a digit does not move the cut.
const MAX_WORDS = 10;
const MAX_LETTERS = 100;

/**
 * @param {HTMLElement} element
 * @param {string} content The visible text inside it.
 */
export function nameOf(element, content) {
  const isField = element.matches("input, select, textarea, [contenteditable]");
  const found =
    labelledBy(element) ||
    collapse(element.getAttribute("aria-label")) ||
    (isField ? fieldName(/** @type {HTMLInputElement} */ (element)) : tooltipOfIcon(element) || collapse(content)) ||
    collapse(element.getAttribute("title") ?? element.getAttribute("alt")) ||
    borrowedName(element);
  return found.split(" ", MAX_WORDS).join(" ").slice(0, MAX_LETTERS);
}

/**
 * Its image's `alt` is often the same all along a toolbar.
 * @param {HTMLElement} element
 */
function tooltipOfIcon(element) {
  const title = element.getAttribute("title");
  return title && !element.textContent?.trim() && !element.querySelector("slot") && !element.shadowRoot ? collapse(title) : "";
}

/** @param {HTMLElement} element */
function labelledBy(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const ids = element.getAttribute("aria-labelledby")?.split(/\s+/) ?? [];
  return collapse(ids.map((id) => root.getElementById(id)?.textContent ?? "").join(" "));
}

/** @param {HTMLInputElement} field */
function fieldName(field) {
  if (["button", "submit", "reset"].includes(field.type)) return collapse(field.value) || field.type;
  const label = field.labels?.[0];
  return collapse(label && textBesideFields(label)) || collapse(field.getAttribute("placeholder"));
}

/**
 * @param {Node} node
 * @returns {string}
 */
function textBesideFields(node) {
  if (!isElement(node)) return node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? "") : "";
  if (node.matches("select, textarea, script, style")) return "";
  return Array.from(node.childNodes, textBesideFields).join("");
}

/**
 * An icon is often named by the image inside it, or by the component around it.
 * @param {HTMLElement} element
 */
function borrowedName(element) {
  const onlyChild = element.childElementCount <= 2 ? element.firstElementChild : null;
  const host = /** @type {ShadowRoot} */ (element.getRootNode()).host;
  for (const lender of [onlyChild, host, renderedParent(element)]) {
    const attribute = ["aria-label", "title", "alt"].find((each) => lender?.getAttribute(each));
    if (attribute) return collapse(lender?.getAttribute(attribute));
  }
  return "";
}
