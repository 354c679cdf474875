// Decides which elements are worth acting on.

import { isControlRole } from "./aria.js";
import { Hears } from "./events.js";
import { isMentioned } from "./listeners.js";
/** @import { Delegation, Hearing } from "./listeners.js" */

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

export const POINTER = Hears.CLICK | Hears.PRESS | Hears.RELEASE;
/** What is worth trying on a plain element when something around it listens. */
const DELEGATED = POINTER | Hears.DOUBLE | Hears.CONTEXT | Hears.TOUCH | Hears.HOVER;
const MAX_PLAIN = 100;
const DELEGATION_MARKS = "[data-action], [data-toggle], [data-bs-toggle], [data-dismiss]";
export const LINKS_AND_BUTTONS = "a, button, input:is([type=button], [type=submit], [type=image])";
const GESTURES = ~(Hears.INPUT | Hears.SELECT);

/** @param {Evidence} evidence */
export function isSure(evidence) {
  return evidence === "role" || evidence === "listener" || evidence === "style";
}

/** @param {Evidence} evidence */
export function isPlain(evidence) {
  return evidence === "mention" || evidence === "near" || evidence === "far";
}

/**
 * @param {Sighting} seen
 * @param {string} strategy
 * @returns {Evidence | undefined}
 */
export function evidenceFor(seen, strategy) {
  const isWanted = strategy === "def" ? seen.element.matches(LINKS_AND_BUTTONS) : strategy !== "default";
  const evidence = strongestEvidence(seen) ?? (isWanted ? "none" : undefined);
  return evidence && !seen.element.matches(":disabled, [aria-disabled=true]") ? evidence : undefined;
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

/** @param {Sighting} seen */
export function isDropTarget({ element, kinds, insideControl }) {
  if (element.localName === "html") return false;
  const waitsForRelease = (kinds & POINTER) === Hears.RELEASE;
  const marks = insideControl ? "" : `${element.getAttribute("id")} ${element.getAttribute("class")}`;
  return Boolean(kinds & Hears.DROP || waitsForRelease || /(?<!back|eye)drop(?!-?(down|up|let|shadow))|\b(trash|bin|target|zone)\b/i.test(marks));
}

/**
 * A page may have thousands of plain elements. This keeps one of each kind, then a second, and so on.
 * @param {Candidate[]} plain
 */
export function choosePlain(plain) {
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
