// Draws the part of the map that is in view.

import { centreOf, overlaps } from "./camera.js";
import { CardPainter, readPalette } from "./cards.js";
import { pathTo } from "./states.js";
import { Thumbnails } from "./thumbnails.js";
/** @import { Camera } from "./camera.js" */
/** @import { Box, Emphasis, MapState, Point } from "./types.js" */

/** Every state may lead to the home page, and that many curves would hide the map. */
const MAX_INCOMING = 16;
const MAX_OUTGOING = 40;
const MIN_SCALE_FOR_ARROWS = 0.26;
const DIMMED = 0.22;

/**
 * Where the line from a card's middle to a point leaves the card.
 * @param {Box} card
 * @param {Point} toward
 */
function edgePoint(card, toward) {
  const { x, y } = centreOf(card);
  const [dx, dy] = [toward.x - x, toward.y - y];
  const share = Math.min(card.width / 2 / Math.abs(dx), card.height / 2 / Math.abs(dy));
  return { x: x + dx * share, y: y + dy * share };
}

/**
 * @param {Box} card
 * @param {Box[]} others
 * @param {number} limit
 */
function nearestTo(card, others, limit) {
  const distance = (/** @type {Box} */ other) => Math.hypot(other.x - card.x, other.y - card.y);
  return others.toSorted((a, b) => distance(a) - distance(b)).slice(0, limit);
}

export class Painter {
  #frameRequested = false;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {MapState[]} states
   * @param {Camera} camera
   * @param {Emphasis} emphasis
   */
  constructor(canvas, states, camera, emphasis) {
    this.canvas = canvas;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.states = states;
    this.camera = camera;
    this.emphasis = emphasis;
    this.thumbnails = new Thumbnails(() => this.requestFrame());
    this.cards = new CardPainter(this.context, this.thumbnails, camera);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
      this.cards.palette = readPalette();
      this.requestFrame();
    });
  }

  requestFrame() {
    if (this.#frameRequested) return;
    this.#frameRequested = true;
    requestAnimationFrame(() => {
      this.#frameRequested = false;
      this.paint();
    });
  }

  paint() {
    if (this.canvas.hidden) return;
    const { view, scale } = this.camera;
    const { selected, hovered, matches } = this.emphasis;
    const subject = hovered ?? selected;
    const palette = this.cards.palette;
    const inView = this.states.filter((state) => overlaps(state, view));
    this.#clear();

    this.#paintWires(this.states, palette.wire, scale < MIN_SCALE_FOR_ARROWS ? 0.75 : 1.5);
    if (subject) this.#paintIncoming(subject);
    if (selected) this.#paintWires(pathTo(selected), palette.accent, 2.5);
    for (const state of inView) {
      this.context.globalAlpha = !matches || matches.has(state) || state === selected ? 1 : DIMMED;
      this.cards.paint(state);
    }
    this.context.globalAlpha = 1;
    this.thumbnails.endFrame();

    for (const state of inView) {
      if (matches?.has(state)) this.cards.outline(state, palette.accent, 1.5 / scale);
    }
    if (subject) this.#paintOutgoing(subject);
    if (hovered) this.cards.outline(hovered, palette.accent, 1.5 / scale, 2 / scale);
    if (selected) this.cards.outline(selected, palette.accent, 3 / scale, 2 / scale);
    for (const state of inView) {
      // Far out, the labels of neighbouring starts would overlap.
      if (state.isStart && (scale >= MIN_SCALE_FOR_ARROWS || state.id === 0)) this.cards.paintStartLabel(state);
      this.cards.paintFindings(state);
    }
  }

  /** Leaves the context empty, and drawing in the map's own units. */
  #clear() {
    const { canvas, context } = this;
    const { view, viewport, scale } = this.camera;
    const [width, height] = [viewport.width, viewport.height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.scale(scale * devicePixelRatio, scale * devicePixelRatio);
    context.translate(-view.x, -view.y);
    context.imageSmoothingQuality = "medium";
  }

  /**
   * Wires run only across and down, and rectangles fill much faster than a long path strokes.
   * @param {MapState[]} states
   * @param {string} colour
   * @param {number} pixels
   */
  #paintWires(states, colour, pixels) {
    const { view, scale } = this.camera;
    const thickness = pixels / scale;
    this.context.fillStyle = colour;
    for (const state of states) {
      const { wire } = state;
      for (let index = 1; index < wire.length; index++) {
        const [from, to] = [wire[index - 1], wire[index]];
        const stretch = {
          x: Math.min(from.x, to.x) - thickness / 2,
          y: Math.min(from.y, to.y) - thickness / 2,
          width: Math.abs(from.x - to.x) + thickness,
          height: Math.abs(from.y - to.y) + thickness,
        };
        if (overlaps(stretch, view)) this.context.fillRect(stretch.x, stretch.y, stretch.width, stretch.height);
      }
      if (wire.length > 0 && scale >= MIN_SCALE_FOR_ARROWS && overlaps(state, view)) {
        this.#paintArrowhead(wire[wire.length - 2], wire[wire.length - 1], Math.min(9 / scale, 18));
      }
    }
  }

  /**
   * Faint and beneath the cards, since they are many and matter less than where a state leads.
   * @param {MapState} state
   */
  #paintIncoming(state) {
    const { context } = this;
    const sources = [...state.sources].filter((source) => source !== state.parent);
    context.save();
    context.globalAlpha = 0.6;
    context.setLineDash([5 / this.camera.scale, 4 / this.camera.scale]);
    for (const source of nearestTo(state, sources, MAX_INCOMING)) {
      this.#paintCurve(source, state, this.cards.palette.incoming);
    }
    context.restore();
  }

  /** @param {MapState} state */
  #paintOutgoing(state) {
    const { outgoing } = this.cards.palette;
    const targets = [...state.targets].filter((target) => target.parent !== state);
    for (const target of nearestTo(state, targets, MAX_OUTGOING)) this.#paintCurve(state, target, outgoing);
    for (const target of state.targets) this.cards.outline(target, outgoing, 1.5 / this.camera.scale);
  }

  /**
   * Curves bend to their left, so that the two directions between a pair stay apart.
   * @param {Box} from
   * @param {Box} to
   * @param {string} colour
   */
  #paintCurve(from, to, colour) {
    const { context } = this;
    const [a, b] = [centreOf(from), centreOf(to)];
    const bend = { x: (a.x + b.x) / 2 + (b.y - a.y) / 6, y: (a.y + b.y) / 2 - (b.x - a.x) / 6 };
    const [start, end] = [edgePoint(from, bend), edgePoint(to, bend)];
    context.strokeStyle = context.fillStyle = colour;
    context.lineWidth = 1.5 / this.camera.scale;
    context.beginPath();
    context.moveTo(start.x, start.y);
    context.quadraticCurveTo(bend.x, bend.y, end.x, end.y);
    context.stroke();
    this.#paintArrowhead(bend, end, 9 / this.camera.scale);
  }

  /**
   * @param {Point} from
   * @param {Point} tip
   * @param {number} length
   */
  #paintArrowhead(from, tip, length) {
    const { context } = this;
    const angle = Math.atan2(tip.y - from.y, tip.x - from.x);
    context.beginPath();
    context.moveTo(tip.x, tip.y);
    for (const side of [angle - 0.5, angle + 0.5]) {
      context.lineTo(tip.x - length * Math.cos(side), tip.y - length * Math.sin(side));
    }
    context.fill();
  }
}
