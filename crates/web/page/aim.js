// Finds a point at which a real click would land on a control, and readies fields for keys.

/* global collapse, controlElements, isWithin, renderedParent */
/* exported aim, readyToType, readyToSelect, finishSelecting */

/** @typedef {{x: number, y: number, scrolled?: boolean}} Point */

/** Where to try within a box, as fractions of its size. */
const SPOTS = [[0.5, 0.5], [0.15, 0.5], [0.85, 0.5], [0.5, 0.15], [0.5, 0.85], [0.03, 0.03]];

/**
 * @param {number} index
 * @returns {Point | {refusal: string} | null} Null if the page has replaced the element.
 */
function aim(index) {
  const element = controlElements[index];
  if (!element?.isConnected || !element.ownerDocument.defaultView) return null;
  keepInThisTab(element);
  const asItIs = findSpot(element);
  if (!("refusal" in asItIs)) return asItIs;
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return { ...findSpot(element), scrolled: true };
}

/**
 * There is one tab to explore in, so a link or form that would open another loads here.
 * @param {HTMLElement} element
 */
function keepInThisTab(element) {
  const opener = element.closest("a[href]") ?? /** @type {HTMLButtonElement} */ (element).form;
  if (!opener?.getAttribute) return;
  const base = element.ownerDocument.querySelector("head > base[target]");
  const target = opener.getAttribute("target") ?? base?.getAttribute("target");
  if (!target || ["_self", "_parent", "_top"].includes(target)) return;
  if (!hasFrameNamed(document, target)) opener.setAttribute("target", "_top");
}

/**
 * @param {Document | null} page
 * @param {string} name
 * @returns {boolean}
 */
function hasFrameNamed(page, name) {
  const frames = /** @type {Iterable<HTMLIFrameElement>} */ (page?.querySelectorAll("iframe, frame") ?? []);
  return Array.from(frames).some((frame) => frame.name === name || hasFrameNamed(frame.contentDocument, name));
}

/**
 * @param {HTMLElement} element
 * @returns {Point | {refusal: string}}
 */
function findSpot(element) {
  const offset = frameOffset(element);
  let refusal = "it cannot be scrolled into view";
  /** @type {Point | undefined} */
  let onInnerControl;
  for (const box of Array.from(element.getClientRects()).slice(0, 3)) {
    for (const [across, down] of SPOTS) {
      const x = Math.floor(offset.x + box.left + box.width * across);
      const y = Math.floor(offset.y + box.top + box.height * down);
      const hit = elementAt(x, y);
      if (!hit) continue;
      if (!isWithin(hit, element) && hit.closest("label")?.control !== element) {
        refusal = `it is covered by ${describeCover(hit)}`;
      } else if (belongsToInnerControl(hit, element)) {
        onInnerControl ??= { x, y };
      } else {
        return { x, y };
      }
    }
  }
  return onInnerControl ?? { refusal };
}

/** @param {Element} hit @param {Element} element */
function belongsToInnerControl(hit, element) {
  for (let inner = /** @type {Element | null} */ (hit); inner && inner !== element; inner = renderedParent(inner)) {
    if (controlElements.includes(/** @type {HTMLElement} */ (inner))) return true;
  }
  return false;
}

/** @param {Element} cover */
function describeCover(cover) {
  const mark = cover.id ? `#${cover.id}` : cover.classList[0] ? `.${cover.classList[0]}` : "";
  return collapse(cover.localName + mark).slice(0, 60);
}

/**
 * Where the element's frame begins in the top viewport.
 * @param {Element} element
 * @returns {Point}
 */
function frameOffset(element) {
  const frame = element.ownerDocument.defaultView?.frameElement;
  return frame ? contentOrigin(frame) : { x: 0, y: 0 };
}

/** @param {Element} frame @returns {Point} */
function contentOrigin(frame) {
  const [outer, box, style] = [frameOffset(frame), frame.getBoundingClientRect(), getComputedStyle(frame)];
  return {
    x: outer.x + box.left + frame.clientLeft + parseFloat(style.paddingLeft),
    y: outer.y + box.top + frame.clientTop + parseFloat(style.paddingTop),
  };
}

/**
 * The innermost element at a point of the top viewport.
 * @param {number} x
 * @param {number} y
 */
function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  while (hit) {
    const framed = /** @type {HTMLIFrameElement} */ (hit).contentDocument;
    const origin = framed ? contentOrigin(hit) : frameOffset(hit);
    const inner = (framed ?? hit.shadowRoot)?.elementFromPoint(x - origin.x, y - origin.y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}

/**
 * Selects what a clicked field holds, so that typing replaces it.
 * @param {number} index
 */
function readyToType(index) {
  const field = /** @type {HTMLInputElement} */ (controlElements[index]);
  if (field.isContentEditable) field.ownerDocument.getSelection()?.selectAllChildren(field);
  else field.select();
}

/**
 * A select's popup takes no synthetic input. So this silently moves to the option's neighbour,
 * from where one real arrow key makes one real change.
 * @param {number} index
 * @param {number} wanted
 * @returns {"ArrowDown" | "ArrowUp" | null}
 */
function readyToSelect(index, wanted) {
  const select = /** @type {HTMLSelectElement} */ (controlElements[index]);
  select.focus();
  if (select.options.length < 2) return null;
  select.selectedIndex = wanted > 0 ? wanted - 1 : 1;
  changed = false;
  select.addEventListener("input", () => (changed = true), { once: true, capture: true });
  return wanted > 0 ? "ArrowDown" : "ArrowUp";
}

/** Whether the arrow key changed the select that was readied last. */
let changed = false;

/**
 * Makes the choice by script where the key did not, as on macOS, where it opens the popup.
 * @param {number} index
 * @param {number} wanted
 */
function finishSelecting(index, wanted) {
  const select = /** @type {HTMLSelectElement | undefined} */ (controlElements[index]);
  if (select && !changed) {
    select.selectedIndex = wanted;
    for (const type of ["input", "change"]) select.dispatchEvent(new Event(type, { bubbles: true }));
  }
  changed = false;
}
