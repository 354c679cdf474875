// Describes what a step has changed on the page, as assertions for an exported Playwright test.

import { collapse, matches } from "./dom.js";
import { LocatorFinder, fitsPattern, isReadable, isStable, setKnownText } from "./locate.js";
import { isVisible } from "./visibility.js";
/** @import { Call } from "./locate.js" */

/**
 * @typedef {{calls: Call[], matcher: string, argument?: string | number | string[]}} Claim
 * Mirrors `Claim` in export/actions.rs, which also has the effect that it is about.
 *
 * @typedef {object} Inventory
 * @property {string} url
 * @property {string} steady
 * @property {Record<string, number>} shown How many are visible, by the JSON of a locator.
 * @property {Record<string, string[]>} rows The first text of each row, by its role.
 */

// export/assertions.rs chooses among these.
const MAX_APPEARED = 10;
const MAX_FIGURES = 3;
const MAX_GONE = 2;
const MAX_ALTERED = 3;
const MAX_COUNTED = 3000;
const MAX_ORDERED = 4;
const ROW_ROLES = ["listitem", "row"];

/** What each field held at the last inventory. @type {WeakMap<Element, string[]>} */
const previousStates = new WeakMap();

/**
 * @param {Inventory | null} before
 * @param {{steady: string, varying: string[]}} knownText
 */
export function takeEffects(before, knownText) {
  setKnownText(knownText);
  const finders = documentsFrom(document).map((page) => new LocatorFinder(page));
  /** @type {Inventory} */
  const inventory = { url: location.href, steady: knownText.steady, shown: {}, rows: rowsIn(finders[0]) };
  finders.forEach((finder) => countShown(finder, inventory.shown));
  const earlier = before?.shown ?? {};
  /** @param {Inventory | null} known @param {(key: string) => boolean} differs @param {number} limit */
  const mostInformative = (known, differs, limit) => {
    const locators = Object.keys(known?.shown ?? {}).filter(differs).map((key) => /** @type {Call[]} */ (JSON.parse(key)));
    const steady = locators.filter((calls) => isStable(wordsOf(calls), known?.steady));
    const distinct = steady.sort((one, other) => rank(one) - rank(other)).filter((calls, index, all) => all.findIndex((each) => wordsOf(each) === wordsOf(calls)) === index);
    // The last is the likeliest to come late, and to be the step's own result.
    return distinct.length > limit ? [...distinct.slice(0, limit - 1), ...distinct.slice(-1)] : distinct;
  };
  /** @param {string} effect @param {Claim[]} claims */
  const about = (effect, claims) => claims.map((claim) => ({ ...claim, effect }));
  /** @param {Call[]} calls */
  const assertChange = (calls) => assertVisibility(calls, finders, earlier[JSON.stringify(calls)] ?? 0);
  // A price that a list and its item's page both show has not appeared, and may still be wrong on either.
  const isCarriedOver = (/** @type {string} */ key) =>
    before?.url !== inventory.url && inventory.shown[key] === earlier[key] && isFigure(JSON.parse(key));
  /** Asserting it could not fail. @param {string} key */
  const fitsWhatWasThere = (key) => {
    /** @type {Call} */
    const { match, name = "", text } = JSON.parse(key).at(-1);
    const fits = (/** @type {Call} */ call) => call.text === text && fitsPattern(name, call.name ?? "");
    return match === "pattern" && !earlier[key] && Object.keys(earlier).some((each) => fits(JSON.parse(each).at(-1)));
  };
  // On the first screen, a number by itself is most often a record's id.
  const isBareNumber = (/** @type {string} */ key) => !before && /^\d+$/.test(wordsOf(JSON.parse(key)));
  const hasAppeared = (/** @type {string} */ key) => inventory.shown[key] !== earlier[key] && !fitsWhatWasThere(key) && !isBareNumber(key);
  const claims = [
    ...about("appeared", mostInformative(inventory, hasAppeared, MAX_APPEARED).flatMap(assertChange)),
    ...about("figure", mostInformative(inventory, isCarriedOver, MAX_FIGURES).flatMap((calls) => assertVisibility(calls, finders, 0))),
    ...about("gone", mostInformative(before, (key) => !inventory.shown[key], MAX_GONE).flatMap(assertChange)),
    ...about("order", ROW_ROLES.flatMap((role) => assertOrder(role, before?.rows[role] ?? [], inventory.rows[role]))),
    ...about("field", finders.flatMap(assertFields)),
  ];
  return { inventory, claims };
}

/** @param {Document} page @returns {Document[]} */
function documentsFrom(page) {
  const frames = Array.from(page.querySelectorAll("iframe")).filter(isVisible);
  return [page, ...frames.flatMap((frame) => (frame.contentDocument ? documentsFrom(frame.contentDocument) : []))];
}

/** @param {Call[]} calls */
function wordsOf(calls) {
  const last = calls[calls.length - 1];
  return last.name ?? last.text ?? "";
}

/** @param {Call[]} calls */
function isFigure(calls) {
  return calls[calls.length - 1].method === "getByText" && /\p{N}/u.test(wordsOf(calls));
}

/** Headings say most, then figures, which an app works out, then other text, then controls. @param {Call[]} calls */
function rank(calls) {
  const { method, text } = calls[calls.length - 1];
  return isFigure(calls) ? 1 : method === "getByText" ? 2 : text === "heading" ? 0 : 3;
}

/** @param {LocatorFinder} finder @returns {Inventory["rows"]} */
function rowsIn(finder) {
  /** @param {HTMLElement} row */
  const firstText = (row) => {
    const texts = finder.page.createTreeWalker(row, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) if (collapse(texts.currentNode.nodeValue)) return collapse(texts.currentNode.nodeValue);
    return "";
  };
  const rows = (/** @type {string} */ role) => finder.all.slice(0, MAX_COUNTED).filter((each) => finder.role(each) === role);
  return Object.fromEntries(ROW_ROLES.map((role) => [role, rows(role).map(firstText)]));
}

/** Sorting shows nothing new. @param {string} role @param {string[]} were @param {string[]} are @returns {Claim[]} */
function assertOrder(role, were, are) {
  const sorted = (/** @type {string[]} */ rows) => [...rows].sort().join("\n");
  const moved = are.filter((text, index) => text !== were[index] && isReadable(text) && isStable(text));
  if (moved.length < 2 || sorted(were) !== sorted(are)) return [];
  // Both ends, since the rows between them keep their order when one is moved past them.
  const argument = moved.length > MAX_ORDERED ? [...moved.slice(0, MAX_ORDERED - 1), ...moved.slice(-1)] : moved;
  return [{ calls: [{ method: "getByRole", text: role }], matcher: "toContainText", argument }];
}

/** @param {LocatorFinder} finder @param {Inventory["shown"]} shown */
function countShown(finder, shown) {
  const frames = finder.frames();
  const hasWords = (/** @type {Node} */ node) => node.nodeType === Node.TEXT_NODE && collapse(node.nodeValue) !== "";
  for (const element of frames ? finder.all.filter(isVisible).slice(0, MAX_COUNTED) : []) {
    const isText = Array.from(element.childNodes).some(hasWords) && !matches(element, "textarea, svg *");
    const text = isText ? finder.text(element) : "";
    const call = finder.byName(element) ?? (isReadable(text) && /[\p{L}\p{N}]/u.test(text) && { method: "getByText", text, match: "exact" });
    const key = call && JSON.stringify([...(frames ?? []), call]);
    if (key) shown[key] = (shown[key] ?? 0) + 1;
  }
}

/** @param {Call[]} calls @param {LocatorFinder[]} finders @param {number} earlier @returns {Claim[]} */
function assertVisibility(calls, finders, earlier) {
  const finder = finders.find((each) => JSON.stringify(each.frames()) === JSON.stringify(calls.slice(0, -1)));
  if (!finder) return [];
  const found = finder.all.filter(finder.query(calls[calls.length - 1]).test);
  const count = found.filter(isVisible).length;
  const visible = [...calls, { method: "visible" }];
  if (count === earlier) return [];
  if (count > 0 && earlier === 0) return [{ calls: found.length > 1 ? [...visible, { method: "nth", index: 0 }] : calls, matcher: "toBeVisible" }];
  if (count === 0 && earlier === 1 && found.length <= 1) return [{ calls, matcher: "toBeHidden" }];
  return [{ calls: visible, matcher: "toHaveCount", argument: count }];
}

/** @param {LocatorFinder} finder @returns {Claim[]} */
function assertFields(finder) {
  const fields = finder.all.filter((each) => matches(each, "input, textarea, select, button, [role=checkbox], [role=switch]"));
  const altered = fields.flatMap((element) => {
    const [was, is] = [previousStates.get(element), stateOf(element)];
    previousStates.set(element, is);
    const [matcher, argument] = is;
    const isAssertable = argument === undefined || argument === "" || (isReadable(argument) && isStable(argument));
    return was && String(was) !== String(is) && isAssertable && isVisible(element) ? [{ element, matcher, argument }] : [];
  });
  return altered.slice(0, MAX_ALTERED).flatMap(({ element, ...assertion }) => {
    const calls = finder.locate(element);
    return calls ? [{ calls, ...assertion }] : [];
  });
}

/** @param {HTMLElement} element @returns {string[]} A matcher, and its argument if it takes one. */
function stateOf(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  if (matches(element, ":disabled")) return ["toBeDisabled"];
  if (matches(element, "[type=checkbox], [type=radio], [role=checkbox], [role=switch]")) {
    return [(field.checked ?? element.ariaChecked === "true") ? "toBeChecked" : "not.toBeChecked"];
  }
  return matches(element, "button, [type=submit], [type=button], [type=password], [type=file]") ? ["toBeEnabled"] : ["toHaveValue", field.value];
}
