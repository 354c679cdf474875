// Keeps track of which part of the map is in view.

/** @import { Box, Point } from "./types.js" */

const MAX_SCALE = 2.4;
const READABLE_SCALE = 0.8;
const FIT_MARGIN = 24;

/**
 * @param {Box} a
 * @param {Box} b
 */
export function overlaps(a, b) {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

/** @param {Box} box */
export function centreOf({ x, y, width, height }) {
  return { x: x + width / 2, y: y + height / 2 };
}

export class Camera {
  /** The point of the map that is in the middle of the view. */
  centre = { x: 0, y: 0 };
  /** CSS pixels for each unit of the map. */
  scale = 1;
  /** In CSS pixels. */
  viewport = { width: 1, height: 1 };

  /**
   * @param {Box} world
   * @param {() => void} onMove
   */
  constructor(world, onMove) {
    this.world = world;
    this.onMove = onMove;
  }

  /** @returns {Box} */
  get view() {
    const [width, height] = [this.viewport.width / this.scale, this.viewport.height / this.scale];
    return { x: this.centre.x - width / 2, y: this.centre.y - height / 2, width, height };
  }

  /** @param {Point} pixel */
  toWorld(pixel) {
    const { x, y } = this.view;
    return { x: x + pixel.x / this.scale, y: y + pixel.y / this.scale };
  }

  fit() {
    this.scale = this.#fittingScale();
    this.#moveTo(centreOf(this.world));
  }

  /** @param {Point} pixels */
  panBy({ x, y }) {
    this.#moveTo({ x: this.centre.x - x / this.scale, y: this.centre.y - y / this.scale });
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] The point that stays where it is, if not the middle.
   */
  zoomBy(factor, pixel) {
    const anchor = pixel ? this.toWorld(pixel) : this.centre;
    const scale = Math.min(Math.max(this.scale * factor, this.#fittingScale() / 2), MAX_SCALE);
    const kept = this.scale / scale;
    this.scale = scale;
    this.#moveTo({ x: anchor.x + (this.centre.x - anchor.x) * kept, y: anchor.y + (this.centre.y - anchor.y) * kept });
  }

  /**
   * Centres on a card, near enough to read it.
   * @param {Box} card
   */
  visit(card) {
    this.scale = Math.max(this.scale, READABLE_SCALE);
    this.#moveTo(centreOf(card));
  }

  /**
   * Moves no further than it takes to show a card.
   * @param {Box} card
   */
  reveal(card) {
    const { width, height } = this.view;
    const margin = (2 * FIT_MARGIN) / this.scale;
    const reach = { x: (width - card.width) / 2 - margin, y: (height - card.height) / 2 - margin };
    const { x, y } = centreOf(card);
    this.#moveTo({
      x: Math.min(Math.max(this.centre.x, x - reach.x), x + reach.x),
      y: Math.min(Math.max(this.centre.y, y - reach.y), y + reach.y),
    });
  }

  #fittingScale() {
    const room = (/** @type {number} */ pixels) => Math.max(pixels - 2 * FIT_MARGIN, 1);
    return Math.min(room(this.viewport.width) / this.world.width, room(this.viewport.height) / this.world.height, 1);
  }

  /**
   * The middle stays on the map, so that it cannot be dragged out of sight.
   * @param {Point} point
   */
  #moveTo({ x, y }) {
    this.centre = { x: Math.min(Math.max(x, 0), this.world.width), y: Math.min(Math.max(y, 0), this.world.height) };
    this.onMove();
  }
}
