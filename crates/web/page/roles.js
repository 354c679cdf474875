// What an element is: its role, and whether it is a heading, a list or a field.

const CONTROL_ROLES = new Set(
  `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio
   searchbox slider spinbutton switch tab textbox treeitem`.split(/\s+/),
);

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
export function roleOf(element) {
  const explicit = element.getAttribute("role")?.trim().split(" ")[0];
  if (explicit && explicit !== "presentation" && explicit !== "none") return explicit;
  const tag = element.localName;
  if (tag === "a") return element.hasAttribute("href") ? "link" : "";
  if (tag === "input") return ROLE_OF_INPUT.get(/** @type {HTMLInputElement} */ (element).type) ?? "textbox";
  return ROLE_OF_TAG.get(tag) ?? (isEditor(element) ? "textbox" : "");
}

/** @param {HTMLElement} element @param {string} role */
export function isControlRole(element, role) {
  return CONTROL_ROLES.has(role) || element.matches("a[href], button, input, select, textarea");
}

/** @param {HTMLElement} element */
export function isEditor(element) {
  return element.hasAttribute("contenteditable") && element.isContentEditable;
}
