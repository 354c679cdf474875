// The background activity that the run has learned not to wait for: timers, messages and busy indicators that never end.
// Each has a key. The driver keeps the keys, and hands them to every later page.

/**
 * @typedef {object} Background
 * @property {(key: string) => boolean} has
 * @property {(key: string) => void} add
 * @property {(keys: string[]) => void} merge Adds what earlier pages have learned.
 * @property {(keys: string[]) => void} moveNewInto Appends the keys that the driver does not have yet.
 */

/** @returns {Background} */
export function createBackground() {
  /** @type {Set<string>} */
  const known = new Set();
  /** @type {Set<string>} */
  const unreported = new Set();
  return {
    has: (key) => known.has(key),
    add(key) {
      if (!known.has(key)) unreported.add(key);
      known.add(key);
    },
    merge(keys) {
      for (let index = 0; index < keys.length; index++) known.add(keys[index]);
    },
    moveNewInto(keys) {
      unreported.forEach((key) => (keys[keys.length] = key));
      unreported.clear();
    },
  };
}

/**
 * A URL without its query, and without the parts that hold digits, which tend to be ids.
 * @param {unknown} url
 */
export function routeOf(url) {
  const text = String(url);
  return /^(blob|data):/.test(text) ? "inline" : text.slice(0, 200).replace(/[?#].*/, "").replace(/[^/]*\d[^/]*/g, "*");
}

/**
 * Enough of a text to tell its kind. Later words tend to be data, and so do those with digits.
 * @param {string} text
 */
export function firstWords(text) {
  const words = text.slice(0, 120).replace(/[\w-]*\d[\w-]*/g, "").match(/\p{L}+/gu);
  return words?.slice(0, 3).join(" ") ?? "";
}
