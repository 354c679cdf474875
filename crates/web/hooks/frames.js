// Tracks whether the page may change in the next animation frame. Waiting for one would take most of a step's time,
// so it is skipped where it is not needed.

import { matches } from "./indicators.js";
import { beforeCalls } from "./intercept.js";

/** @returns {() => boolean} Whether a frame may change the page. Asking resets it. */
export function trackFrameNeeds() {
  let always = window !== window.top;
  let once = true;
  /** @type {{x: number, y: number} | undefined} */
  let pointer;

  /** @type {[unknown, string[]][]} */
  const lasting = [
    [window, ["ResizeObserver", "IntersectionObserver", "Worker"]],
    [Element.prototype, ["attachShadow"]],
  ];
  beforeCalls(lasting, () => (always = true));

  // These are answered in a frame, or from another thread at about the same pace.
  /** @type {[unknown, string[]][]} */
  const passing = [
    [window, ["requestAnimationFrame", "requestIdleCallback", "scrollTo", "scrollBy", "FileReader"]],
    [Element.prototype, ["scrollIntoView", "scrollTo", "scrollBy"]],
    [History.prototype, ["back", "forward", "go"]],
    [HTMLDialogElement.prototype, ["showModal", "close"]],
    [HTMLFormElement.prototype, ["submit"]],
    [IDBDatabase.prototype, ["transaction"]],
    [IDBFactory.prototype, ["open"]],
  ];
  beforeCalls(passing, () => (once = true));
  addEventListener("submit", () => (once = true), true);
  addEventListener("mousemove", ({ clientX, clientY }) => (pointer = { x: clientX, y: clientY }), true);

  /** Whether something else has moved under the pointer, which the browser notices in a frame. */
  function hoverIsStale() {
    const under = pointer && document.elementFromPoint(pointer.x, pointer.y);
    return Boolean(under && (!matches(under, ":hover") || under.querySelector(":hover")));
  }

  return () => {
    const needed = always || once || hoverIsStale();
    once = false;
    return needed;
  };
}
