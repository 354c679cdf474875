// Chooses what to read of a page that is too large to read whole at every step.

/* global hearingOf */
/* exported thinOut */

const LARGEST_WHOLE_PAGE = 10_000;
const KEPT_OF_A_KIND = 30;
const MAX_DISTINCT_NAMES = 1_500;
const NAMED_TAGS = new Set(["a", "button", "summary", "label", "h1", "h2"]);

/**
 * Keeps the first few and the last of each kind of element, so that an odd one is read wherever it is.
 * @param {Document} page
 * @returns {Set<Element> | undefined} With their ancestors. Nothing if all is kept.
 */
function thinOut(page) {
  const all = page.querySelectorAll("*");
  if (all.length <= LARGEST_WHOLE_PAGE) return undefined;
  /** @type {Set<Element>} */
  const kept = new Set();
  /** @param {Element | null} element */
  const keep = (element) => {
    for (; element && !kept.has(element); element = element.parentElement) kept.add(element);
  };
  /** @type {Map<string, {count: number, last: Element}>} */
  const kinds = new Map();
  const names = new Set();
  for (let index = 0; index < all.length; index++) {
    const element = all[index];
    const { kinds: heard, print } = hearingOf(element);
    const marks = element.hasAttributes() ? `${element.getAttributeNames()} ${element.getAttribute("class")}` : "";
    const kind = `${element.localName} ${marks.replace(/\d+/g, "")} ${heard} ${print}`;
    const count = (kinds.get(kind)?.count ?? 0) + 1;
    kinds.set(kind, { count, last: element });
    const isNamed = (heard || NAMED_TAGS.has(element.localName)) && names.size < MAX_DISTINCT_NAMES;
    const name = isNamed ? kind + element.textContent?.slice(0, 60).replace(/\d+/g, "") : undefined;
    if (count <= KEPT_OF_A_KIND || (name && !names.has(name))) keep(element);
    if (name) names.add(name);
  }
  kinds.forEach(({ last }) => keep(last));
  return kept;
}
