// Guesses from the source of a key handler which keys it reacts to.

/** @import { Listeners } from "./listeners.js" */

const MAX_KEYS = 24;
const NAMED_KEY =
  /["'`](Escape|Enter|Tab|Delete|Backspace|Home|End|PageUp|PageDown|Space|Arrow(?:Up|Down|Left|Right)|F\d\d?)["'`]|\b(Arrow(?:Up|Down|Left|Right))\b/g;
const COMPARED_CHARACTER = /(?:[=!]==?|\bcase)\s*["'`]([ -~])["'`]|["'`]([ -~])["'`]\s*[=!]==?|["'`](?:Key|Digit)(\w)["'`]/g;
const COMPARED_CODE = /(?:[=!]==?|\bcase)\s*(\d{1,3})\b|\b(\d{1,3})\s*[=!]==?/g;
const KEY_OF_CODE = new Map(
  Object.entries({
    8: "Backspace", 9: "Tab", 13: "Enter", 27: "Escape", 32: "Space", 33: "PageUp", 34: "PageDown", 35: "End",
    36: "Home", 37: "ArrowLeft", 38: "ArrowUp", 39: "ArrowRight", 40: "ArrowDown", 46: "Delete", 191: "/",
  }),
);

/**
 * @param {Listeners} listeners
 * @returns {string[]} Each as in `aria-keyshortcuts`: `Escape`, `Control+k`.
 */
export function keysOf(listeners) {
  return (listeners.keys ??= keysIn(listeners.keySource));
}

/** @param {string} source */
function keysIn(source) {
  /** @param {RegExp} pattern */
  const found = (pattern) => Array.from(source.matchAll(pattern), (match) => match[1] ?? match[2] ?? match[3]);
  const codes = /\b(keyCode|which)\b/.test(source) ? found(COMPARED_CODE).flatMap(keyOfCode) : [];
  const characters = found(COMPARED_CHARACTER).map((key) => (key === " " ? "Space" : key.toLowerCase()));
  const keys = [...found(NAMED_KEY), ...characters, ...codes];

  const [control, meta, shift, alt] = ["ctrlKey", "metaKey", "shiftKey", "altKey"].map((name) => source.includes(name));
  const command = control || meta ? "Control+" : "";
  const modifiers = [command, alt && "Alt+", shift && `${command}Shift+`];
  const combinable = keys.filter((key) => key.length === 1 || key === "Enter");
  const chords = modifiers.flatMap((modifier) => (modifier ? combinable.map((key) => modifier + key) : []));
  const chosen = [...new Set([...keys, ...chords])].slice(0, MAX_KEYS);
  // A handler that reads both takes either, or else the one that is usual on the browser's system.
  const needsMeta = meta && (!control || navigator.userAgent.includes("Macintosh"));
  // These come on top of the limit, so that a baseline from another system finds all its steps.
  const withMeta = chosen.filter((key) => needsMeta && key.startsWith("Control+"));
  return [...chosen, ...withMeta.map((key) => key.replace("Control", "Meta"))];
}

/** @param {string} digits */
function keyOfCode(digits) {
  const code = Number(digits);
  const isLetterOrDigit = (code >= 48 && code <= 57) || (code >= 65 && code <= 90);
  return KEY_OF_CODE.get(digits) ?? (isLetterOrDigit ? String.fromCharCode(code).toLowerCase() : []);
}

/** @param {Element} element */
export function declaredShortcuts(element) {
  const chords = element.getAttribute("aria-keyshortcuts")?.match(/\S+/g) ?? [];
  return chords.slice(0, 3).map((chord) => chord.replace(/\b[A-Z]$/, (letter) => letter.toLowerCase()));
}
