// What an element is: its role, and whether it is a heading, a list or a field.

/* exported roleOf, isControlRole, isList, isEditor, isTextField, isDisabled, heldValue */

const CONTROL_ROLES = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio
   searchbox slider spinbutton switch tab textbox treeitem`.split(/\s+/),
);
const LIST_ROLES = new Set("list rowgroup listbox tree grid table feed log".split(" "));
const TEXT_TYPES = new Set("text search email url tel password number".split(" "));
/** This many alike children make a list of any element. */
const MIN_ALIKE_ROWS = 3;

const ROLE_OF_TAG = new Map(
  Object.entries({
    button: "button", summary: "button", select: "combobox", textarea: "textbox",
    ul: "list", ol: "list", tbody: "rowgroup", li: "listitem", tr: "row",
    h1: "heading", h2: "heading", h3: "heading", h4: "heading", h5: "heading", h6: "heading",
  }),
);
const ROLE_OF_INPUT = new Map(
  Object.entries({
    button: "button", submit: "button", reset: "button", image: "button", file: "button",
    color: "button", checkbox: "checkbox", radio: "radio", range: "slider",
    number: "spinbutton", search: "searchbox",
  }),
);

/**
 * @param {HTMLElement} element
 * @returns {string} Empty if it has none that matters here.
 */
function roleOf(element) {
  const explicit = element.getAttribute("role")?.trim().split(" ")[0];
  if (explicit && explicit !== "presentation" && explicit !== "none") return explicit;
  const tag = element.localName;
  if (tag === "a") return element.hasAttribute("href") ? "link" : "";
  if (tag === "input") return ROLE_OF_INPUT.get(asInput(element).type) ?? "textbox";
  return ROLE_OF_TAG.get(tag) ?? (isEditor(element) ? "textbox" : "");
}

/** @param {HTMLElement} element @param {string} role */
function isControlRole(element, role) {
  return CONTROL_ROLES.has(role) || element.matches("a[href], button, input, select, textarea");
}

/** @param {HTMLElement} element @param {string} role */
function isList(element, role) {
  if (LIST_ROLES.has(role)) return true;
  if (element.childElementCount < MIN_ALIKE_ROWS || role === "button") return false;
  // A form's own properties are hidden by fields of the same name.
  const [first, ...others] = /** @type {HTMLCollection} */ (Reflect.get(Element.prototype, "children", element));
  return others.every((row) => row.localName === first.localName && row.className === first.className);
}

/** @param {HTMLElement} element */
function isTextField(element) {
  const tag = element.localName;
  const takesText = tag === "textarea" || (tag === "input" && TEXT_TYPES.has(asInput(element).type));
  return takesText ? !asInput(element).readOnly : isEditor(element);
}

/** @param {HTMLElement} element */
function isDisabled(element) {
  return element.matches(":disabled, [aria-disabled=true]");
}

/**
 * What a field holds, or whether a switch is on.
 * @param {HTMLElement} element
 */
function heldValue(element) {
  if (element.matches("input[type=checkbox], input[type=radio]")) {
    return asInput(element).checked ? "on" : "";
  }
  if (element.matches("input[type=password]")) return asInput(element).value && "password";
  if (element.matches("input, select, textarea")) return asInput(element).value.slice(0, 200);
  if (isEditor(element)) {
    // Selected text is a change of its own, for the buttons that act on it.
    const selection = element.ownerDocument.getSelection();
    return selection && !selection.isCollapsed && element.contains(selection.anchorNode) ? "selected" : "";
  }
  return element.matches("[aria-checked=true], [aria-pressed=true]") ? "on" : "";
}

/** @param {HTMLElement} element */
function isEditor(element) {
  return element.hasAttribute("contenteditable") && element.isContentEditable;
}

/** @param {HTMLElement} element */
function asInput(element) {
  return /** @type {HTMLInputElement} */ (element);
}
