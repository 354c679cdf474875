// Decides which elements are controls, and describes them for the driver.

/* global collapse, isControlRole, isDisabled, isTextField, lookOf */
/* exported noteListeners, evidenceFor, describeControl */

/**
 * Why an element counts as a control, strongest first.
 * @typedef {"role" | "listener" | "style"} Evidence
 */

/**
 * @typedef {object} Control Mirrors `Control` in reading.rs.
 * @property {number} widget
 * @property {Evidence} evidence
 * @property {number} listeners
 * @property {number} look
 * @property {string} tag
 * @property {string} [testId]
 * @property {string} [id]
 * @property {string} [classes]
 * @property {string} [href]
 * @property {string} [fieldName]
 * @property {string} [textType] Set for a field that takes text.
 * @property {{label: string, index: number}[]} [options] Set for a select.
 */

/** The bit that listeners.rs gives to the events of a click. */
const HEARS_CLICKS = 1;
const MOST_OPTIONS = 12;
const DELEGATION_MARKS = "[data-action], [data-toggle], [data-bs-toggle], [data-dismiss]";

/** @type {WeakMap<Node, number>} */
const listeners = new WeakMap();

/**
 * @param {number[]} bits The kinds of event that each node listens for.
 * @param {Node[]} nodes
 */
function noteListeners(bits, ...nodes) {
  nodes.forEach((node, index) => listeners.set(node, bits[index]));
}

/**
 * @param {HTMLElement} element
 * @param {object} facts
 * @param {string} facts.role
 * @param {boolean} facts.startsPointer The pointer cursor is its own, and not its parent's.
 * @param {boolean} facts.holdsControls
 * @param {boolean} facts.insideControl
 * @returns {Evidence | undefined}
 */
function evidenceFor(element, { role, startsPointer, holdsControls, insideControl }) {
  const isNative = element.localName === "select";
  const isWrapper = holdsControls && !isNative && (role === "listbox" || role === "combobox");
  /** @type {Evidence | undefined} */
  let evidence;
  if (isControlRole(element, role)) {
    evidence = isWrapper ? undefined : "role";
  } else if (element.localName === "html" || element.localName === "body") {
    return undefined;
  } else if ((listeners.get(element) ?? 0) & HEARS_CLICKS) {
    // A listener around other controls is usually there for their sake.
    evidence = !holdsControls || startsPointer ? "listener" : undefined;
  } else if (element.localName === "label") {
    evidence = standsInForItsField(/** @type {HTMLLabelElement} */ (element)) ? "style" : undefined;
  } else if (!insideControl && (startsPointer || element.matches(DELEGATION_MARKS))) {
    evidence = "style";
  }
  return evidence && !isDisabled(element) ? evidence : undefined;
}

/** @param {HTMLLabelElement} label */
function standsInForItsField({ control }) {
  if (!control?.matches("[type=checkbox]:enabled, [type=radio]:enabled")) return false;
  const { width, right } = control.getBoundingClientRect();
  const style = getComputedStyle(control);
  const isConcealed = style.visibility !== "visible" || style.pointerEvents === "none";
  return width <= 1 || right <= 0 || isConcealed || style.clip !== "auto";
}

/**
 * @param {HTMLElement} element
 * @param {CSSStyleDeclaration} style
 * @param {Evidence} evidence
 * @param {number} widget
 * @returns {Control}
 */
function describeControl(element, style, evidence, widget) {
  /** @param {string} attribute */
  const read = (attribute) => element.getAttribute(attribute)?.slice(0, 200) || undefined;
  const tag = element.localName;
  const { href, type } = /** @type {HTMLAnchorElement} */ (element);
  const textType = tag === "input" ? type : "multiline";
  return {
    widget,
    evidence,
    listeners: listeners.get(element) ?? 0,
    look: lookOf(element, style),
    tag,
    testId: read("data-testid") ?? read("data-test") ?? read("data-cy"),
    id: read("id"),
    classes: read("class"),
    href: tag === "a" && typeof href === "string" ? href.slice(0, 2000) || undefined : undefined,
    fieldName: read("name"),
    textType: isTextField(element) ? textType : undefined,
    options: tag === "select" ? otherOptions(/** @type {HTMLSelectElement} */ (element)) : undefined,
  };
}

/** @param {HTMLSelectElement} select */
function otherOptions(select) {
  return Array.from(select.options)
    .filter((option) => !option.matches(":disabled, [hidden]"))
    .slice(0, MOST_OPTIONS)
    .filter((option) => !option.selected)
    .map((option) => ({ label: collapse(option.label).slice(0, 100), index: option.index }));
}
