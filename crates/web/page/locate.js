// Finds a Playwright locator that a person might write for an element, and that matches only it.

import { findSpot, frameOffset } from "./aim.js";
import { CONTROL_ROLES, FIELD, FOR_LOCATORS, ariaLabels, elementText, isExposed, nameOf, roleOf } from "./aria.js";
import { controlAt } from "./controls.js";
import { childElements, closest, collapse, contains, drawnBy, matches } from "./dom.js";
/** @import { AimOptions } from "./aim.js" */

/**
 * One call of a locator's chain. Mirrors `Call` in actions/recording.rs.
 * @typedef {{method: string, text?: string, name?: string, match?: "exact" | "part" | "pattern", index?: number}} Call
 * @typedef {{call: Call, test: (element: HTMLElement) => boolean}} Query
 */

const MAX_TEXT_LENGTH = 80;
const GLYPHS = /[\p{Co}\p{Cc}\p{Cs}]/u;
const LOCATING_ROLES = new Set([...CONTROL_ROLES, "heading"]);

/** The screen's lines that are the same on each visit, and the names that are not, with wildcards. */
let knownText = { steady: "", varying: /** @type {string[]} */ ([]) };

/** @param {typeof knownText} given */
export function setKnownText(given) {
  knownText = given;
}

/** @param {string} text @param {string} lines */
export function isStable(text, lines = knownText.steady) {
  return lines.includes(text) || lines.includes(JSON.stringify(text).slice(1, -1));
}

/** @param {string} text */
export function isReadable(text) {
  return text !== "" && text.length <= MAX_TEXT_LENGTH && !GLYPHS.test(text);
}

/** @param {string} pattern @param {string} text */
export function fitsPattern(pattern, text) {
  const parts = pattern.split("<*>").map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(text);
}

/** @param {string} text */
function patternFor(text) {
  return isStable(text) ? undefined : knownText.varying.find((pattern) => fitsPattern(pattern, text));
}

/** @template T @param {(element: HTMLElement) => T} compute @returns {(element: HTMLElement) => T} */
function memoized(compute) {
  const known = new Map();
  return (element) => (known.has(element) ? known : known.set(element, compute(element))).get(element);
}

/** @param {Document | ShadowRoot} root @returns {HTMLElement[]} Those of open shadow roots too. */
function elementsIn(root) {
  const own = /** @type {HTMLElement[]} */ (Array.from(root.querySelectorAll("*")));
  return own.flatMap((element) => (element.shadowRoot ? [element, ...elementsIn(element.shadowRoot)] : element));
}

/** @param {string} word */
function looksHandWritten(word) {
  return /^[a-z][a-z_-]*\d?$/i.test(word) && !/active|focus|hover|open|select|highlight|^(css|sc|ng)-/i.test(word);
}

/** Evaluates locators as Playwright would. It caches, so it is valid for one document at one moment. */
export class LocatorFinder {
  name = memoized((element) => nameOf(element, FOR_LOCATORS));
  text = memoized((element) => collapse(elementText(element)));
  role = memoized((element) => {
    const role = roleOf(element, FOR_LOCATORS);
    return role && isExposed(element) ? role : "";
  });

  /** @param {Document} page */
  constructor(page) {
    this.page = page;
    this.all = elementsIn(page);
  }

  /** @param {Call} call @returns {Query} */
  query(call) {
    const { method, text = "", name, match } = call;
    /** @param {string} own */
    const fitsName = (own, wanted = name ?? text) =>
      match === "pattern" ? fitsPattern(wanted, own) : match === "part" ? own.toLowerCase().includes(wanted.toLowerCase()) : own === wanted;
    /** @type {Record<string, Query["test"]>} */
    const tests = {
      getByTestId: (each) => each.getAttribute("data-testid") === text,
      getByRole: (each) => this.role(each) === text && (name === undefined || fitsName(this.name(each))),
      getByLabel: (each) => ariaLabels(each).includes(text),
      getByPlaceholder: (each) => each.getAttribute("placeholder") === text,
      getByTitle: (each) => each.getAttribute("title") === text,
      getByText: (each) => this.text(each) === text && !this.#hasChildWithText(each, text),
      locator: (each) => matches(each, text),
    };
    return { call, test: tests[method] };
  }

  /** @param {HTMLElement} element @param {string} text */
  #hasChildWithText(element, text) {
    const children = [...childElements(element), ...(element.shadowRoot?.children ?? [])];
    return children.some((child) => this.text(/** @type {HTMLElement} */ (child)) === text);
  }

  /** By role and name, leaving out icons and what varies. @param {HTMLElement} element @returns {Call | undefined} */
  byName(element) {
    const role = this.role(element);
    // Versions and browsers differ on the role and name of these.
    if (!LOCATING_ROLES.has(role) || matches(element, "input:is([type=file], [type=password], [type=color], [type*=date], [type=time])")) return undefined;
    const name = this.name(element);
    const [call, pattern] = [{ method: "getByRole", text: role }, patternFor(name)];
    if (pattern) return { ...call, name: pattern, match: "pattern" };
    if (isReadable(name)) return { ...call, name, match: "exact" };
    const words = name.split(GLYPHS).map(collapse).find((part) => /\p{L}/u.test(part));
    const part = words?.split(" ", 6).join(" ");
    return part && isReadable(part) && !patternFor(words ?? "") ? { ...call, name: part, match: "part" } : undefined;
  }

  /** @param {HTMLElement} element @returns {Query[]} Those by test id, name or text, best first. */
  #textQueries(element) {
    const isField = matches(element, FIELD);
    /** @param {string} method @param {string | null | undefined} text @returns {Call[]} */
    const by = (method, text) => (text && isReadable(text) && !patternFor(text) ? [{ method, text, match: "exact" }] : []);
    const testId = element.getAttribute("data-testid");
    const calls = [
      testId && !/\d{3}/.test(testId) ? [{ method: "getByTestId", text: testId }] : [],
      this.byName(element) ?? [],
      by("getByLabel", ariaLabels(element)[0]),
      by("getByPlaceholder", element.getAttribute("placeholder")),
      by("getByTitle", element.getAttribute("title")),
      by("getByText", isField ? "" : this.text(element)),
    ];
    return calls.flat().map((call) => this.query(call)).filter((query) => query.test(element));
  }

  /** @param {HTMLElement} element @returns {Query[]} */
  #markupQueries(element) {
    const [tag, name] = [CSS.escape(element.localName), element.getAttribute("name")];
    const selectors = [
      looksHandWritten(element.getAttribute("id") ?? "") ? [`#${element.getAttribute("id")}`] : [],
      name && looksHandWritten(name) ? [`${tag}[name=${name}]`] : [],
      Array.from(element.classList).filter(looksHandWritten).map((each) => `${tag}.${each}`),
      tag,
    ];
    return selectors.flat().map((text) => this.query({ method: "locator", text }));
  }

  /** An ancestor that makes the query unique: a row with its own text, or an element with an id. @param {HTMLElement} element @param {Query} query */
  #scopeFor(element, query) {
    for (let around = element.parentElement; around; around = around.parentElement) {
      const scope = around;
      if (this.all.some((each) => each !== element && contains(scope, each) && query.test(each))) break;
      const [role, text] = [this.role(scope), this.text(scope)];
      const hasText = (/** @type {HTMLElement} */ each) => this.role(each) === role && this.text(each).toLowerCase().includes(text.toLowerCase());
      if (["listitem", "row"].includes(role) && isReadable(text) && isStable(text) && this.all.filter(hasText).length === 1) {
        return [{ method: "getByRole", text: role }, { method: "filter", text }];
      }
      const id = scope.getAttribute("id") ?? "";
      if (looksHandWritten(id) && this.page.querySelectorAll(`#${id}`).length === 1) return [{ method: "locator", text: `#${id}` }];
    }
    return undefined;
  }

  /** @param {HTMLElement} element @returns {Call[] | undefined} None inside a closed shadow root. */
  locate(element) {
    const frames = this.frames();
    if (!frames || !this.all.includes(element)) return undefined;
    const [byText, markup] = [this.#textQueries(element), this.#markupQueries(element)];
    const counted = (/** @type {Query[]} */ queries) => queries.map((query) => ({ query, found: this.all.filter(query.test) }));
    const role = this.role(element);
    const bare = LOCATING_ROLES.has(role) && !matches(element, "a, button") ? [this.query({ method: "getByRole", text: role })] : [];
    const queries = byText.length > 0 ? counted(byText) : counted([...markup.slice(0, -1), ...bare, ...markup.slice(-1)]);
    const unique = queries.find(({ found }) => found.length === 1);
    if (unique) return [...frames, unique.query.call];
    const { query, found } = byText.length > 0 ? queries[0] : queries.reduce((best, each) => (each.found.length < best.found.length ? each : best));
    const scope = this.#scopeFor(element, query);
    return [...frames, ...(scope ? [...scope, query.call] : [query.call, { method: "nth", index: found.indexOf(element) }])];
  }

  /** The calls that lead into this document. @returns {Call[] | undefined} */
  frames() {
    const view = this.page.defaultView;
    if (!view || view === view.top) return [];
    const frame = /** @type {HTMLElement | null} */ (view.frameElement);
    const owner = frame ? new LocatorFinder(frame.ownerDocument).locate(frame) : [{ method: "locator", text: `iframe[src*="${view.location.host}"]` }];
    return owner && [...owner, { method: "contentFrame" }];
  }
}

/**
 * @param {number} index
 * @param {AimOptions} options
 * @returns {object | null} Mirrors `TargetElement` in actions/recording.rs.
 */
export function locateControl(index, options) {
  const element = controlAt(index);
  if (!element?.isConnected) return { calls: [] };
  const drawn = /** @type {HTMLElement} */ (drawnBy(element));
  const calls = new LocatorFinder(element.ownerDocument).locate(drawn);
  const [spot, offset, box] = [findSpot(element, options), frameOffset(element), drawn.getBoundingClientRect()];
  if (!calls || "refusal" in spot) return calls ? { calls } : null;
  const [x, y] = [spot.x - offset.x - box.left, spot.y - offset.y - box.top];
  const isCentred = Math.abs(x - box.width / 2) < 2 && Math.abs(y - box.height / 2) < 2;
  const position = isCentred ? undefined : { x: Math.round(x - element.clientLeft), y: Math.round(y - element.clientTop) };
  // Playwright would wait for ever for these to become usable, or to stand still.
  const isForced = drawn !== element || closest(element, "[aria-disabled=true], :disabled") !== null || element.getAnimations().some((each) => each.effect?.getTiming().iterations === Infinity);
  return { calls, position, isForced };
}

/** Where keys would go, in the control's document. No calls if nothing has the focus. @param {number} index */
export function locateFocus(index) {
  const page = controlAt(index).ownerDocument;
  let focused = page.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  if (!focused || focused === page.body) return { calls: [] };
  const calls = new LocatorFinder(page).locate(/** @type {HTMLElement} */ (focused));
  return calls ? { calls } : null;
}
