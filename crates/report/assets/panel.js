// Fills the panel beside the map with one state, or with a list of states.

import { button, countOf, element, link } from "./dom.js";
import { pathTo, worstSeverity } from "./states.js";
import { thumbnailUrl } from "./thumbnails.js";
/** @import { Category, MapState, TriedData } from "./types.js" */

const MAX_STATES_LISTED = 100;
/** @type {Category[]} */
const CATEGORY_ORDER = ["constructor", "transformer", "observer"];

export class Panel {
  /**
   * @param {HTMLElement} root
   * @param {MapState[]} states
   * @param {string[]} texts
   * @param {(state: MapState) => void} onChoose
   */
  constructor(root, states, texts, onChoose) {
    this.root = root;
    this.states = states;
    this.texts = texts;
    this.onChoose = onChoose;
  }

  /**
   * @param {string} heading
   * @param {{ state: MapState, offer?: string }[]} entries
   */
  showList(heading, entries) {
    this.#show(element("h3", "", heading), ...this.#stateList(entries));
    this.root.classList.add("listing");
  }

  /**
   * @param {MapState} state
   * @param {(() => void) | null} backToResults
   */
  showState(state, backToResults) {
    this.#show(
      button("link back-to-map", () => this.root.parentElement?.scrollIntoView(), "↑ Back to the map"),
      backToResults ? button("link", backToResults, "← Search results") : "",
      element("h3", "", state.name),
      state.title === state.name ? "" : element("p", "muted", state.title),
      element("p", "code muted route", state.route),
      element("div", "state-picture"),
      ...this.#findings(state),
      element("h4", "", "How to get here"),
      this.#path(state),
      element("h4", "", `${countOf(state.tried.length, "action")} tried`),
      this.#triedActions(state),
      ...state.untried.map(([reason, labels]) =>
        this.#fold(`${labels.length} untried, since ${this.texts[reason]}`, () => [
          element("ul", "entries", ...labels.map((label) => element("li", "code", this.texts[label]))),
        ]),
      ),
      this.#sources(state),
    );
    this.root.classList.remove("listing");
    this.showPicture(state);
  }

  /**
   * Does nothing unless the panel shows a state, and its picture has been read.
   * @param {MapState} state
   */
  showPicture({ name, picture }) {
    const src = picture !== null && thumbnailUrl(picture);
    if (!src) return;
    const image = Object.assign(new Image(), { src, alt: `Picture of ${name}` });
    this.root.querySelector(".state-picture")?.replaceChildren(element("button", "screenshot", image));
  }

  /** @param {...(Node | string)} children */
  #show(...children) {
    // Removing the focused button would send the keyboard back to the top of the page.
    if (this.root.contains(document.activeElement)) this.root.focus({ preventScroll: true });
    this.root.replaceChildren(...children);
    this.root.scrollTop = 0;
  }

  /** @param {{ state: MapState, offer?: string }[]} entries */
  #stateList(entries) {
    const items = entries.slice(0, MAX_STATES_LISTED).map(({ state, offer }) => {
      const severity = worstSeverity(state);
      const name = element("b", severity ? `dot ${severity}` : "", state.name);
      const detail = element("span", "code muted", offer ? `offers ${offer}` : state.arrival);
      const route = element("span", "code muted", state.route);
      return element("li", "", button("result", () => this.onChoose(state), name, route, detail));
    });
    const hidden = entries.length - items.length;
    const more = hidden > 0 ? element("p", "muted", `And ${countOf(hidden, "more screen")}.`) : "";
    return [element("ul", "results", ...items), more];
  }

  /** @param {MapState} state */
  #findings({ findings }) {
    const failuresFirst = findings.toSorted((a, b) => a.severity.localeCompare(b.severity));
    return failuresFirst.map(({ id, severity, message }) => link(`finding-${id}`, `state-finding ${severity}`, element("span", "", message)));
  }

  /** @param {MapState} state */
  #sources({ sources }) {
    if (sources.size === 0) return "";
    const list = () => this.#stateList([...sources].map((state) => ({ state })));
    return this.#fold(`Reached from ${countOf(sources.size, "screen")}`, list);
  }

  /** @param {MapState} state */
  #path(state) {
    const [root, ...steps] = pathTo(state);
    if (!root.isStart) return element("p", "muted", "No path from opening the app is known.");
    if (steps.length === 0) return element("p", "muted", "The app opens on this screen.");
    const items = steps.map((step) => element("li", "", button("link", () => this.onChoose(step), step.arrival)));
    return element("ol", "steps", ...items);
  }

  /** @param {MapState} state */
  #triedActions(state) {
    const rank = (/** @type {TriedData} */ action) => CATEGORY_ORDER.indexOf(action.category);
    const items = state.tried
      .toSorted((a, b) => rank(a) - rank(b))
      .map((action) => {
        const outcomes = element("div", "outcomes", ...this.#outcomes(state, action));
        return element("li", "", element("div", "code", this.texts[action.label]), outcomes);
      });
    return element("ul", "entries tried", ...items);
  }

  /**
   * @param {MapState} state
   * @param {TriedData} action
   */
  #outcomes(state, { to, left, lost, inert }) {
    const outcomes = to.map((id) => {
      if (id === state.id) return element("span", "", inert ? "did nothing" : "stays here");
      return button("link", () => this.onChoose(this.states[id]), `→ ${this.states[id].name}`);
    });
    if (left !== undefined) outcomes.push(element("span", "", `leaves for ${this.texts[left]}`));
    if (lost) outcomes.push(element("span", "lost", "broke the app"));
    return outcomes;
  }

  /**
   * @param {string} summary
   * @param {() => (Node | string)[]} contents Built when the fold is first opened.
   */
  #fold(summary, contents) {
    const fold = element("details", "more", element("summary", "", summary));
    fold.addEventListener("toggle", () => fold.append(...contents()), { once: true });
    return fold;
  }
}
