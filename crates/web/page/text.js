// Gathers the visible text into the lines that a user reads, however elements divide them.

/* global collapse */
/* exported Transcript, MASKED */

/** Mirrors `WILDCARD` in the core's baseline. */
const MASKED = "<*>";

class Transcript {
  /** Each with its widget. No text is the end of a line. @type {{widget: number, text?: string}[]} */
  #pieces = [];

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

  /** @returns {[widget: number, text: string][]} */
  lines() {
    /** @type {[number, string][]} */
    const lines = [];
    let [first, line] = [0, ""];
    for (const { widget, text } of [...this.#pieces, { widget: 0, text: undefined }]) {
      if (text === undefined && line.trim()) lines.push([first, collapse(line).replace(/<\*>( ?<\*>)+/g, MASKED)]);
      if (text?.trim() && !line.trim()) first = widget;
      line = text === undefined ? "" : line + text;
    }
    return lines;
  }
}
