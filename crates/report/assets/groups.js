// Groups the states by route, and the routes by the start of their paths, so that each group has few parts.

/** @import { Group, MapState } from "./types.js" */

/** About as many cards as a desktop window shows at once. */
const MAX_PARTS = 20;
const NEARLY_ALL = 0.8;

/**
 * The group of all states. With only one route, that is the route's own.
 * @param {MapState[]} states
 * @param {string[]} paths
 */
export function groupStates(states, paths) {
  /** @type {Group[]} */
  const routes = paths.map((path) => ({ path, states: [], routes: [] }));
  for (const state of states) routes[state.group].states.push(state);
  return joined(routes.filter((route) => route.states.length > 0));
}

/**
 * The smaller groups that make up a group of several routes. The largest are taken apart while there is room,
 * and so is one that holds nearly all.
 * @param {Group} group
 */
export function partsOf(group) {
  if (group.parts) return group.parts;
  let parts = split(group);
  for (let hasGrown = parts.length < MAX_PARTS; hasGrown; ) {
    const largestFirst = parts.toSorted((a, b) => b.states.length - a.states.length);
    const isDue = (/** @type {Group} */ part) =>
      parts.length - 1 + split(part).length <= MAX_PARTS || part.states.length > NEARLY_ALL * group.states.length;
    const next = largestFirst.find((part) => part.routes.length > 0 && isDue(part));
    if (next) parts = parts.flatMap((part) => (part === next ? split(part) : [part]));
    hasGrown = next !== undefined;
  }
  return (group.parts = parts.sort((a, b) => a.states[0].id - b.states[0].id));
}

/**
 * The groups from `root` down to the state's route.
 * @param {Group} root
 * @param {MapState} state
 */
export function trailTo(root, state) {
  const trail = [];
  for (let /** @type {Group | undefined} */ group = root; group; ) {
    trail.push(group);
    group = partsOf(group).find((part) => part.states.includes(state));
  }
  return trail;
}

/**
 * By the first segment in which the routes differ.
 * @param {Group} group
 */
function split({ routes }) {
  const shared = sharedSegments(routes).length;
  /** @type {Map<string | undefined, Group[]>} */
  const bySegment = new Map();
  for (const route of routes) {
    const segment = route.path.split("/").at(shared);
    if (!bySegment.get(segment)?.push(route)) bySegment.set(segment, [route]);
  }
  return [...bySegment.values()].map(joined);
}

/**
 * @param {Group[]} routes
 * @returns {Group}
 */
function joined(routes) {
  if (routes.length === 1) return routes[0];
  return { path: `${sharedSegments(routes).join("/")}/…`, states: routes.flatMap((route) => route.states), routes };
}

/** @param {Group[]} routes */
function sharedSegments(routes) {
  const [first = [], ...others] = routes.map((route) => route.path.split("/"));
  const end = first.findIndex((segment, index) => others.some((other) => other[index] !== segment));
  return end < 0 ? first : first.slice(0, end);
}
