// Joins the map's parts, and holds what is selected and searched for.

import { Board } from "./board.js";
import { Camera, overlaps } from "./camera.js";
import { cardSize } from "./cards.js";
import { byId, countOf, isBeneath } from "./dom.js";
import { ZOOM_STEP, listenForGestures } from "./gestures.js";
import { layOut } from "./layout.js";
import { Painter } from "./painter.js";
import { Panel } from "./panel.js";
import { linkStates, neighbourOf, searchStates } from "./states.js";
/** @import { Emphasis, MapData, MapState, Point } from "./types.js" */

/** How many pixels a pointer may miss a card by, which matters when cards are specks. */
const AIM_SLACK = 3;
/** With more states, cards that all fit the view are too small to be named, so the map opens by route. */
const MAX_STATES_FOR_PATHS = 30;

export class StateMap {
  canvas = byId("map-canvas", HTMLCanvasElement);
  searchBox = byId("map-search", HTMLInputElement);
  status = byId("map-status", HTMLElement);
  /** @type {Emphasis} */
  emphasis = { selected: null, hovered: null, matches: null };

  /** @param {MapData} data */
  constructor(data) {
    this.texts = data.texts;
    this.states = linkStates(data);
    this.home = this.states[data.starts[0] ?? 0];
    this.camera = new Camera(layOut(this.states, cardSize(this.states, data.portrait)), () => this.painter.requestFrame());
    /** @type {Painter} */
    this.painter = new Painter(this.canvas, this.states, this.camera, this.emphasis);
    this.panel = new Panel(byId("map-panel", HTMLElement), this.states, this.texts, (state) => this.#visit(state));
    this.board = new Board(byId("map-board", HTMLElement), this.states, data, this.emphasis, (state) => this.#visit(state));
  }

  start() {
    this.#switchTo(this.states.length > MAX_STATES_FOR_PATHS ? "groups" : "paths");
    this.#search();
    this.#followAddress();
    this.#listenToTools();
    listenForGestures(this.canvas, this.camera, {
      hover: (pixel) => this.#hover(pixel && this.#stateAt(pixel)),
      click: (pixel) => {
        this.#select(this.#stateAt(pixel));
        this.#revealPanel();
      },
      step: (direction) => this.#step(direction),
      visitSelected: () => this.emphasis.selected && this.camera.visit(this.emphasis.selected),
      deselect: () => this.#select(null),
    });
    new ResizeObserver(() => {
      this.#measure();
      this.painter.paint();
    }).observe(this.canvas);
    addEventListener("hashchange", () => this.#followAddress());
    // The thumbnails come after this script in the file.
    addEventListener("DOMContentLoaded", () => {
      this.painter.requestFrame();
      this.panel.showPicture(this.emphasis.selected ?? this.home);
    });
  }

  /** @param {"groups" | "paths"} view */
  #switchTo(view) {
    const isGrouped = view === "groups";
    this.board.root.hidden = !isGrouped;
    for (const part of document.querySelectorAll(".for-paths")) part.toggleAttribute("hidden", isGrouped);
    byId("map-groups", HTMLElement).setAttribute("aria-pressed", String(isGrouped));
    byId("map-paths", HTMLElement).setAttribute("aria-pressed", String(!isGrouped));
    if (isGrouped) return this.board.showSelected();
    this.#measure();
    this.camera.fit();
    if (this.emphasis.selected) this.camera.visit(this.emphasis.selected);
  }

  #listenToTools() {
    byId("map-groups", HTMLElement).addEventListener("click", () => this.#switchTo("groups"));
    byId("map-paths", HTMLElement).addEventListener("click", () => this.#switchTo("paths"));
    byId("map-zoom-in", HTMLElement).addEventListener("click", () => this.camera.zoomBy(ZOOM_STEP));
    byId("map-zoom-out", HTMLElement).addEventListener("click", () => this.camera.zoomBy(1 / ZOOM_STEP));
    byId("map-fit", HTMLElement).addEventListener("click", () => this.camera.fit());
    this.searchBox.addEventListener("input", () => this.#search());
    this.searchBox.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.#visitNextMatch();
    });
  }

  #measure() {
    this.camera.viewport = { width: this.canvas.clientWidth, height: this.canvas.clientHeight };
  }

  #followAddress() {
    const state = this.states[Number(/^#state-(\d+)$/.exec(location.hash)?.[1])];
    if (!state) return;
    byId("map", HTMLElement).scrollIntoView();
    this.#visit(state);
    this.panel.root.focus({ preventScroll: true });
  }

  /** @param {Point} pixel */
  #stateAt(pixel) {
    const size = (2 * AIM_SLACK) / this.camera.scale;
    const corner = this.camera.toWorld({ x: pixel.x - AIM_SLACK, y: pixel.y - AIM_SLACK });
    const aim = { ...corner, width: size, height: size };
    const point = { ...this.camera.toWorld(pixel), width: 0, height: 0 };
    const near = this.states.filter((state) => overlaps(state, aim));
    return near.find((state) => overlaps(state, point)) ?? near.at(0) ?? null;
  }

  /** @param {MapState | null} state */
  #hover(state) {
    if (state === this.emphasis.hovered) return;
    this.emphasis.hovered = state;
    this.canvas.title = state ? `${state.name}\n${state.arrival}` : "";
    this.canvas.classList.toggle("on-state", state !== null);
    this.painter.requestFrame();
  }

  /** @param {MapState | null} state */
  #select(state) {
    this.emphasis.selected = state;
    this.painter.requestFrame();
    // An address that names another state would make its links dead, since they change nothing.
    if (location.hash.startsWith("#state-") && location.hash !== `#state-${state?.id}`) {
      history.replaceState(null, "", "#map");
    }
    if (!state) return this.#search();
    this.panel.showState(state, this.emphasis.matches && (() => this.#search()));
    this.status.textContent = `${state.name}, ${state.arrival}`;
  }

  /** @param {MapState} state */
  #visit(state) {
    this.#select(state);
    if (this.board.root.hidden) this.camera.visit(state);
    else this.board.showSelected();
    this.#revealPanel();
  }

  #revealPanel() {
    const view = this.board.root.hidden ? this.canvas : this.board.root;
    if (this.emphasis.selected && isBeneath(this.panel.root, view)) this.panel.root.scrollIntoView();
  }

  /** @param {Point} direction */
  #step(direction) {
    const { selected } = this.emphasis;
    const next = selected ? neighbourOf(this.states, selected, direction) : this.home;
    this.#hover(null);
    this.#select(next);
    this.camera.reveal(next);
  }

  #search() {
    const query = this.searchBox.value.trim();
    this.painter.requestFrame();
    if (!query) {
      this.emphasis.matches = null;
      this.board.mark();
      return this.panel.showState(this.emphasis.selected ?? this.home, null);
    }
    const results = searchStates(this.states, this.texts, query);
    this.emphasis.matches = new Set(results.map((result) => result.state));
    this.board.mark();
    this.status.textContent = results.length > 0 ? `${countOf(results.length, "screen")} found` : "No screen matches";
    this.panel.showList(this.status.textContent, results);
  }

  #visitNextMatch() {
    const matches = [...(this.emphasis.matches ?? [])];
    const current = matches.findIndex((state) => state === this.emphasis.selected);
    if (matches.length > 0) this.#visit(matches[(current + 1) % matches.length]);
  }
}
