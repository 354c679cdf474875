// Decides which elements are worth acting on, and on what evidence.

import { isControlRole } from "./aria.js";
import { matches } from "./dom.js";
import { EventKind } from "./events.js";
import { isMentioned } from "./listeners.js";
/** @import { Delegation, Listeners } from "./listeners.js" */

/**
 * Why an element is acted on, strongest first.
 * - `role`, `listener`, `style`: it is surely a control. See `isSure`.
 * - `gesture`: it takes something other than a click.
 * - `mention`, `near`, `far`: it is a plain element, which a delegated listener may serve: one that names it,
 *   one on an ancestor, or one on the whole page. See `isPlain`.
 * - `none`: only the strategy asks for it.
 * @typedef {"role" | "listener" | "style" | "gesture" | "mention" | "near" | "far" | "none"} Evidence
 */

/**
 * @typedef {object} ElementInfo What the pass over the page has learned of a visible element.
 * @property {HTMLElement} element
 * @property {CSSStyleDeclaration} style
 * @property {DOMRect} box
 * @property {string} role
 * @property {number} widget
 * @property {string} content The visible text inside it.
 * @property {Listeners[]} listeners Its own listeners.
 * @property {number} kinds Their `EventKind` bits together.
 * @property {Delegation} delegation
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

/** @typedef {{info: ElementInfo, evidence: Evidence}} FoundElement */

export const POINTER = EventKind.CLICK | EventKind.PRESS | EventKind.RELEASE;
/** What is worth trying on a plain element when something around it listens. */
const DELEGATED = POINTER | EventKind.DOUBLE | EventKind.CONTEXT | EventKind.TOUCH | EventKind.HOVER;
const MAX_PLAIN = 100;
const DELEGATION_MARKS = "[data-action], [data-toggle], [data-bs-toggle], [data-dismiss]";
export const LINKS_AND_BUTTONS = "a, button, input:is([type=button], [type=submit], [type=image])";
const GESTURES = ~(EventKind.INPUT | EventKind.SELECT);

/** @param {Evidence} evidence */
export function isSure(evidence) {
  return evidence === "role" || evidence === "listener" || evidence === "style";
}

/** @param {Evidence} evidence */
export function isPlain(evidence) {
  return evidence === "mention" || evidence === "near" || evidence === "far";
}

/**
 * @param {ElementInfo} info
 * @param {string} strategy
 * @returns {Evidence | undefined}
 */
export function evidenceFor(info, strategy) {
  const isWanted = strategy === "def" ? matches(info.element, LINKS_AND_BUTTONS) : strategy !== "default";
  const evidence = strongestEvidence(info) ?? (isWanted ? "none" : undefined);
  return evidence && !matches(info.element, ":disabled, [aria-disabled=true]") ? evidence : undefined;
}

/**
 * @param {ElementInfo} info
 * @returns {Evidence | undefined}
 */
function strongestEvidence(info) {
  const { element, role, kinds, delegation, holdsControls, insideControl } = info;
  const tag = element.localName;
  const startsPointer = info.startsCursor === "pointer";
  if (tag === "html") return "gesture";
  if (tag === "body") return undefined;
  const isWrapper = holdsControls && tag !== "select" && (role === "listbox" || role === "combobox");
  if (isControlRole(element, role) && !isWrapper) return "role";
  // A listener around other controls is usually there for their sake.
  // So is one that inspects `event.target`, even if it has no controls inside just now.
  const delegates = () => info.listeners.some((each) => /\btarget\??\.(dataset|closest|matches)\b/.test(each.source));
  const isContainer = holdsControls || (kinds & POINTER && element.firstElementChild && delegates());
  if (kinds & POINTER && (!isContainer || startsPointer)) return "listener";
  if (tag === "label" && replacesHiddenField(/** @type {HTMLLabelElement} */ (element))) return "style";
  const isCued = startsPointer || matches(element, DELEGATION_MARKS);
  if (isCued && !insideControl && tag !== "label" && !isWrapper) return "style";

  const delegated = insideControl ? 0 : (delegation.near | delegation.far) & DELEGATED;
  if (delegated && isMentioned(element, delegation)) return "mention";
  const takesGestures = kinds & GESTURES || info.revealsOnHover || element.getAttribute("draggable") === "true";
  const mayScroll = delegation.far & EventKind.SCROLL && info.style.overflowY !== "visible";
  if (takesGestures || (delegated && (tag === "canvas" || /grab|move|resize/.test(info.startsCursor)))) return "gesture";
  if (delegated && info.isLeaf && !holdsControls) return delegation.near & DELEGATED ? "near" : "far";
  return mayScroll || isDropTarget(info) || element.hasAttribute("aria-keyshortcuts") ? "gesture" : undefined;
}

/** @param {HTMLLabelElement} label */
function replacesHiddenField({ control }) {
  if (!control || !matches(control, ":is([type=checkbox], [type=radio], [type=file]):enabled")) return false;
  const { width, right } = control.getBoundingClientRect();
  const style = getComputedStyle(control);
  const isConcealed = style.visibility !== "visible" || style.pointerEvents === "none";
  return width <= 1 || right <= 0 || isConcealed || style.clip !== "auto";
}

/** @param {ElementInfo} info */
export function isDropTarget({ element, kinds, insideControl }) {
  if (element.localName === "html") return false;
  const waitsForRelease = (kinds & POINTER) === EventKind.RELEASE;
  const marks = insideControl ? "" : `${element.getAttribute("id")} ${element.getAttribute("class")}`;
  return Boolean(kinds & EventKind.DROP || waitsForRelease || /(?<!back|eye)drop(?!-?(down|up|let|shadow))|\b(trash|bin|target|zone)\b/i.test(marks));
}

/**
 * A page may have thousands of plain elements. This keeps one of each kind, then a second, and so on.
 * @param {FoundElement[]} plain
 */
export function choosePlain(plain) {
  if (plain.length <= MAX_PLAIN) return plain;
  /** @type {Map<string, number>} */
  const counts = new Map();
  const ranked = plain.map((candidate) => {
    const { element, style, content } = candidate.info;
    const marks = `${element.getAttributeNames()} ${element.getAttribute("class")} ${style.color} ${style.backgroundColor}`;
    /** @param {string} kind */
    const count = (kind) => counts.set(kind, (counts.get(kind) ?? 0) + 1).get(kind) ?? 0;
    const kind = `${candidate.evidence} ${element.localName} ${marks}`;
    // Among those of a kind, words that the others lack come first.
    const [position, positionByWords] = [count(kind), count(`${kind} ${content.slice(0, 40).replace(/\d+/g, "")}`)];
    const rank = positionByWords === 1 ? count(`worded ${kind}`) : position + 1;
    return { candidate, rank: candidate.evidence === "far" ? rank * 4 : rank };
  });
  ranked.sort((one, other) => one.rank - other.rank);
  return ranked.slice(0, MAX_PLAIN).map(({ candidate }) => candidate);
}
