// The map by route: a few cards that can be read at once, each of which opens into its routes or states.

import { button, countOf, element } from "./dom.js";
import { groupStates, partsOf, trailTo } from "./groups.js";
import { ShortList } from "./short-list.js";
import { worstSeverity } from "./states.js";
import { loadWhenSeen } from "./thumbnails.js";
/** @import { Emphasis, Group, MapData, MapState } from "./types.js" */

const MAX_CARDS = 60;
const MAX_ROUTES_NAMED = 4;

export class Board {
  /** @type {Group[]} From the whole app down to the group that is open. */
  #trail;
  /** @type {Map<HTMLElement, MapState[]>} */
  #cards = new Map();
  /** @type {ShortList | undefined} */
  #list;

  /**
   * @param {HTMLElement} root
   * @param {MapState[]} states
   * @param {MapData} data
   * @param {Emphasis} emphasis
   * @param {(state: MapState) => void} onChoose
   */
  constructor(root, states, data, emphasis, onChoose) {
    this.root = root;
    this.routeWords = data.routeWords;
    this.emphasis = emphasis;
    this.onChoose = onChoose;
    this.#trail = [groupStates(states, data.routes)];
  }

  /** Opens the route of the selected state, if there is one, and brings its card into view. */
  showSelected() {
    const { selected } = this.emphasis;
    const isOnACard = [...this.#cards.values()].some((states) => states.length === 1 && states[0] === selected);
    const trail = selected && !isOnACard ? trailTo(this.#trail[0], selected) : this.#trail;
    if (this.#cards.size === 0 || trail.at(-1) !== this.#trail.at(-1)) this.#open(trail);
    this.mark();
    const card = [...this.#cards].find(([, [state]]) => state === selected)?.[0];
    if (card?.hidden) this.#list?.showAll();
    if (card && card !== document.activeElement) this.root.scrollTop = card.offsetTop - (this.root.clientHeight - card.offsetHeight) / 2;
  }

  /** Marks the cards that are selected or found, and those that `subject` leads to or comes from. */
  mark(subject = this.emphasis.selected ? [this.emphasis.selected] : []) {
    const { selected, matches } = this.emphasis;
    const targets = new Set(subject.flatMap((state) => [...state.targets]));
    const sources = new Set(subject.flatMap((state) => [...state.sources]));
    for (const [card, states] of this.#cards) {
      const has = (/** @type {Set<MapState>} */ these) => states !== subject && states.some((state) => these.has(state));
      card.setAttribute("aria-current", String(selected !== null && states.includes(selected)));
      card.classList.toggle("outgoing", has(targets));
      card.classList.toggle("incoming", has(sources));
      card.classList.toggle("unmatched", matches !== null && !states.some((state) => matches.has(state)));
    }
  }

  /** @param {Group[]} trail */
  #open(trail) {
    const group = trail[trail.length - 1];
    const hadFocus = this.root.contains(document.activeElement);
    this.#trail = trail;
    this.#cards.clear();
    const cards =
      group.routes.length > 0 ? partsOf(group).map((part) => this.#groupCard(part)) : group.states.map((state) => this.#stateCard(state));
    const crumbs = trail.map((each, depth) => {
      const name = depth === 0 && each.routes.length > 0 ? `All ${this.routeWords[1]}` : each.path;
      return each === group ? element("b", "", name) : button("link", () => this.#open(trail.slice(0, depth + 1)), name);
    });
    const header = element("p", "trail", ...crumbs.flatMap((crumb) => [crumb, " › "]), this.#sizeOf(group));
    this.#list = new ShortList(cards, MAX_CARDS);
    this.root.replaceChildren(header, element("div", "cards", ...cards), this.#list.button);
    this.root.scrollTop = 0;
    // Removing the focused button would send the keyboard back to the top of the page.
    if (hadFocus) cards[0].focus({ preventScroll: true });
    this.mark();
  }

  /** @param {Group} group */
  #sizeOf({ states, routes }) {
    const screens = countOf(states.length, "screen");
    return routes.length > 0 ? `${countOf(routes.length, ...this.routeWords)}, ${screens}` : screens;
  }

  /** @param {Group} group */
  #groupCard(group) {
    const { path, states, routes } = group;
    const open = () => (states.length > 1 ? this.#open([...this.#trail, group]) : this.onChoose(states[0]));
    const size = element("span", "count", routes.length > 0 ? countOf(routes.length, ...this.routeWords) : this.#sizeOf(group));
    if (routes.length === 0) return this.#card(states, states[0].name, path, open, states.length > 1 ? size : "");
    const names = [...new Set(routes.map((route) => route.states[0].name))].slice(0, MAX_ROUTES_NAMED);
    return this.#card(states, path, names.join(", "), open, size);
  }

  /** @param {MapState} state */
  #stateCard(state) {
    return this.#card([state], state.name, state.arrival, () => this.onChoose(state), "");
  }

  /**
   * @param {MapState[]} states
   * @param {string} name
   * @param {string} detail
   * @param {() => void} onClick
   * @param {Node | string} size
   */
  #card(states, name, detail, onClick, size) {
    const picture = states.find((state) => state.picture !== null)?.picture ?? null;
    const image = element("img", "");
    image.alt = "";
    image.dataset.thumbnail = String(picture);
    if (picture !== null) loadWhenSeen(image);
    const severity = worstSeverity({ findings: states.flatMap((state) => state.findings) });
    const badge = severity ? element("span", `badge ${severity}`, severity === "failure" ? "finding" : "warning") : "";
    const words = [element("b", "", name), element("span", "muted", detail), element("span", "marks", badge, size)];
    const card = button(states.length > 1 ? "card several" : "card", onClick, picture === null ? "" : image, ...words);
    card.addEventListener("pointerenter", () => this.mark(states));
    card.addEventListener("pointerleave", () => this.mark());
    this.#cards.set(card, states);
    return card;
  }
}
