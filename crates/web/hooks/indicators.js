// Recognises busy indicators: spinners, skeletons, progress bars and text such as "Loading…". busy.js decides how long to wait for them.

import { firstWords } from "./background.js";
import { apply } from "./intercept.js";

/**
 * @typedef {object} BusyIndicator
 * @property {string} key The same when the page shows it again.
 * @property {Element} element
 * @property {boolean} isDeclared The page says so in words or by ARIA. The others are guessed from class names or animations.
 */

const DECLARED_BUSY = '[aria-busy="true"], progress:not([value]), [role="progressbar"]:not([aria-valuenow])';
/** Selects all that `BUSY_NAME` could match, and is much faster. */
const MAYBE_BUSY = `${DECLARED_BUSY}, [class*="spin" i], [class*="load" i], [class*="skeleton" i], [class*="shimmer" i],
  [class*="busy" i], [id*="spin" i], [id*="load" i], [id*="skeleton" i]`;
const BUSY_NAME = /(?<![a-z]|not?[-_]|lazy[-_])(spinner|spin|skeleton|shimmer|(pre)?loader|loading|busy)(?![a-z])/;
/** In these, any text that ends in an ellipsis is an indicator, whatever its language. */
const STATUS = '[role="status"], [role="alert"], [aria-live], output, button:disabled, [aria-disabled="true"]';
const TRAILS_OFF = /(…|\.\.\.)[\s\d%()/]*$/;
const BEGINS_WITH_ACTIVITY = /^\P{L}*(?!(some|no|any|every)thing)[a-z]{2,}ing\b/iu;
const SAYS_WAIT = new RegExp(
  "^\\P{L}*(loading|please wait|(one|just a) moment|wird geladen|lädt|laden|bitte warten|chargement|veuillez patienter|" +
    "cargando|carregando|aguarde|caricamento|ładowanie|wczytywanie|laddar|yükleniyor|memuat|đang tải|загрузка|завантаження|" +
    "جاري التحميل|جارٍ التحميل|लोड हो रहा है|読み込み中|加载中|正在加载|載入中|로딩 ?중|불러오는 중)(\\P{L}*$|.*(…|\\.\\.\\.))",
  "iu",
);
const SAYS_SAVING = /^(saving|sending|submitting)(…|\.\.\.)$/i;
/** What a keyframe may have without moving anything. The first four are in every keyframe. */
const KEY_OF_BLINKING = /^(offset|computedOffset|easing|composite|opacity|visibility|.*[cC]olor)$/;
const MAX_STATUS_LENGTH = 80;
const MIN_WORDS_OF_A_SENTENCE = 4;
/** A page with more text than this in one change has not just put up a notice. */
const MAX_TEXT_NODES = 3000;
const CONTROL = `a[href], button, input:not([type="hidden"]), select, textarea, summary, canvas, iframe, frame, [onclick],
  [tabindex], [contenteditable], [role="button"], [role="link"], [role="tab"], [role="menuitem"]`;

// Captured now, since the page may replace them, and a form's fields hide its methods.
const uncurried = (/** @type {Function} */ method) => (/** @type {unknown} */ self, /** @type {unknown[]} */ ...args) => apply(method, self, args);
export const matches = uncurried(Element.prototype.matches);
const [closest, attributeOf, checkVisibility, rectangleOf] = ["closest", "getAttribute", "checkVisibility", "getBoundingClientRect"]
  .map((name) => uncurried(Reflect.get(Element.prototype, name)));
const [selectInElement, selectInDocument, selectInFragment] = [Element, Document, DocumentFragment]
  .map((kind) => uncurried(kind.prototype.querySelectorAll));
// A frame's first page may take over the window of the empty one before it, so `document` is not kept.
export const animationsOf = uncurried(Document.prototype.getAnimations);
const createTreeWalker = uncurried(Document.prototype.createTreeWalker);

/** @param {Node} root @param {string} selector @returns {NodeListOf<Element>} */
function selectAll(root, selector) {
  const select = root === document ? selectInDocument : root instanceof Element ? selectInElement : selectInFragment;
  return select(root, selector);
}

/** @param {Element} element */
function isVisible(element) {
  return checkVisibility(element, { opacityProperty: true, visibilityProperty: true });
}

/** A guess counts only where the user would see it. @param {BusyIndicator} indicator @returns {boolean} */
export function isShown({ element, isDeclared }) {
  if (!isVisible(element)) return false;
  if (isDeclared) return true;
  const box = rectangleOf(element);
  return box.width > 1 && box.height > 1 && box.bottom > 0 && box.right > 0 && box.top < innerHeight && box.left < innerWidth;
}

/** @param {Element} element */
function namesOf(element) {
  return `${attributeOf(element, "id") ?? ""} ${attributeOf(element, "class") ?? ""}`;
}

/** @param {Element} element @param {string} what @param {boolean} isDeclared @returns {BusyIndicator} */
function indicatorAt(element, what, isDeclared) {
  return { key: `sign ${what} ${element.localName} ${firstWords(namesOf(element))}`, element, isDeclared };
}

/** @param {Text} text */
function isProgressText({ data, parentElement }) {
  if (data.length < 3 || data.length > 4 * MAX_STATUS_LENGTH || !parentElement) return false;
  const words = data.trim();
  if (words.length > MAX_STATUS_LENGTH) return false;
  if (SAYS_WAIT.test(words)) return true;
  return TRAILS_OFF.test(words) && (BEGINS_WITH_ACTIVITY.test(words) || closest(parentElement, STATUS) !== null);
}

/** A wrapper that is named for loading often stays, and holds the result or the error. @param {Element} element */
export function holdsASentence(element) {
  const text = element.textContent?.trim() ?? "";
  return text.split(/\s+/, MIN_WORDS_OF_A_SENTENCE).length === MIN_WORDS_OF_A_SENTENCE && !TRAILS_OFF.test(text.slice(-MAX_STATUS_LENGTH));
}

/** A field for a number is called a spinner too, and so are its two arrows. @param {Element} element */
function isStepper(element) {
  return hasControl(element) || /^\s*([\p{S}-])\s*(?!\1)[\p{S}-]\s*$/u.test(element.textContent ?? "");
}

/** @param {Node} node @returns {BusyIndicator | undefined} It may be hidden. */
export function indicatorOf(node) {
  if (node instanceof Text) {
    const parent = node.parentElement;
    // There it is a label, or what the user has typed.
    if (!parent || !isProgressText(node) || closest(parent, 'a[href], option, textarea, [contenteditable="true"]')) return undefined;
    return indicatorAt(parent, firstWords(node.data).split(" ")[0], true);
  }
  if (!(node instanceof Element) || !matches(node, MAYBE_BUSY)) return undefined;
  if (matches(node, DECLARED_BUSY)) return indicatorAt(node, "declared", true);
  // A utility class with a colon holds only under a condition.
  const names = namesOf(node).replace(/\S*:\S*/g, "").replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase();
  const word = BUSY_NAME.exec(names)?.[1];
  if (word?.startsWith("spin") && isStepper(node)) return undefined;
  return word ? indicatorAt(node, word, false) : undefined;
}

/**
 * A spinner with generated class names is known by its endless animation.
 * @param {Animation} animation
 * @returns {BusyIndicator | undefined}
 */
export function spinnerOf(animation) {
  const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
  if (!effect?.target || animation.playState !== "running" || effect.getComputedTiming().endTime !== Infinity) return undefined;
  return effect.target.textContent?.trim() || isCaret(effect) ? undefined : indicatorAt(effect.target, "animation", false);
}

/**
 * Playwright's selector for an indicator that a user would surely take for one: it is in view, and says so or moves.
 * A status such as "Recording…" and an animation without a name may be meant to stay.
 * @param {BusyIndicator} indicator
 * @returns {string | undefined}
 */
export function selectorIfEvident({ element, key }) {
  if (key.startsWith("sign animation ") || !isShown({ element, key, isDeclared: false })) return undefined;
  const text = element.textContent?.trim().replace(/\s+/g, " ") ?? "";
  if (text.length <= MAX_STATUS_LENGTH && (SAYS_WAIT.test(text) || SAYS_SAVING.test(text))) return JSON.stringify(text);
  if (matches(element, "progress")) return "progress:not([value])";
  const turns = (/** @type {Animation} */ each) => each.playState === "running" && each.effect?.getComputedTiming().endTime === Infinity;
  if (holdsASentence(element) || !element.getAnimations({ subtree: true }).some(turns)) return undefined;
  const name = namesOf(element).split(" ").find((each) => /^[\w-]+$/.test(each) && BUSY_NAME.test(each.toLowerCase()));
  if (name) return `${name === attributeOf(element, "id") ? "#" : "."}${name}`;
  return DECLARED_BUSY.split(", ").find((selector) => matches(element, selector));
}

/** An editor draws its own caret, which is upright and blinks where it stands. @param {KeyframeEffect} effect */
function isCaret(effect) {
  const { width, height } = rectangleOf(effect.target);
  return height > 1.5 * width && effect.getKeyframes().every((frame) => Object.keys(frame).every((key) => KEY_OF_BLINKING.test(key)));
}

/**
 * @param {Node} root It is checked too.
 * @param {(node: Node) => void} found Gets each node that may be an indicator.
 */
export function findIndicators(root, found) {
  found(root);
  if (!root.firstChild) return;
  selectAll(root, MAYBE_BUSY).forEach(found);
  const texts = createTreeWalker(document, root, NodeFilter.SHOW_TEXT);
  for (let count = 0; count < MAX_TEXT_NODES && texts.nextNode(); count++) {
    if (isProgressText(texts.currentNode)) found(texts.currentNode);
  }
}

/** @param {Node} root @returns {boolean} */
export function hasControl(root = document) {
  for (const control of selectAll(root, CONTROL)) if (isVisible(control)) return true;
  for (const { shadowRoot } of selectAll(root, "*")) if (shadowRoot && hasControl(shadowRoot)) return true;
  return false;
}

/** Whether a page that has no control shows nothing else either. */
export function isBlank() {
  return !document.body?.innerText?.trim() && selectAll(document, "img, svg, video, embed, object").length === 0;
}
