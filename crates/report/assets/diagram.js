// Zooms a class's diagram, and tells of the state that is pointed at or selected in it.

import { isBeneath } from "./dom.js";
import { ZOOM_STEP } from "./gestures.js";

/** Its 12 px type cannot be read any smaller, so a wide diagram starts with a part in view. */
const READABLE_SCALE = 0.75;
const MAX_SCALE = 3;

export function startDiagrams() {
  for (const diagram of document.querySelectorAll(".diagram")) {
    const [view, svg, details] = [".drawing", "svg", ".details"].map((part) => diagram.querySelector(part));
    if (!(view instanceof HTMLElement && svg instanceof SVGSVGElement && details)) continue;
    startZooming(diagram, view, svg);
    startSelecting(view, details);
  }
}

/**
 * @param {HTMLElement} view
 * @param {Element} details
 */
function startSelecting(view, details) {
  const spots = [...view.querySelectorAll(".spot")];
  const panels = [...details.children];
  let selected = Math.max(spots.findIndex((spot) => spot.matches(".failure")), 0);
  /** @param {number} shown */
  const show = (shown) => panels.forEach((panel, index) => panel.toggleAttribute("hidden", index !== shown));
  show(selected);
  spots.forEach((spot, index) => {
    spot.addEventListener("pointerenter", () => show(index));
    spot.addEventListener("pointerleave", () => show(selected));
    spot.addEventListener("focus", () => show((selected = index)));
    spot.addEventListener("click", () => {
      show((selected = index));
      if (isBeneath(details, view)) details.scrollIntoView({ block: "nearest" });
    });
  });
}

/**
 * @param {Element} diagram
 * @param {HTMLElement} view
 * @param {SVGSVGElement} svg
 */
function startZooming(diagram, view, svg) {
  const { width, height } = svg.viewBox.baseVal;
  let scale = 1;
  const fitting = () => Math.min(view.clientWidth / width, parseFloat(getComputedStyle(view).maxHeight) / (height + 2), 1);
  /**
   * Keeps the point that is at these pixels of the view where it is.
   * @param {number} wanted
   */
  const zoomTo = (wanted, x = view.clientWidth / 2, y = view.clientHeight / 2) => {
    const [before, left, top] = [scale, view.scrollLeft + x, view.scrollTop + y];
    scale = Math.min(Math.max(wanted, fitting()), MAX_SCALE);
    svg.style.width = `${Math.floor(width * scale)}px`;
    view.scrollTo((left * scale) / before - x, (top * scale) / before - y);
  };

  // A diagram in a closed fold has no size until the fold opens.
  const firstSize = new ResizeObserver(() => {
    if (view.clientWidth === 0) return;
    firstSize.disconnect();
    requestAnimationFrame(() => {
      zoomTo(READABLE_SCALE);
      const focus = view.querySelector(".state.failure") ?? view.querySelector(".origin");
      if (!(focus instanceof SVGGraphicsElement)) return;
      const box = focus.getBBox();
      view.scrollTo((box.x + box.width / 2) * scale - view.clientWidth / 2, (box.y + box.height / 2) * scale - view.clientHeight / 2);
    });
  });
  firstSize.observe(view);

  const zooms = { in: () => zoomTo(scale * ZOOM_STEP), out: () => zoomTo(scale / ZOOM_STEP), fit: () => zoomTo(0) };
  for (const [name, zoom] of Object.entries(zooms)) diagram.querySelector(`[data-zoom=${name}]`)?.addEventListener("click", zoom);
  // A pinch on a touchpad arrives with `ctrlKey` set.
  const onWheel = (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = view.getBoundingClientRect();
    zoomTo(scale * ZOOM_STEP ** Math.min(Math.max(-event.deltaY / 80, -1), 1), event.clientX - left, event.clientY - top);
  };
  view.addEventListener("wheel", onWheel, { passive: false });
  // A finger scrolls it by itself.
  svg.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType === "mouse" && buttons === 1) view.scrollBy(-movementX, -movementY);
  });
}
