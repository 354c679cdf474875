// Describes the chosen elements for the driver, and keeps them so that it can refer to them by index.

import { FOR_KEYS, nameOf } from "./aria.js";
import { closest, matches } from "./dom.js";
import { LINKS_AND_BUTTONS, isDropTarget, isSure } from "./evidence.js";
import { fieldOf, isTextField } from "./fields.js";
import { affordancesOf } from "./gestures.js";
import { markupOf, takeNewMarkups } from "./markup.js";
import { shapeOf, signatureOf, takeNewStyles } from "./signature.js";
import { joinPlaceholders } from "./text.js";
import { outsideModals } from "./visibility.js";
/** @import { FoundElement } from "./evidence.js" */
/** @import { Affordances } from "./gestures.js" */

const NAVIGATION = "nav, aside, [role=navigation]";
const LINK_TO_A_PAGE = "a[href]:not([href^='#'], [href^='javascript:']), a[href^='#/']";
const CLOSED_MENU = ":is([aria-haspopup]:not([aria-haspopup=false]), [aria-expanded=false]):not([aria-expanded=true], [role=combobox])";
const CHOSEN = "[aria-pressed=true], [aria-checked=true], [pressed], [type=radio]:checked, .active, .selected, .pressed, .toggled";

/** The elements of the latest snapshot's controls, in its order. @type {HTMLElement[]} */
let controlElements = [];
/** Those of them that take no click of their own. @type {Set<Element>} */
let plainElements = new Set();

/** The driver refers to a control by its index in the latest snapshot. @param {number} index */
export function controlAt(index) {
  return controlElements[index];
}

/** @param {(element: Element) => unknown} test */
export function indexOfControl(test) {
  return controlElements.findIndex(test);
}

/** Whether the latest snapshot has it as a control that takes a click of its own. @param {Element} element */
export function isSureControl(element) {
  return controlElements.includes(/** @type {HTMLElement} */ (element)) && !plainElements.has(element);
}

/**
 * @param {FoundElement[]} all
 * @param {HTMLElement[]} modals The open modal dialogs.
 * @param {string} strategy
 * @param {boolean} hasOwnModel The user has named one.
 */
export function listControls(all, modals, strategy, hasOwnModel) {
  const isBlocked = outsideModals(modals);
  const reachable = all.filter(({ info }) => !isBlocked(info.element));
  reachable.sort((one, other) => one.info.widget - other.info.widget);
  controlElements = reachable.map(({ info }) => info.element);
  plainElements = new Set(reachable.filter(({ evidence }) => !isSure(evidence)).map(({ info }) => info.element));
  /** @type {Element[]} */
  const forms = [];
  /** @param {Element} form */
  const numberOf = (form) => (forms.includes(form) ? forms.indexOf(form) : forms.push(form) - 1);
  const controls = reachable.map((found) => describeControl(found, numberOf, strategy));
  const started = performance.now();
  controls.forEach((control, index) => Object.assign(control, featuresOf(reachable[index], strategy, hasOwnModel)));
  return { controls, styles: takeNewStyles(), markups: takeNewMarkups(), featureMillis: performance.now() - started };
}

/**
 * @param {FoundElement} found
 * @param {(form: Element) => number} numberOf
 * @param {string} strategy
 * @returns {Affordances & Record<string, unknown>} With its features, it mirrors `Control` in snapshot/dom.rs.
 */
function describeControl({ info, evidence }, numberOf, strategy) {
  const { element, widget, kinds, role } = info;
  /** @param {string} attribute */
  const read = (attribute) => element.getAttribute(attribute)?.slice(0, 200) || undefined;
  const tag = element.localName;
  const { href, type } = /** @type {HTMLAnchorElement} */ (element);
  const form = isSure(evidence) ? (/** @type {HTMLInputElement} */ (element).form ?? closest(element, "form")) : null;
  const submits = form && (tag === "button" || tag === "input") && (type === "submit" || type === "image");
  const isNamedByContent = tag !== "html" && (isSure(evidence) || !info.holdsControls);
  return {
    widget,
    evidence,
    name: nameOf(element, FOR_KEYS, isNamedByContent ? info.content : ""),
    maskedName: isNamedByContent && info.maskedContent ? joinPlaceholders(nameOf(element, FOR_KEYS, info.maskedContent)) : undefined,
    listeners: kinds || undefined,
    isLinkOrButton: (strategy === "def" && matches(element, LINKS_AND_BUTTONS)) || undefined,
    handlers: info.listeners[0]?.hash,
    tag,
    testId: read("data-testid") ?? read("data-test") ?? read("data-cy"),
    id: read("id"),
    classes: read("class"),
    href: (tag === "a" || tag === "area") && typeof href === "string" ? href.slice(0, 2000) || undefined : undefined,
    fieldName: read("name"),
    clues: info.holdsControls || tag === "html" ? undefined : cluesIn(element),
    takesText: isTextField(element) || undefined,
    field: isSure(evidence) ? fieldOf(element, role) : undefined,
    form: form ? numberOf(form) : undefined,
    submitsTo: submits ? (read("formaction") ?? Element.prototype.getAttribute.call(form, "action") ?? "") : undefined,
    posts: (submits && (read("formmethod") ?? Element.prototype.getAttribute.call(form, "method"))?.toLowerCase() === "post") || undefined,
    opensMenu: (isSure(evidence) && matches(element, CLOSED_MENU)) || undefined,
    isDropTarget: isDropTarget(info) || undefined,
    isChosen: (isSure(evidence) && matches(element, CHOSEN)) || undefined,
    section: evidence === "role" ? sectionBehind(element) : undefined,
    isVirtual: info.isVirtual,
    isMasked: info.isMasked || undefined,
    isExcluded: info.isExcluded || undefined,
    ...affordancesOf(info, evidence),
  };
}

/**
 * The default strategy asks the markup model where only the page as a whole listens. Under a nearer listener it
 * gained nothing in `bench/run priors`. The trees need the shape: they serve the paper's strategies, and stand in where
 * a user's model was trained without markup.
 * @param {FoundElement} found
 * @param {string} strategy
 * @param {boolean} hasOwnModel
 */
function featuresOf({ info: { element, style, box }, evidence }, strategy, hasOwnModel) {
  const isInDoubt = strategy === "default" && evidence === "far";
  return {
    signature: signatureOf(element, style),
    markup: isInDoubt ? markupOf(element) : undefined,
    shape: strategy.startsWith("stylex") || (isInDoubt && hasOwnModel) ? shapeOf(element, box) : undefined,
  };
}

/**
 * Hints at the purpose of a control that has no text: the names of its icons, and its inline handler.
 * @param {Element} element
 */
function cluesIn(element) {
  const icons = element.childElementCount > 0 ? Array.from(element.querySelectorAll("i, svg, use, img, span:empty")) : [];
  const names = icons.slice(0, 3).flatMap((icon) => ["class", "data-testid", "data-icon"].map((name) => icon.getAttribute(name)));
  return [element.getAttribute("onclick"), ...names].filter(Boolean).join(" ").slice(0, 300) || undefined;
}

/**
 * Which part of the app an item of its navigation stands for.
 * @param {HTMLElement} element
 * @returns {string | undefined} The other page that it leads to, or the first that it unfolds a link to.
 */
function sectionBehind(element) {
  if (!closest(element, NAVIGATION)) return undefined;
  const folded = element.nextElementSibling?.querySelector(LINK_TO_A_PAGE);
  if (folded && !folded.checkVisibility()) return `menu of ${pageOf(/** @type {HTMLAnchorElement} */ (folded))}`;
  if (!matches(element, LINK_TO_A_PAGE)) return undefined;
  const link = /** @type {HTMLAnchorElement} */ (element);
  return link.origin === location.origin && pageOf(link) !== pageOf(location) ? pageOf(link) : undefined;
}

/** @param {{pathname: string, hash?: string}} address A link in SVG has neither. */
function pageOf({ pathname, hash }) {
  return `${pathname}${hash?.startsWith("#/") ? hash : ""}`.slice(0, 500);
}
