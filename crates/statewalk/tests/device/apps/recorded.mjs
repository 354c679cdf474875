// An app that replays a DroidBot run: it shows the recorded screens, and moves as the recorded events did.
//
// The runs are partial. What was never tried changes nothing, but for Back, and for the other answers to a permission
// dialog, which lead where the recorded one did.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

/**
 * @import { App, Screen } from "../system/phone.mjs"
 * @import { Widget } from "../system/widgets.mjs"
 * @typedef {Record<string, any>} Json
 * @typedef {{from: string, to: string, event: Json}} Move
 */

/**
 * @param {string} run
 * @param {string} ending Of the folder's name.
 * @returns {Json[]}
 */
function readAll(run, ending) {
  const folder = join(run, readdirSync(run).find((name) => name.endsWith(ending)) ?? ending);
  return readdirSync(folder).sort().map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
}

/**
 * @param {string} run Its folder.
 * @returns {App}
 */
export function recorded(run) {
  const states = new Map(readAll(run, "states").map((state) => [state.state_str, state]));
  const events = readAll(run, "events");
  /** Where a state was not saved, the next one that was stands in. @param {number} index */
  const after = (index) => events.slice(index).flatMap((event) => [event.start_state, event.stop_state]).slice(1).find((id) => states.has(id));
  const moves = events.map(({ start_state: from, event }, index) => ({ from, to: after(index), event })).filter(({ from, to }) => to && to !== from);

  const launch = events.findIndex(({ event }) => event.intent?.startsWith("am start"));
  const [name, activity] = events[launch].event.intent.split(" ")[2].split("/");
  const corners = [...states.values()].map((state) => state.views[0].bounds[1]);
  return {
    package: name,
    display: [Math.max(...corners.map((corner) => Math.min(...corner))), Math.max(...corners.flat())],
    activities: {
      [activity]: (phone) => {
        let current = after(launch);
        /** @param {string | undefined} id */
        const go = (id) => (id ? (current = id) : phone.finish());
        return () => screenOf(states, moves, current, go);
      },
    },
  };
}

/**
 * @param {Map<string, Json>} states
 * @param {Move[]} moves
 * @param {string} id
 * @param {(id: string | undefined) => void} go
 * @returns {Screen}
 */
function screenOf(states, moves, id, go) {
  const { views, foreground_activity: component } = states.get(id) ?? {};
  /** @type {Widget[]} */
  const widgets = views.map(widgetOf);
  widgets.forEach((widget, index) => (widget.children = views[index].children.map((/** @type {number} */ child) => widgets[child])));
  /** @type {Screen} */
  const screen = { name: id, component, content: widgets[0], onBack: () => go(beneath(states, moves, id)) };

  // Of two outcomes of one event, the first counts.
  for (const { to, event } of moves.filter(({ from }) => from === id).reverse()) {
    const follow = () => go(to);
    const widget = event.view && widgets[receiver(views, event.view.temp_id)];
    if (event.event_type === "touch" && component.includes("GrantPermissions")) {
      for (const answer of widgets.filter(({ type }) => type.endsWith("Button"))) answer.onTap = follow;
    }
    if (event.event_type === "touch") widget.onTap = follow;
    if (event.event_type === "long_touch") widget.onLongPress = follow;
    if (event.event_type === "scroll") widget.onScroll = (/** @type {string} */ direction) => direction === event.direction.toLowerCase() && follow();
    if (event.name === "BACK") screen.onBack = follow;
    if (event.name === "MENU") screen.onMenu = follow;
    // Kea writes a rotation as an event without a type.
    if (!event.event_type) screen.onRotate = follow;
  }
  return screen;
}

/**
 * The view that takes a touch on this one: the nearest that is clickable, or a list's row.
 * @param {Json[]} views
 * @param {number} touched
 */
function receiver(views, touched) {
  for (let index = touched; index >= 0; index = views[index].parent) {
    if (views[index].clickable || views[views[index].parent]?.class.endsWith("ListView")) return index;
  }
  return touched;
}

/**
 * The state from which this one's window was first opened, if that was one of the same app.
 * @param {Map<string, Json>} states
 * @param {Move[]} moves
 * @param {string} id
 */
function beneath(states, moves, id) {
  /** @param {string} id */
  const windowOf = (id) => `${states.get(id)?.foreground_activity} ${states.get(id)?.views[0].bounds}`;
  const opening = moves.find(({ from, to }) => windowOf(to) === windowOf(id) && windowOf(from) !== windowOf(id));
  const isOwn = opening?.event.view && states.has(opening.from) && !windowOf(opening.from).includes("GrantPermissions");
  return isOwn ? opening.from : undefined;
}

/**
 * @param {Json} view
 * @returns {Widget}
 */
function widgetOf(view) {
  const { clickable, checkable, scrollable, focusable, focused, long_clickable, is_password } = view;
  return {
    type: view.class ?? "",
    id: view.resource_id ?? "",
    text: view.text ?? "",
    description: view.content_description ?? "",
    bounds: view.bounds.flat(),
    isHidden: !view.visible,
    isDisabled: !view.enabled,
    isSelected: view.selected,
    isChecked: view.checked,
    onTap: clickable ? () => {} : undefined,
    claims: { clickable, checkable, scrollable, focusable, focused, "long-clickable": long_clickable, password: is_password },
  };
}
