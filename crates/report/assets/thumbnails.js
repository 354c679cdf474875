// Decodes the pictures of states as they come into view, and forgets large ones that have left it.

/** Small enough to keep one for every state. */
const SMALL_WIDTH = 96;
const MAX_LARGE_KEPT = 200;
const MAX_DECODING = 8;

/**
 * Missing while the browser has not read that far.
 * @param {number} index
 */
function thumbnailBase64(index) {
  const holder = document.getElementById(`thumbnail-${index}`);
  return holder?.nextSibling ? holder.textContent : null;
}

/** @param {number} index */
export function thumbnailUrl(index) {
  const base64 = thumbnailBase64(index);
  return base64 && `data:image/jpeg;base64,${base64}`;
}

const awaited = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting || !(target instanceof HTMLImageElement)) continue;
      awaited.unobserve(target);
      const load = () => (target.src = thumbnailUrl(Number(target.dataset.thumbnail)) ?? "");
      // The thumbnails come after this script in the file.
      if (document.readyState === "loading") addEventListener("DOMContentLoaded", load);
      else load();
    }
  },
  { rootMargin: "400px" },
);

/**
 * @param {HTMLImageElement} image Its `data-thumbnail` says which picture it is for.
 */
export function loadWhenSeen(image) {
  awaited.observe(image);
}

/** @param {string} base64 */
function jpegBlob(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return new Blob([bytes], { type: "image/jpeg" });
}

export class Thumbnails {
  /**
   * `null` stands for one that is being decoded, or that cannot be.
   * @typedef {Map<number, ImageBitmap | null>} Bitmaps
   */
  /** @type {Bitmaps} */
  #small = new Map();
  /** @type {Bitmaps} The oldest comes first. */
  #large = new Map();
  /** @type {Set<number>} */
  #largeInFrame = new Set();
  #decoding = 0;

  /** @param {() => void} onDecoded */
  constructor(onDecoded) {
    this.onDecoded = onDecoded;
  }

  /**
   * The best bitmap that is ready. Only what is asked for again is decoded, so no queue goes stale.
   * @param {number} index
   * @param {number} pixelsWide
   */
  get(index, pixelsWide) {
    if (pixelsWide <= 1.25 * SMALL_WIDTH) {
      this.#decode(index, this.#small, { resizeWidth: SMALL_WIDTH, resizeQuality: "medium" });
      return this.#small.get(index) ?? this.#large.get(index);
    }
    this.#decode(index, this.#large, {});
    this.#largeInFrame.add(index);
    return this.#large.get(index) ?? this.#small.get(index);
  }

  /** Drops the oldest large bitmaps that the frame did not use. */
  endFrame() {
    for (const [index, bitmap] of this.#large) {
      if (this.#large.size <= MAX_LARGE_KEPT) break;
      if (!bitmap || this.#largeInFrame.has(index)) continue;
      bitmap.close();
      this.#large.delete(index);
    }
    this.#largeInFrame.clear();
  }

  /**
   * @param {number} index
   * @param {Bitmaps} bitmaps
   * @param {ImageBitmapOptions} options
   */
  async #decode(index, bitmaps, options) {
    if (bitmaps.has(index) || this.#decoding >= MAX_DECODING) return;
    const base64 = thumbnailBase64(index);
    if (!base64) return;
    bitmaps.set(index, null);
    this.#decoding++;
    bitmaps.set(index, await createImageBitmap(jpegBlob(base64), options).catch(() => null));
    this.#decoding--;
    this.onDecoded();
  }
}
