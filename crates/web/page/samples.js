// The features and labels of a page's elements, for `model collect`.
// It is bundled afresh for each call, so that it shares no remembered look with the reader.

/* global beginLooking, hashOf, labelledElements, lookOf, shapeOf, takeNewStyles */

/** What each element was last sampled as. It lasts as long as the page. @type {WeakMap<Element, string>} */
const sampled = (/** @type {any} */ (globalThis).__statewalkSampled ??= new WeakMap());

/**
 * An element that has only moved is not sampled again.
 * @param {string[]} properties The CSS properties that make a look.
 * @param {number} most From a page with more new elements, about this many are drawn.
 * @returns {string} Mirrors `Batch` in collect/samples.rs.
 */
function takeSamples(properties, most) {
  beginLooking(properties);
  const fresh = labelledElements(document).filter(({ element, style, events }) => {
    const sign = `${element.getAttribute("class")} ${style.cursor} ${events}`;
    if (sampled.get(element) === sign || isSingledOut(element)) return false;
    sampled.set(element, sign);
    return true;
  });
  const drawn = fresh.filter((_, index) => hashOf(`${index} `) % fresh.length < most);
  const rows = drawn.map(({ element, style, box, events, isDefault }) => [lookOf(element, style), shapeOf(element, box), events, isDefault]);
  return JSON.stringify({ rows, styles: takeNewStyles() });
}

/**
 * The explorer goes to elements that listen, so a hover style or a focus ring would give their labels away.
 * @param {Element} element
 */
function isSingledOut(element) {
  return element.matches(":is(:hover, :focus):not(html, body)");
}

Object.assign(globalThis, { __statewalkSampler: takeSamples });
