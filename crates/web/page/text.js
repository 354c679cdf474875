// Gathers the visible text into the lines that a user reads, however elements divide them.

import { collapse, matches } from "./dom.js";

/** These mirror the placeholders of the core's baseline. */
export const [MASKED, DATE] = ["<*>", "<date>"];

/**
 * Whether the element shows a time such as "3 days ago", in whatever language, which will read differently tomorrow.
 * An old date that shows its year is not masked, nor is a broken one such as "NaN".
 * @param {Element} element
 * @param {ShadowRoot | null | undefined} shadow
 */
export function showsRelativeTime(element, shadow) {
  const time = element.localName.includes("time") ? element.getAttribute("datetime") : null;
  if (!time) return false;
  const text = (shadow ?? element).textContent ?? "";
  const isOld = Math.abs(Date.now() - Date.parse(time)) > 400 * 86_400_000;
  return !/NaN|undefined|null|Invalid|1970/.test(text) && !(isOld && text.includes(time.slice(0, 4)));
}

/** Merges repeated placeholders, so that it does not matter how many elements a masked text has. @param {string} text */
export function joinPlaceholders(text) {
  return text.replace(/(<\*>|<date>)( ?\1)+/g, "$1");
}

export class TextCollector {
  /** Each with its widget. A piece without text ends a line. @type {{widget: number, text?: string}[]} */
  #pieces = [];
  /** @type {string[]} */
  #unread = [];

  /**
   * Begins an element.
   * @param {number} widget
   * @returns {(standsAlone: boolean) => void} Ends it. Whether it is a control is known only then.
   */
  enter(widget) {
    /** @type {{widget: number, text?: string}} */
    const start = { widget, text: "" };
    this.#pieces.push(start);
    return (standsAlone) => {
      if (standsAlone) start.text = undefined;
      if (standsAlone) this.#pieces.push({ widget });
    };
  }

  /** @param {number} widget @param {string} text */
  add(widget, text) {
    if (text) this.#pieces.push({ widget, text });
  }

  /**
   * For a part of a very large page, of which only the text is read.
   * @param {HTMLElement} element
   * @param {string} mask The user's selectors.
   */
  addUnread(element, mask) {
    if (!element.checkVisibility() || (mask && matches(element, mask))) return;
    const masked = mask ? Array.from(element.querySelectorAll(mask), (part) => /** @type {HTMLElement} */ (part).innerText) : [];
    const text = masked.reduce((rest, part) => (part ? rest.replace(part, MASKED) : rest), element.innerText ?? "");
    for (const line of text.split("\n")) if (line.trim()) this.#unread.push(collapse(line));
  }

  /** Mirrors the fields of `DomSnapshot` in snapshot/dom.rs. */
  finish() {
    return { text: this.#lines(), furtherText: this.#unread };
  }

  /** @returns {[widget: number, text: string][]} */
  #lines() {
    /** @type {[number, string][]} */
    const lines = [];
    let [first, line] = [0, ""];
    for (const { widget, text } of [...this.#pieces, { widget: 0, text: undefined }]) {
      if (text === undefined && line.trim()) lines.push([first, joinPlaceholders(collapse(line))]);
      if (text?.trim() && !line.trim()) first = widget;
      line = text === undefined ? "" : line + text;
    }
    return lines;
  }
}
