// Decides which elements are controls, and describes them for the driver.

/* global joinPlaceholders, DELEGATED, Hears, POINTER, fieldOf, isControlRole, isDisabled, isDropTarget, isMentioned, isTextField,
   lookOf, nameOf, sectionBehind, shapeOf, usesOf */
/* exported evidenceFor, isPlain, isSure, choosePlain, describeControl, featuresOf */

/**
 * Why an element is acted on, strongest first. The first three make it a control. With `gesture`
 * it takes something other than a click. The next three are plain elements, for which a listener
 * around them may be meant: one that names them, one on an ancestor, or one on the whole page.
 * With `none`, only the strategy wants it.
 * @typedef {"role" | "listener" | "style" | "gesture" | "mention" | "near" | "far" | "none"} Evidence
 */

/**
 * @typedef {object} Sighting What the pass over the page has learned of a visible element.
 * @property {HTMLElement} element
 * @property {CSSStyleDeclaration} style
 * @property {DOMRect} box
 * @property {string} role
 * @property {number} widget
 * @property {string} content The visible text inside it.
 * @property {Hearing[]} hearings Its own listeners.
 * @property {number} kinds What those hear together.
 * @property {Delegation} around
 * @property {string} startsCursor Its cursor, if that is not its parent's.
 * @property {boolean} holdsControls
 * @property {boolean} insideControl
 * @property {boolean} isLeaf It has text of its own, or no children.
 * @property {boolean} revealsOnHover
 * @property {boolean} isExcluded
 * @property {boolean} isMasked
 * @property {string} [maskedContent] The content with its placeholders, if it has any.
 * @property {boolean} [isVirtual] It lies in a list that reuses its rows as it scrolls.
 */

/** @typedef {{seen: Sighting, evidence: Evidence}} Candidate */

const MAX_PLAIN = 100;
const DELEGATION_MARKS = "[data-action], [data-toggle], [data-bs-toggle], [data-dismiss]";
const LINKS_AND_BUTTONS = "a, button, input:is([type=button], [type=submit], [type=image])";
const CHOSEN = "[aria-pressed=true], [aria-checked=true], [pressed], [type=radio]:checked, .active, .selected, .pressed, .toggled";
const GESTURES = ~(Hears.INPUT | Hears.SELECT);

/** @param {Evidence} evidence */
function isSure(evidence) {
  return evidence === "role" || evidence === "listener" || evidence === "style";
}

/** @param {Evidence} evidence */
function isPlain(evidence) {
  return evidence === "mention" || evidence === "near" || evidence === "far";
}

/**
 * @param {Sighting} seen
 * @param {string} strategy
 * @returns {Evidence | undefined}
 */
function evidenceFor(seen, strategy) {
  const isWanted = strategy === "def" ? seen.element.matches(LINKS_AND_BUTTONS) : strategy !== "default";
  const evidence = strongestEvidence(seen) ?? (isWanted ? "none" : undefined);
  return evidence && !isDisabled(seen.element) ? evidence : undefined;
}

/**
 * @param {Sighting} seen
 * @returns {Evidence | undefined}
 */
function strongestEvidence(seen) {
  const { element, role, kinds, around, holdsControls, insideControl } = seen;
  const tag = element.localName;
  const startsPointer = seen.startsCursor === "pointer";
  if (tag === "html") return "gesture";
  if (tag === "body") return undefined;
  const isWrapper = holdsControls && tag !== "select" && (role === "listbox" || role === "combobox");
  if (isControlRole(element, role) && !isWrapper) return "role";
  // A listener around other controls is usually there for their sake.
  // So is one that asks which element was clicked, though none may be there just now.
  const delegates = () => seen.hearings.some((hearing) => /\btarget\??\.(dataset|closest|matches)\b/.test(hearing.source));
  const isContainer = holdsControls || (kinds & POINTER && element.firstElementChild && delegates());
  if (kinds & POINTER && (!isContainer || startsPointer)) return "listener";
  if (tag === "label" && standsInForItsField(/** @type {HTMLLabelElement} */ (element))) return "style";
  const isCued = startsPointer || element.matches(DELEGATION_MARKS);
  if (isCued && !insideControl && tag !== "label" && !isWrapper) return "style";

  const delegated = insideControl ? 0 : (around.near | around.far) & DELEGATED;
  if (delegated && isMentioned(element, around)) return "mention";
  const takesGestures = kinds & GESTURES || seen.revealsOnHover || element.getAttribute("draggable") === "true";
  const mayScroll = around.far & Hears.SCROLL && seen.style.overflowY !== "visible";
  if (takesGestures || (delegated && (tag === "canvas" || /grab|move|resize/.test(seen.startsCursor)))) return "gesture";
  if (delegated && seen.isLeaf && !holdsControls) return around.near & DELEGATED ? "near" : "far";
  return mayScroll || isDropTarget(seen) || element.hasAttribute("aria-keyshortcuts") ? "gesture" : undefined;
}

/** @param {HTMLLabelElement} label */
function standsInForItsField({ control }) {
  if (!control?.matches(":is([type=checkbox], [type=radio], [type=file]):enabled")) return false;
  const { width, right } = control.getBoundingClientRect();
  const style = getComputedStyle(control);
  const isConcealed = style.visibility !== "visible" || style.pointerEvents === "none";
  return width <= 1 || right <= 0 || isConcealed || style.clip !== "auto";
}

/**
 * A page may have thousands of plain elements. This keeps one of each kind, then a second, and so on.
 * @param {Candidate[]} plain
 */
function choosePlain(plain) {
  if (plain.length <= MAX_PLAIN) return plain;
  /** @type {Map<string, number>} */
  const counts = new Map();
  const ranked = plain.map((candidate) => {
    const { element, style, content } = candidate.seen;
    const marks = `${element.getAttributeNames()} ${element.getAttribute("class")} ${style.color} ${style.backgroundColor}`;
    /** @param {string} kind */
    const count = (kind) => counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind) ?? 0;
    const kind = `${candidate.evidence} ${element.localName} ${marks}`;
    // Among those of a kind, words that the others lack come first.
    const [place, placeByWords] = [count(kind), count(`${kind} ${content.slice(0, 40).replace(/\d+/g, "")}`)];
    const rank = placeByWords === 1 ? count(`worded ${kind}`) : place + 1;
    return { candidate, rank: candidate.evidence === "far" ? rank * 4 : rank };
  });
  ranked.sort((one, other) => one.rank - other.rank);
  return ranked.slice(0, MAX_PLAIN).map(({ candidate }) => candidate);
}

/**
 * @param {Candidate} candidate
 * @param {(form: Element) => number} numberOf
 * @param {string} strategy
 * @returns {Uses & Record<string, unknown>} With its features, it mirrors `Control` in reading.rs.
 */
function describeControl({ seen, evidence }, numberOf, strategy) {
  const { element, widget, kinds, role } = seen;
  /** @param {string} attribute */
  const read = (attribute) => element.getAttribute(attribute)?.slice(0, 200) || undefined;
  const tag = element.localName;
  const { href, type } = /** @type {HTMLAnchorElement} */ (element);
  const form = isSure(evidence) ? (/** @type {HTMLInputElement} */ (element).form ?? element.closest("form")) : null;
  const submits = form && (tag === "button" || tag === "input") && (type === "submit" || type === "image");
  const isNamedByContent = tag !== "html" && (isSure(evidence) || !seen.holdsControls);
  return {
    widget,
    evidence,
    name: nameOf(element, isNamedByContent ? seen.content : ""),
    maskedName: isNamedByContent && seen.maskedContent ? joinPlaceholders(nameOf(element, seen.maskedContent)) : undefined,
    hears: kinds || undefined,
    isLinkOrButton: (strategy === "def" && element.matches(LINKS_AND_BUTTONS)) || undefined,
    handlers: seen.hearings[0]?.print,
    tag,
    testId: read("data-testid") ?? read("data-test") ?? read("data-cy"),
    id: read("id"),
    classes: read("class"),
    href: tag === "a" && typeof href === "string" ? href.slice(0, 2000) || undefined : undefined,
    fieldName: read("name"),
    clues: seen.holdsControls || tag === "html" ? undefined : cluesIn(element),
    takesText: isTextField(element) || undefined,
    field: isSure(evidence) ? fieldOf(element, role) : undefined,
    form: form ? numberOf(form) : undefined,
    submitsTo: submits ? (read("formaction") ?? Element.prototype.getAttribute.call(form, "action") ?? "") : undefined,
    isDropTarget: isDropTarget(seen) || undefined,
    isChosen: (isSure(evidence) && element.matches(CHOSEN)) || undefined,
    section: evidence === "role" ? sectionBehind(element) : undefined,
    isVirtual: seen.isVirtual,
    isMasked: seen.isMasked || undefined,
    isExcluded: seen.isExcluded || undefined,
    ...usesOf(seen, evidence),
  };
}

/**
 * The shape is only for the model, which the default strategy asks where listeners leave a doubt.
 * @param {Sighting} seen
 * @param {Uses} uses
 * @param {string} strategy
 */
function featuresOf({ element, style, box }, { guesses }, strategy) {
  const needsModel = strategy === "default" ? guesses.length > 0 && element.localName !== "html" : strategy.startsWith("stylex");
  return { signature: lookOf(element, style), shape: needsModel ? shapeOf(element, box) : undefined };
}

/**
 * What may tell the purpose of a control without words: the names of its icons, and its inline handler.
 * @param {Element} element
 */
function cluesIn(element) {
  const icons = element.childElementCount > 0 ? Array.from(element.querySelectorAll("i, svg, use, img, span:empty")) : [];
  const names = icons.slice(0, 3).flatMap((icon) => ["class", "data-testid", "data-icon"].map((name) => icon.getAttribute(name)));
  return [element.getAttribute("onclick"), ...names].filter(Boolean).join(" ").slice(0, 300) || undefined;
}
