// What the markup model sees of an element: tokens of its markup, layout and size, and those of its ancestors.
// Listeners are the model's labels, so it is told of none, and of no attribute that declares one.

import { boxOf, childElements, hashOf, matches, renderedParent } from "./dom.js";

export const DEFAULT_ACTIONABLES = `a[href], button:enabled, summary,
  input:enabled:is([type=button], [type=submit], [type=reset], [type=image])`;
const UNTOLD_ATTRIBUTES = /^(class|id|style)$|^on|click|mouse|touch|pointer|jsaction/i;
/** Their values are keywords, and not the app's data. */
const KEYWORD_ATTRIBUTES = /^(role|type|tabindex|draggable|contenteditable|data-(bs-)?toggle)$/;
const KEYWORD = /^([a-z-]{0,20}|-?\d)$/;
/** Each with its usual value, which makes no token. */
const PROPERTIES = Object.entries({ cursor: "auto", display: "block", position: "static", "overflow-y": "visible", "touch-action": "auto" });
/** A size is told only by which of these it reaches, so that the rows of a list have one markup. */
const SIZES = [1, 4, 16, 64, 256, 1024];
const MAX_NAMES_OF_A_CHILD = 3;
const MAX_TOKENS_OF_A_KIND = 20;
const MAX_TOKEN = 60;

// A form's own methods are hidden by fields of their names.
const { getAttribute, getAttributeNames } = Element.prototype;
/** @type {(element: Element, name: string) => string | null} */
const attributeOf = (element, name) => getAttribute.call(element, name);

/** An element is read again only if its class changes. @type {WeakMap<Element, {version: string | null, hash: number}>} */
const cache = new WeakMap();
/** @type {Set<number>} */
const sentHashes = new Set();
/** Each comes after its parent. @type {[hash: number, parent: number | null, tokens: string][]} */
const newMarkups = [];

/**
 * @param {Element} element
 * @returns {number} The hash of its tokens and its ancestors'.
 */
export function markupOf(element) {
  const version = attributeOf(element, "class");
  const known = cache.get(element);
  if (known?.version === version) return known.hash;
  const above = renderedParent(element);
  const [parent, tokens] = [above && markupOf(above), tokensOf(element)];
  const hash = hashOf(`${parent} ${tokens}`);
  cache.set(element, { version, hash });
  if (!sentHashes.has(hash)) newMarkups.push([hash, parent, tokens]);
  sentHashes.add(hash);
  return hash;
}

/** The markups that the driver has not been sent yet. */
export function takeNewMarkups() {
  return newMarkups.splice(0);
}

/**
 * docs/design/models.md lists the kinds of token.
 * @param {Element & Partial<ElementCSSInlineStyle>} element
 */
function tokensOf(element) {
  const tokens = [`<${element.localName}`];
  /** @param {string} token */
  const add = (token) => tokens.push(token.slice(0, MAX_TOKEN));
  if (matches(element, DEFAULT_ACTIONABLES)) tokens.push(":actionable");
  for (const name of namesIn(`${attributeOf(element, "id") ?? ""} ${attributeOf(element, "class") ?? ""}`, MAX_TOKENS_OF_A_KIND)) add(`.${name}`);
  for (const name of getAttributeNames.call(element).filter((each) => !UNTOLD_ATTRIBUTES.test(each)).slice(0, MAX_TOKENS_OF_A_KIND)) {
    const value = KEYWORD_ATTRIBUTES.test(name) ? attributeOf(element, name) : null;
    add(value !== null && KEYWORD.test(value) ? `[${name}=${value}` : `[${name}`);
  }
  if (attributeOf(element, "style")) for (const name of Array.from(element.style ?? []).slice(0, MAX_TOKENS_OF_A_KIND)) add(`{${name}`);
  const style = getComputedStyle(element);
  for (const [name, usual] of PROPERTIES) {
    // A cursor's list of pictures ends with the keyword that they stand for.
    const value = style.getPropertyValue(name).split(", ").at(-1)?.replaceAll(" ", "-");
    if (value !== usual) add(`${name}:${value}`);
  }
  const child = childElements(element)[0];
  if (child) add(`><${child.localName}`);
  for (const name of namesIn((child && attributeOf(child, "class")) ?? "", MAX_NAMES_OF_A_CHILD)) add(`>.${name}`);
  const { width, height } = boxOf(element);
  const sizes = { width, height, children: childElements(element).length, siblings: element.parentElement?.childElementCount ?? 1 };
  for (const [name, size] of Object.entries(sizes)) {
    for (const limit of SIZES) if (Math.round(size) >= limit) tokens.push(`=${name}:${limit}`);
  }
  return tokens.join(" ").replace(/[^ -~]/g, "-");
}

/** Without numbers, which mostly count rows, and without mail addresses. @param {string} names @param {number} most */
function namesIn(names, most) {
  return (names.replace(/\d+/g, "-").match(/\S+/g) ?? []).filter((name) => !/\w@/.test(name)).slice(0, most);
}
