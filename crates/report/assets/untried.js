// Lists a route's untried controls when its fold is opened, and searches those of all routes.

import { byId, button, element, link, wordsOf } from "./dom.js";
import { ShortList } from "./short-list.js";
/** @import { UntriedData, UntriedGroup } from "./types.js" */

const MAX_FOLDS = 10;
const MAX_ROWS = 12;

export function startUntried() {
  const json = document.getElementById("untried-data")?.textContent;
  if (json) new Untried(JSON.parse(json)).start();
}

class Untried {
  searchBox = byId("untried-search", HTMLInputElement);
  folds = [...byId("untried", HTMLElement).querySelectorAll("details")].filter((fold) => fold.matches(".untried"));
  /** @type {Map<HTMLElement, UntriedGroup[]>} What each fold has still to list, as the search has narrowed it. */
  #pending = new Map();

  /** @param {UntriedData} data */
  constructor(data) {
    this.data = data;
    this.labels = data.labels.map((label) => label.toLowerCase());
    this.list = new ShortList(this.folds, MAX_FOLDS, (fold) => this.#fill(fold));
  }

  start() {
    this.folds.at(-1)?.after(this.list.button);
    for (const fold of this.folds) fold.addEventListener("toggle", () => this.#fill(fold));
    this.searchBox.addEventListener("input", () => this.#search());
    addEventListener("hashchange", () => this.#followAddress());
    this.#search();
    this.#followAddress();
  }

  #followAddress() {
    const fold = this.folds.find(({ id }) => location.hash === `#${id}`);
    if (!fold) return;
    if (this.searchBox.value) {
      this.searchBox.value = "";
      this.#search();
    }
    if (fold.hidden) this.list.showAll();
    fold.scrollIntoView();
  }

  #search() {
    const words = wordsOf(this.searchBox.value);
    let found = 0;
    this.list.filter((fold, index) => {
      const groups = this.#matching(index, words);
      found += groups.reduce((sum, group) => sum + group.controls.length, 0);
      this.#pending.set(fold, groups);
      fold.querySelector(".controls")?.remove();
      this.folds[index].open = words.length > 0 && groups.length > 0;
      return groups.length > 0;
    });
    byId("untried-status", HTMLElement).textContent = words.length > 0 ? `${found.toLocaleString("en")} found` : "";
  }

  /**
   * Each word must be in the control's label, or else in the route or its name.
   * @param {number} index
   * @param {string[]} words
   */
  #matching(index, words) {
    const place = this.folds[index].querySelector(".where")?.textContent?.toLowerCase() ?? "";
    const rest = words.filter((word) => !place.includes(word));
    const fits = (/** @type {[number, number]} */ [label]) => rest.every((word) => this.labels[label].includes(word));
    const groups = this.data.routes[index].map((group) => ({ ...group, controls: group.controls.filter(fits) }));
    return groups.filter((group) => group.controls.length > 0);
  }

  /** @param {HTMLElement} fold */
  #fill(fold) {
    const groups = this.#pending.get(fold);
    if (!groups || fold.hidden || !fold.hasAttribute("open")) return;
    this.#pending.delete(fold);
    fold.append(element("div", "controls", ...groups.flatMap((group) => this.#group(group))));
  }

  /** @param {UntriedGroup} group */
  #group({ heading, reason, controls }) {
    const row = (/** @type {[number, number]} */ [label, state]) =>
      element("li", "", element("span", "code", this.data.labels[label]), link(`state-${state}`, "", this.data.names[state]));
    const rows = element("ul", "", ...controls.slice(0, MAX_ROWS).map(row));
    const showAll = button("show-all", () => {
      for (const control of controls.slice(MAX_ROWS)) rows.append(row(control));
      rows.querySelectorAll("a")[MAX_ROWS].focus({ preventScroll: true });
      showAll.remove();
    });
    showAll.textContent = `Show all ${controls.length.toLocaleString("en")}`;
    const title = element("h3", "", heading, " ", element("span", "muted", `· left because ${reason}`));
    return [title, rows, controls.length > MAX_ROWS ? showAll : ""];
  }
}
