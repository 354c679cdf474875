// Finds the elements whose hovering reveals others by CSS alone.

import { matches } from "./dom.js";

/** Not `opacity`, since what is only transparent is tried as it is. */
const REVEALING = `display visibility pointer-events height max-height width max-width left right top bottom
  transform translate scale clip clip-path grid-template-rows`.split(/\s+/);
/** A compound selector that ends in `:hover`, perhaps with more, and then a combinator. */
const HOVERED_COMPOUND = /((?::(?:where|is)\([^()]*\)|[^\s>+~(),])*):hover[^\s>+~,()]*[\s>+~]+[^\s,)]/;
const MAX_TARGETS_OF_A_RULE = 200;
/** A guess at the size from which searching a sheet on each page is worth avoiding. */
const RULES_OF_A_LARGE_SHEET = 500;

/** @typedef {{host: string, target: string}} Reveal */

/** @type {WeakMap<CSSStyleSheet, {rules: number, reveals: Reveal[]}>} */
const revealsOfSheet = new WeakMap();
/** The large sheets that earlier pages have searched, by their size and address. @type {Record<string, Reveal[]>} */
let knownSheets = {};
/** @type {[key: string, reveals: Reveal[]][]} */
const newSheets = [];

/** @param {Record<string, Reveal[]>} sheets What `takeNewSheets` has given so far, on any page. */
export function beginHoverHosts(sheets) {
  knownSheets = sheets;
}

export function takeNewSheets() {
  return newSheets.splice(0);
}

/**
 * @param {Document | ShadowRoot} root
 * @param {Set<Element>} hosts
 */
export function addHoverHosts(root, hosts) {
  for (const { host, target } of [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(revealsIn)) {
    try {
      for (const element of Array.from(root.querySelectorAll(target)).slice(0, MAX_TARGETS_OF_A_RULE)) {
        const found = hostOf(element, host);
        if (found) hosts.add(found);
      }
    } catch {
      // Cutting the selector up has left an invalid one.
    }
  }
}

/**
 * The nearest ancestor that matches, or the earlier sibling of one.
 * @param {Element} target
 * @param {string} selector
 */
function hostOf(target, selector) {
  for (let inner = target; inner.parentElement; inner = inner.parentElement) {
    const sibling = inner.previousElementSibling;
    if (matches(inner.parentElement, selector)) return inner.parentElement;
    if (matches(sibling, selector) && inner === target) return sibling;
  }
  return undefined;
}

/**
 * @param {CSSStyleSheet} sheet
 * @returns {Reveal[]}
 */
function revealsIn(sheet) {
  try {
    const rules = sheet.cssRules;
    if (revealsOfSheet.get(sheet)?.rules !== rules.length) {
      // A server may send another sheet under the same address, as after a change of theme.
      const load = /** @type {PerformanceResourceTiming | undefined} */ (performance.getEntriesByName(sheet.href ?? "")[0]);
      const key = `${rules.length} ${load?.decodedBodySize} ${sheet.href}`;
      const reveals = knownSheets[key] ?? revealsAmong(rules, "");
      revealsOfSheet.set(sheet, { rules: rules.length, reveals });
      if (!knownSheets[key] && sheet.href?.startsWith("http") && rules.length >= RULES_OF_A_LARGE_SHEET) newSheets.push([key, reveals]);
    }
    return revealsOfSheet.get(sheet)?.reveals ?? [];
  } catch {
    // The sheet belongs to another origin.
    return [];
  }
}

/**
 * @param {CSSRuleList} rules
 * @param {string} outer The selector of the rule that they are nested in.
 * @returns {Reveal[]}
 */
function revealsAmong(rules, outer) {
  return Array.from(rules).flatMap((/** @type {Partial<CSSStyleRule & CSSImportRule>} */ rule) => {
    if (rule.styleSheet) return revealsIn(rule.styleSheet);
    const selector = rule.selectorText?.replaceAll("&", `:is(${outer})`) ?? outer;
    const nested = rule.cssRules?.length ? revealsAmong(rule.cssRules, selector) : [];
    const reveals = selector.includes(":hover") && REVEALING.some((name) => rule.style?.getPropertyValue(name));
    return reveals ? [...revealsBy(selector), ...nested] : nested;
  });
}

/** @param {string} selectors */
function revealsBy(selectors) {
  const list = selectors.replaceAll(":not(:hover)", ":hover").split(/,(?![^(]*\))/);
  return list.flatMap((selector) => {
    const host = HOVERED_COMPOUND.exec(selector)?.[1];
    const target = selector.replaceAll(":hover", ":is(*)");
    return host === undefined || selector.includes("::") ? [] : { host: host || "*", target };
  });
}
