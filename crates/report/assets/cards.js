// Draws one state, with as much detail as the scale can show.

import { worstSeverity } from "./states.js";
/** @import { Camera } from "./camera.js" */
/** @import { Thumbnails } from "./thumbnails.js" */
/** @import { Box, MapState, Point } from "./types.js" */

const WIDE_PICTURE = { width: 208, height: 130 };
const UPRIGHT_PICTURE = { width: 168, height: 320 };
const CAPTION_HEIGHT = 46;
const CAPTION_PADDING = 9;
const MIN_PIXELS_FOR_A_PICTURE = 28;
const MAX_CAPTION = 80;
/** About as many characters as fit on a card. */
const MAX_WHOLE_LABEL = 28;
const MIN_SCALE_FOR_TEXT = 0.26;

const PALETTE_NAMES = /** @type {const} */ ([
  "surface",
  "sunken",
  "text",
  "muted",
  "wire",
  "speck",
  "accent",
  "outgoing",
  "incoming",
  "failure",
  "warning",
  "font",
]);
/** @typedef {Record<(typeof PALETTE_NAMES)[number], string>} Palette The CSS variables that the canvas draws with. */

export function readPalette() {
  const style = getComputedStyle(document.documentElement);
  const entries = PALETTE_NAMES.map((name) => [name, style.getPropertyValue(`--${name}`)]);
  return /** @type {Palette} */ (Object.fromEntries(entries));
}

/**
 * Further out, a caption has larger type and fewer words.
 * @typedef {{ size: number, y: number, strong: boolean, words: (state: MapState) => string }} CaptionLine
 * @type {{ minScale: number, lines: CaptionLine[] }[]}
 */
const CAPTIONS = [
  {
    minScale: 0.78,
    lines: [
      { size: 13, y: 18, strong: true, words: (state) => state.name },
      { size: 12, y: 36, strong: false, words: fullArrival },
    ],
  },
  {
    minScale: 0.52,
    lines: [
      { size: 18, y: 20, strong: true, words: (state) => state.name },
      { size: 16, y: 39, strong: false, words: shortArrival },
    ],
  },
  { minScale: MIN_SCALE_FOR_TEXT, lines: [{ size: 24, y: 32, strong: true, words: briefName }] },
];

/**
 * A long label loses its middle, since its end names the control: `type … "Email"`.
 * @param {MapState} state
 */
function fullArrival({ arrival }) {
  if (arrival.length <= MAX_WHOLE_LABEL) return arrival;
  return arrival.replace(/^(\S+) .* ("[^"]+"[^"]*)$/, "$1 … $2");
}

/**
 * `Save` for `click button "Save"`.
 * @param {MapState} state
 */
function shortArrival({ arrival }) {
  return /"([^"]+)"[^"]*$/.exec(arrival)?.[1] ?? arrival;
}

/**
 * A state that is named as the one before it is better told by the step between them.
 * @param {MapState} state
 */
function briefName(state) {
  return state.name === state.parent?.name ? shortArrival(state) : state.name;
}

/**
 * @param {MapState[]} states
 * @param {boolean} upright
 */
export function cardSize(states, upright) {
  const pictured = states.some((state) => state.picture !== null);
  const { width, height } = upright && pictured ? UPRIGHT_PICTURE : WIDE_PICTURE;
  return { width, height: CAPTION_HEIGHT + (pictured ? height : 0) };
}

export class CardPainter {
  /** @type {Map<string, string>} */
  #shortened = new Map();
  palette = readPalette();

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Thumbnails} thumbnails
   * @param {Camera} camera
   */
  constructor(context, thumbnails, camera) {
    this.context = context;
    this.thumbnails = thumbnails;
    this.camera = camera;
  }

  /** @param {MapState} state */
  paint(state) {
    const { context, palette, camera: { scale } } = this;
    const { x, y, width, height } = state;
    if (width * scale < MIN_PIXELS_FOR_A_PICTURE) {
      context.fillStyle = palette.speck;
      context.fillRect(x, y, width, height);
      return;
    }
    const border = 1 / scale;
    context.fillStyle = palette.wire;
    context.fillRect(x - border, y - border, width + 2 * border, height + 2 * border);
    context.fillStyle = palette.surface;
    context.fillRect(x, y, width, height);
    if (height > CAPTION_HEIGHT) this.#paintPicture(state);

    for (const line of CAPTIONS.find((caption) => scale >= caption.minScale)?.lines ?? []) {
      context.font = `${line.strong ? 600 : 400} ${line.size}px ${palette.font}`;
      context.fillStyle = line.strong ? palette.text : palette.muted;
      context.fillText(this.#shorten(line, state), x + CAPTION_PADDING, y + height - CAPTION_HEIGHT + line.y);
    }
  }

  /**
   * The badge keeps its size on screen, so that a finding can be seen from any distance.
   * @param {MapState} state
   */
  paintFindings(state) {
    const severity = worstSeverity(state);
    if (!severity) return;
    const { context, palette, camera: { scale } } = this;
    const near = scale >= MIN_SCALE_FOR_TEXT;
    const radius = (near ? 9 : 5) / scale;
    this.outline(state, palette[severity], 2 / scale);
    context.beginPath();
    context.arc(state.x + state.width, state.y, radius, 0, 2 * Math.PI);
    context.fillStyle = palette[severity];
    context.fill();
    if (!near) return;
    const middle = { x: state.x + state.width, y: state.y };
    this.#paintFixedText(String(state.findings.length), middle, palette.surface);
  }

  /** @param {MapState} state */
  paintStartLabel({ x, y, width }) {
    this.#paintFixedText("START", { x: x + width / 2, y: y - 13 / this.camera.scale }, this.palette.accent);
  }

  /**
   * @param {Box} card
   * @param {string} colour
   * @param {number} thickness
   * @param {number} gap
   */
  outline({ x, y, width, height }, colour, thickness, gap = 0) {
    const out = gap + thickness / 2;
    this.context.strokeStyle = colour;
    this.context.lineWidth = thickness;
    this.context.strokeRect(x - out, y - out, width + 2 * out, height + 2 * out);
  }

  /** @param {MapState} state */
  #paintPicture({ x, y, width, height, picture }) {
    const { context, palette, camera: { scale } } = this;
    const pictureHeight = height - CAPTION_HEIGHT;
    context.fillStyle = palette.sunken;
    context.fillRect(x, y, width, pictureHeight + 1 / scale);
    const bitmap = picture !== null && this.thumbnails.get(picture, width * scale * devicePixelRatio);
    if (!bitmap) return;
    const shrink = Math.min(width / bitmap.width, pictureHeight / bitmap.height);
    const [fitWidth, fitHeight] = [bitmap.width * shrink, bitmap.height * shrink];
    context.drawImage(bitmap, x + (width - fitWidth) / 2, y + (pictureHeight - fitHeight) / 2, fitWidth, fitHeight);
  }

  /**
   * Text that has the same size on screen at any scale.
   * @param {string} text
   * @param {Point} middle
   * @param {string} colour
   */
  #paintFixedText(text, middle, colour) {
    const { context, palette, camera: { scale } } = this;
    context.save();
    context.translate(middle.x, middle.y);
    context.scale(1 / scale, 1 / scale);
    context.font = `700 11px ${palette.font}`;
    context.textAlign = "center";
    context.fillStyle = colour;
    context.fillText(text, 0, 4);
    context.restore();
  }

  /**
   * Cuts a line to the card's width, in the context's current font.
   * @param {CaptionLine} line
   * @param {MapState} state
   */
  #shorten(line, state) {
    const key = `${line.size} ${state.id}`;
    let text = this.#shortened.get(key);
    if (text !== undefined) return text;

    const whole = line.words(state);
    const room = state.width - 2 * CAPTION_PADDING;
    const characters = [...whole.slice(0, MAX_CAPTION)];
    text = characters.join("");
    for (let width; (width = this.context.measureText(text).width) > room && characters.length > 0; ) {
      characters.length = Math.min(characters.length - 1, Math.ceil((characters.length * room) / width));
      text = `${characters.join("").trimEnd()}…`;
    }
    this.#shortened.set(key, text);
    return text;
  }
}
