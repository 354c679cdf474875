// Links the embedded states into a tree of shortest paths, and answers questions about it.

import { wordsOf } from "./dom.js";
/** @import { MapData, MapState, Point, StateData, TextIndex } from "./types.js" */

/**
 * @param {MapData} data
 * @returns {MapState[]}
 */
export function linkStates(data) {
  const states = data.states.map((state, id) => unlinkedState(state, id, data));
  for (const state of states) {
    state.parent = state.via && states[state.via[0]];
    state.parent?.children.push(state);
    for (const id of state.tried.flatMap((action) => action.to)) {
      if (id === state.id) continue;
      state.targets.add(states[id]);
      states[id].sources.add(state);
    }
  }
  for (const finding of data.findings) states[finding.state].findings.push(finding);
  return states;
}

/**
 * @param {StateData} state
 * @param {number} id
 * @param {MapData} data
 * @returns {MapState}
 */
function unlinkedState(state, id, data) {
  const isStart = data.starts.includes(id);
  const withoutStep = isStart ? "open the app" : "no known path";
  return {
    ...state,
    id,
    isStart,
    arrival: state.via ? data.texts[state.via[1]] : withoutStep,
    parent: null,
    children: [],
    targets: new Set(),
    sources: new Set(),
    findings: [],
    x: 0,
    y: 0,
    width: 0,
    height: 0,
    wire: [],
  };
}

/**
 * The states of the shortest path, from its root to `goal`.
 * @param {MapState} goal
 */
export function pathTo(goal) {
  const path = [goal];
  for (let state = goal.parent; state; state = state.parent) path.push(state);
  return path.reverse();
}

/** @param {Pick<MapState, "findings">} state */
export function worstSeverity({ findings }) {
  if (findings.length === 0) return null;
  return findings.some((finding) => finding.severity === "failure") ? "failure" : "warning";
}

/**
 * The states that every word of the query describes, and after them those that offer such an action.
 * @param {MapState[]} states
 * @param {string[]} texts
 * @param {string} query
 * @returns {{ state: MapState, offer?: string }[]}
 */
export function searchStates(states, texts, query) {
  const numbered = /^(?:#|state )(\d+)$/i.exec(query);
  if (numbered) return states.filter(({ id }) => id === Number(numbered[1])).map((state) => ({ state }));

  const words = wordsOf(query);
  const fits = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
  const fittingTexts = texts.map(fits);
  const fitting = (/** @type {TextIndex} */ label) => fittingTexts[label];
  const described = [];
  const offering = [];
  for (const state of states) {
    const findings = state.findings.map(({ id, message }) => `${id} ${message}`);
    if (fits([state.name, ...state.headings, state.title, state.route, state.arrival, ...findings].join(" "))) {
      described.push({ state });
      continue;
    }
    let label = state.tried.find((action) => fitting(action.label))?.label;
    for (const [, labels] of state.untried) label ??= labels.find(fitting);
    if (label !== undefined) offering.push({ state, offer: texts[label] });
  }
  return [...described, ...offering];
}

/**
 * The nearest state in a direction, preferring one that is straight ahead.
 * @param {MapState[]} states
 * @param {MapState} from
 * @param {Point} direction
 */
export function neighbourOf(states, from, direction) {
  let nearest = from;
  let least = Infinity;
  for (const state of states) {
    const [dx, dy] = [state.x - from.x, state.y - from.y];
    const ahead = dx * direction.x + dy * direction.y;
    const distance = ahead + 2 * Math.abs(dx * direction.y + dy * direction.x);
    if (ahead >= from.height && distance < least) [nearest, least] = [state, distance];
  }
  return nearest;
}
