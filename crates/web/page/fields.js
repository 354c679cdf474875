// Describes form fields for the driver: their kind, constraints, value, and the text that explains them.

import { FOR_KEYS, isEditor, nameOf, referencedBy } from "./aria.js";
import { collapse, contains, isElement, matches } from "./dom.js";

const MAX_CHOICES = 60;
const MAX_HINT_LENGTH = 200;
/** How many ancestors of a field, and how many nodes beside each, are searched for its hints. */
const [HINT_LEVELS, HINT_SIBLINGS] = [3, 4];
const ENDS_A_HINT = "input:not([type=hidden]), select, textarea, button, h1, h2, h3, h4, h5, h6, legend, script, style";
const TEXT_TYPES = new Set("text search email url tel password number".split(" "));
const BUTTON_TYPES = new Set(["button", "submit", "reset", "image", "hidden"]);

/** @param {HTMLElement} element */
export function isTextField(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  const takesText = field.localName === "textarea" || (field.localName === "input" && TEXT_TYPES.has(field.type));
  return takesText ? !field.readOnly : isEditor(element);
}

/**
 * What a field holds, or whether a switch is on.
 * @param {HTMLElement} element
 */
export function currentValue(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  if (matches(element, "input[type=checkbox], input[type=radio]")) return field.checked ? "on" : "";
  if (matches(element, "input[type=password]")) return field.value && "password";
  if (matches(element, "input, select, textarea")) return field.value.slice(0, 200);
  if (isEditor(element)) {
    // Selected text is a change of its own, for the buttons that act on it.
    const selection = element.ownerDocument.getSelection();
    return selection && !selection.isCollapsed && contains(element, selection.anchorNode) ? "selected" : "";
  }
  return matches(element, "[aria-checked=true], [aria-pressed=true]") ? "on" : "";
}

/**
 * @param {HTMLElement} control
 * @param {string} role
 * @returns {object | undefined} Mirrors `Field` in forms/field.rs.
 */
export function fieldOf(control, role) {
  // A label is a control only in place of its concealed field.
  const element = /** @type {HTMLInputElement} */ (/** @type {HTMLLabelElement} */ (control).control ?? control);
  const kind = kindOfField(element, role);
  if (!kind) return undefined;
  /** @param {string} attribute */
  const read = (attribute) => element.getAttribute(attribute)?.slice(0, 500) || undefined;
  /** @param {number | undefined} length */
  const given = (length) => (length !== undefined && length >= 0 ? length : undefined);
  const isTicked = element.checked || element.ariaChecked === "true";
  const text = "value" in element ? String(element.value) : collapse(control.textContent);
  return {
    kind,
    label: nameOf(element, FOR_KEYS),
    name: read("name"),
    id: read("id"),
    placeholder: read("placeholder"),
    ...(isTextField(element) ? hintsOf(element) : undefined),
    autocomplete: read("autocomplete"),
    inputMode: read("inputmode"),
    pattern: read("pattern"),
    min: read("min"),
    max: read("max"),
    step: read("step"),
    minLength: given(element.minLength),
    maxLength: given(element.maxLength),
    required: element.required || element.ariaRequired === "true",
    value: kind === "checkbox" || kind === "radio" ? (isTicked ? "on" : "") : kind === "combobox" && !element.type ? "" : text.slice(0, 500),
    isInvalid: element.validity?.valid === false || element.ariaInvalid === "true",
    customError: element.validity?.customError ? element.validationMessage.slice(0, MAX_HINT_LENGTH) : undefined,
    choices: choicesOf(element),
  };
}

/**
 * The text that explains a field, whether or not the markup ties it to the field.
 * @param {HTMLInputElement} field
 */
function hintsOf(field) {
  const described = referencedBy(field, "aria-describedby").map((each) => each.textContent);
  const label = field.labels?.[0];
  const after = textBeside(field, "nextSibling");
  // Among fields without labels, text that comes before another field is about that one.
  const isOwn = after && (label || !leadsToAField(after.node));
  const parts = [...described, field.getAttribute("title"), isOwn ? after.text : ""];
  return {
    caption: (label ? collapse(label.textContent) : textBeside(field, "previousSibling")?.text)?.slice(0, MAX_HINT_LENGTH),
    description: parts.map((part) => collapse(part).slice(0, MAX_HINT_LENGTH)).filter(Boolean).join("\n") || undefined,
  };
}

/** @param {Node} node */
function leadsToAField(node) {
  return matches(/** @type {Element} */ (node).nextElementSibling, "input, select, textarea");
}

/**
 * The nearest text on one side of a field, unless another control or a heading comes first.
 * @param {Element} field
 * @param {"previousSibling" | "nextSibling"} side
 */
function textBeside(field, side) {
  const ends = side === "nextSibling" ? `${ENDS_A_HINT}, label` : ENDS_A_HINT;
  /** @type {Node | null} */
  let start = field;
  for (let level = 0; start && level < HINT_LEVELS; level++, start = start.parentNode) {
    for (let node = start[side], seen = 0; node; node = node[side]) {
      if (++seen > HINT_SIBLINGS || (isElement(node) && (matches(node, ends) || node.querySelector(ends)))) return undefined;
      const text = node.nodeType === Node.COMMENT_NODE ? "" : collapse(node.textContent?.slice(0, 5 * MAX_HINT_LENGTH));
      if (/[\p{L}\d]/u.test(text)) return { node, text };
    }
  }
  return undefined;
}

/** @param {HTMLInputElement} element @param {string} role */
function kindOfField(element, role) {
  const tag = element.localName;
  if (tag === "select") return tag;
  if (role === "combobox" && !element.list) return role;
  if (element.readOnly) return undefined;
  if (tag === "input") return BUTTON_TYPES.has(element.type) ? undefined : element.type;
  if (tag === "textarea") return tag;
  if (isEditor(element)) return "editor";
  return role === "checkbox" || role === "switch" ? "checkbox" : role === "radio" ? role : undefined;
}

/** @param {HTMLInputElement | HTMLSelectElement} field */
function choicesOf(field) {
  const options = "options" in field ? field.options : field.list?.options;
  if (!options?.length) return undefined;
  return Array.from(options, (option, index) => ({ option, index }))
    .filter(({ option }) => !matches(option, ":disabled, [hidden]"))
    .slice(0, MAX_CHOICES)
    .map(({ option, index }) => ({ index, label: collapse(option.label).slice(0, 100), value: option.value.slice(0, 500) }));
}
