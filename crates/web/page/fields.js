// Describes fields for the driver, and readies them for its keys.

/* global collapse, controlElements, isEditor, isElement, isTextField, nameOf */
/* exported fieldOf, readyToType, readyToSelect, finishSelecting, setValue, readyToPress */

const MAX_CHOICES = 60;
const MAX_HINT_LENGTH = 200;
/** How many ancestors of a field, and how many nodes beside each, are searched for its hints. */
const [HINT_LEVELS, HINT_SIBLINGS] = [3, 4];
const ENDS_A_HINT = "input:not([type=hidden]), select, textarea, button, h1, h2, h3, h4, h5, h6, legend, script, style";
const BUTTON_TYPES = new Set(["button", "submit", "reset", "image", "hidden"]);

/**
 * @param {HTMLElement} control
 * @param {string} role
 * @returns {object | undefined} Mirrors `Field` in forms/field.rs.
 */
function fieldOf(control, role) {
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
    label: nameOf(element, ""),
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
    choices: choicesOf(element),
  };
}

/**
 * The text that explains a field, whether or not the markup ties it to the field.
 * @param {HTMLInputElement} field
 */
function hintsOf(field) {
  const root = /** @type {Document} */ (field.getRootNode());
  const described = field.getAttribute("aria-describedby")?.split(/\s+/).map((id) => root.getElementById(id)?.textContent) ?? [];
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
  return /** @type {Element} */ (node).nextElementSibling?.matches("input, select, textarea");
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
      if (++seen > HINT_SIBLINGS || (isElement(node) && (node.matches(ends) || node.querySelector(ends)))) return undefined;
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
    .filter(({ option }) => !option.matches(":disabled, [hidden]"))
    .slice(0, MAX_CHOICES)
    .map(({ option, index }) => ({ index, label: collapse(option.label).slice(0, 100), value: option.value.slice(0, 500) }));
}

/**
 * Selects what a field holds, so that typing replaces it.
 * @param {number} index
 * @returns {boolean} Whether it has the focus, or has passed it to another field.
 */
function readyToType(index) {
  const field = /** @type {HTMLInputElement} */ (controlElements[index]);
  field.focus();
  if (field.isContentEditable) field.ownerDocument.getSelection()?.selectAllChildren(field);
  else field.select?.();
  return field.ownerDocument.activeElement !== field.ownerDocument.body || field.isContentEditable;
}

/**
 * Puts the focus where keys reach the element's listener, and type no text by mistake.
 * @param {number} index
 * @param {boolean} isCharacter
 */
function readyToPress(index, isCharacter) {
  const element = controlElements[index];
  const page = element.ownerDocument;
  const focused = /** @type {HTMLElement | null} */ (page.activeElement);
  if (element.localName === "html") {
    page.defaultView?.focus();
    // Enter and Space would press whichever button was clicked last.
    if (isCharacter || focused?.matches("a, button, input, select, summary")) focused?.blur();
  } else if (!element.matches(":focus-within")) {
    element.focus();
    const inner = element.querySelector("[tabindex='0']") ?? element.querySelector("[tabindex], input, button, a[href]");
    if (!element.matches(":focus-within")) /** @type {HTMLElement | null} */ (inner)?.focus();
  }
}

/**
 * For fields such as dates and colours, whose keys differ with the system's language.
 * @param {number} index
 * @param {string} value
 */
function setValue(index, value) {
  const field = /** @type {HTMLInputElement} */ (controlElements[index]);
  field.focus();
  field.value = value;
  announceChange(field);
}

/** @param {Element} field */
function announceChange(field) {
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/**
 * A select's popup takes no synthetic input. So this silently moves to the option's neighbour,
 * from where one real arrow key makes one real change.
 * @param {number} index
 * @param {number} wanted
 * @returns {"ArrowDown" | "ArrowUp" | null}
 */
function readyToSelect(index, wanted) {
  const select = /** @type {HTMLSelectElement} */ (controlElements[index]);
  select.focus();
  if (select.options.length < 2) return null;
  select.selectedIndex = wanted > 0 ? wanted - 1 : 1;
  changed = false;
  select.addEventListener("input", () => (changed = true), { once: true, capture: true });
  return wanted > 0 ? "ArrowDown" : "ArrowUp";
}

/** Whether the arrow key changed the select that was readied last. */
let changed = false;

/**
 * Makes the choice by script where the key did not, as on macOS, where it opens the popup.
 * @param {number} index
 * @param {number} wanted
 */
function finishSelecting(index, wanted) {
  const select = /** @type {HTMLSelectElement | undefined} */ (controlElements[index]);
  if (select && !changed) {
    select.selectedIndex = wanted;
    announceChange(select);
  }
  changed = false;
}
