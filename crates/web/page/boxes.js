// Says where elements are on the screen, so that a report can mark them in a picture.

import { frameOffset } from "./aim.js";
import { controlAt } from "./controls.js";
import { boxOf, collapse, contains, drawnBy, matches } from "./dom.js";
import { isVisible } from "./visibility.js";

/** @typedef {{boxes: number[][], size?: number[]}} Boxes Only the top window knows the screen's size. */

/** @param {number | null} index @returns {Boxes} */
export function boxOfControl(index) {
  const element = index === null ? null : controlAt(index);
  return boxesOf(element?.isConnected && !matches(element, "html, body") ? [element] : []);
}

/**
 * A text that stands in several places is left unmarked, since the wrong one might be.
 * @param {string[]} texts
 * @returns {Boxes}
 */
export function boxesOfTexts(texts) {
  const all = Array.from(document.querySelectorAll("body *"), (element) => ({ element, words: wordsOf(element) }));
  /** @param {(words: string) => boolean} fits */
  const innermost = (fits) => {
    const found = all.filter(({ element, words }) => fits(words) && isVisible(element)).map(({ element }) => element);
    return found.filter((element, index) => !contains(element, found[index + 1] ?? null));
  };
  return boxesOf(
    texts.flatMap((text) => {
      const equal = innermost((words) => words === text);
      const found = equal.length > 0 ? equal : innermost((words) => words.includes(text));
      return found.length === 1 ? found : [];
    }),
  );
}

/** @param {Element} element */
function wordsOf(element) {
  return collapse(element.getAttribute("aria-label") ?? element.getAttribute("placeholder") ?? element.textContent ?? "");
}

/** Scrolls to the first, unless its middle is in view. @param {Element[]} elements @returns {Boxes} */
function boxesOf(elements) {
  /** @param {Element} element */
  const place = (element) => {
    const [{ x, y, width, height }, offset] = [boxOf(element), frameOffset(element)];
    return [x + offset.x, y + offset.y, width, height];
  };
  if (elements.length > 0) {
    const [x, y, width, height] = place(elements[0]);
    const [across, down] = [x + Math.min(width, innerWidth) / 2, y + Math.min(height, innerHeight) / 2];
    const isInView = across >= 0 && across <= innerWidth && down >= 0 && down <= innerHeight;
    if (!isInView) drawnBy(elements[0]).scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  }
  return { boxes: elements.map(place), ...(window === window.top && { size: [innerWidth, innerHeight] }) };
}
