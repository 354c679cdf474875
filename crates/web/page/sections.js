// Which part of the app an item of its navigation stands for.

/* exported sectionBehind */

const NAVIGATION = "nav, aside, [role=navigation]";
const LINK_TO_A_PAGE = "a[href]:not([href^='#'], [href^='javascript:']), a[href^='#/']";

/**
 * @param {HTMLElement} element
 * @returns {string | undefined} The other page that it leads to, or the first that it unfolds a link to.
 */
function sectionBehind(element) {
  if (!element.closest(NAVIGATION)) return undefined;
  const folded = element.nextElementSibling?.querySelector(LINK_TO_A_PAGE);
  if (folded && !folded.checkVisibility()) return `menu of ${pageOf(/** @type {HTMLAnchorElement} */ (folded))}`;
  if (!element.matches(LINK_TO_A_PAGE)) return undefined;
  const link = /** @type {HTMLAnchorElement} */ (element);
  return link.origin === location.origin && pageOf(link) !== pageOf(location) ? pageOf(link) : undefined;
}

/** @param {{pathname: string, hash?: string}} address A link in SVG has neither. */
function pageOf({ pathname, hash }) {
  return `${pathname}${hash?.startsWith("#/") ? hash : ""}`.slice(0, 500);
}
