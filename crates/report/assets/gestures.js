// Turns the mouse, touch and keyboard on the map into moves of the camera and of the selection.

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./types.js" */

export const ZOOM_STEP = 1.5;
const PAN_STEP = 120;
/** How many pixels a pointer may slip during a click. */
const CLICK_SLACK = 4;

/** @type {Record<string, Point | undefined>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/**
 * @typedef {object} MapCommands
 * @property {(pixel: Point | null) => void} hover
 * @property {(pixel: Point) => void} click
 * @property {(direction: Point) => void} step
 * @property {() => void} visitSelected
 * @property {() => void} deselect
 */

/**
 * @param {Point} a
 * @param {Point} b
 */
function distanceBetween(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {MapCommands} commands
 */
export function listenForGestures(canvas, camera, commands) {
  const pixelOf = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let dragging = false;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pressed.set(event.pointerId, pixelOf(event));
    dragging = pressed.size > 1;
  });
  canvas.addEventListener("pointermove", (event) => {
    if (pressed.size === 0) commands.hover(pixelOf(event));
  });
  canvas.addEventListener("pointerleave", () => commands.hover(null));
  canvas.addEventListener("click", (event) => {
    if (!dragging) commands.click(pixelOf(event));
  });
  canvas.addEventListener("dblclick", () => commands.visitSelected());

  // On the window, so that a drag goes on outside the canvas.
  addEventListener("pointermove", (event) => {
    const before = pressed.get(event.pointerId);
    if (!before) return;
    const now = pixelOf(event);
    dragging ||= distanceBetween(before, now) > CLICK_SLACK;
    if (!dragging) return;
    const otherFinger = [...pressed.values()].find((point) => point !== before);
    if (otherFinger) {
      camera.zoomBy(distanceBetween(now, otherFinger) / (distanceBetween(before, otherFinger) || 1), otherFinger);
    } else {
      camera.panBy({ x: now.x - before.x, y: now.y - before.y });
    }
    pressed.set(event.pointerId, now);
  });
  addEventListener("pointerup", (event) => pressed.delete(event.pointerId));
  addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));

  // The wheel scrolls the page until the map has the focus. A pinch arrives with `ctrlKey` set.
  const zoom = (/** @type {WheelEvent} */ event) => {
    if (!event.ctrlKey && !event.metaKey && document.activeElement !== canvas) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    const steps = Math.min(Math.max(-pixels / (event.ctrlKey ? 40 : 160), -1), 1);
    camera.zoomBy(ZOOM_STEP ** steps, pixelOf(event));
  };
  canvas.addEventListener("wheel", zoom, { passive: false });

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow && event.shiftKey) camera.panBy({ x: -arrow.x * PAN_STEP, y: -arrow.y * PAN_STEP });
    else if (arrow) commands.step(arrow);
    else if (event.key === "+" || event.key === "=") camera.zoomBy(ZOOM_STEP);
    else if (event.key === "-") camera.zoomBy(1 / ZOOM_STEP);
    else if (event.key === "0") camera.fit();
    else if (event.key === "Enter") commands.visitSelected();
    else if (event.key === "Escape") commands.deselect();
    else return;
    event.preventDefault();
  });
}
