// Shows the first few items of a long list, and a button for the rest.

import { button } from "./dom.js";

export class ShortList {
  #isWhole = false;
  /** @type {HTMLElement[]} */
  #chosen = [];

  /**
   * @param {HTMLElement[]} items
   * @param {number} limit
   * @param {(item: HTMLElement) => void} onShow Told of each item that is not hidden, perhaps repeatedly.
   */
  constructor(items, limit, onShow = () => {}) {
    this.items = items;
    this.limit = limit;
    this.onShow = onShow;
    /** The owner puts it after the items. */
    this.button = button("show-all", () => {
      this.showAll();
      // The button has gone, which would send the keyboard back to the top of the page.
      Object.assign(this.#chosen[limit], { tabIndex: -1 }).focus({ preventScroll: true });
    });
    this.filter(() => true);
  }

  /**
   * Returns how many items are chosen.
   * @param {(item: HTMLElement, index: number) => boolean} isChosen
   */
  filter(isChosen) {
    this.#chosen = this.items.filter(isChosen);
    this.#isWhole = false;
    this.#update();
    return this.#chosen.length;
  }

  showAll() {
    this.#isWhole = true;
    this.#update();
  }

  #update() {
    const shown = new Set(this.#isWhole ? this.#chosen : this.#chosen.slice(0, this.limit));
    for (const item of this.items) item.hidden = !shown.has(item);
    shown.forEach((item) => this.onShow(item));
    this.button.hidden = shown.size === this.#chosen.length;
    this.button.textContent = `Show all ${this.#chosen.length.toLocaleString("en")}`;
  }
}
