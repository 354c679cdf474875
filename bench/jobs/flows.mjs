// Compares the flows that Node-RED has deployed with those that it started with.

import { readFileSync, readdirSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";

/** @typedef {{ id: string, type: string, wires?: string[][], [field: string]: unknown }} Item A node, a tab or the like, as in flows.json. */

const NO_NODES = ["tab", "subflow", "group", "junction"];
/** What changes on the canvas, without the node's dialog. `l` shows its label, `d` disables it, and `g` is its group. */
const NO_SETTINGS = ["id", "type", "x", "y", "z", "g", "l", "d", "active", "wires", "links"];
const BLANKS = ["", false, null];

/**
 * For each type of the recipe, the values that a field has without being edited. A field that is not listed is blank.
 * Recorded from Node-RED 4.0.9, after dropping a node on the canvas, and again after pressing Done in its dialog.
 * @type {Record<string, Record<string, unknown[]>>}
 */
const UNEDITED = {
  inject: { props: [[{ p: "payload" }, { p: "topic", vt: "str" }]], onceDelay: [0.1, "0.1", ""], payloadType: ["date"] },
  debug: { tosidebar: [true], complete: ["false", "payload"], targetType: ["msg"], statusType: ["auto"] },
  catch: {},
  "link in": {},
  "link call": { linkType: ["static"], timeout: ["30"] },
  "link out": { mode: ["link"] },
  comment: {},
  switch: { property: ["payload"], propertyType: ["msg"], rules: [[{ t: "eq", v: "", vt: "str" }]], checkall: ["true"], outputs: [1] },
  change: { rules: [[{ t: "set", p: "payload", pt: "msg", to: "", tot: "str" }]] },
  range: { action: ["scale"], property: ["payload"] },
  template: {
    field: ["payload"], fieldType: ["msg"], format: ["handlebars"], syntax: ["mustache"], output: ["str"],
    template: ["This is the payload: {{payload}} !"],
  },
  delay: {
    pauseType: ["delay"], timeout: ["5"], timeoutUnits: ["seconds"], rate: ["1"], nbRateUnits: ["1"], rateUnits: ["second"],
    randomFirst: ["1"], randomLast: ["5"], randomUnits: ["seconds"], outputs: [1],
  },
  json: { property: ["payload"] },
};

/** The fields in which a node differs from a new one. The editor numbers some by itself, as in "debug 2". @param {Item} node */
const settingsOf = (node) => Object.fromEntries(Object.entries(node).filter(([field, value]) =>
  !NO_SETTINGS.includes(field)
  && !(field === "name" && new RegExp(`^${node.type} \\d+$`).test(String(value)))
  && !(UNEDITED[node.type][field] ?? BLANKS).some((unedited) => isDeepStrictEqual(unedited, value))));

/** @param {Item[]} items */
const wiresOf = (items) => items.flatMap(({ id, wires = [] }) => wires.flatMap((targets, port) => targets.map((to) => `${id} ${port} ${to}`)));

/** The items of the flows that the editor offers to import. @param {string} folder @returns {Item[]} */
export const examplesIn = (folder) => readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".json")).flatMap((name) => JSON.parse(readFileSync(`${folder}/${name}`, "utf8")));

/** @param {Item[]} deployed @param {Item[]} seeded @param {Item[]} examples */
export function countInFlows(deployed, seeded, examples) {
  const added = deployed.filter(({ id }) => !seeded.some((item) => item.id === id));
  const seededWires = wiresOf(seeded);

  /** A new node may also be a copy, or come from an example. @param {Item} node */
  function isEdited(node) {
    const before = seeded.find(({ id }) => id === node.id);
    const origins = before ? [before] : [{ id: "", type: node.type }, ...seeded, ...examples].filter(({ type }) => type === node.type);
    return !origins.some((origin) => isDeepStrictEqual(settingsOf(origin), settingsOf(node)));
  }
  return {
    "new node": added.filter(({ type }) => !NO_NODES.includes(type)).length,
    "new flow": added.filter(({ type }) => type === "tab").length,
    "edited node": deployed.filter((node) => node.type in UNEDITED && isEdited(node)).length,
    "new wire": wiresOf(deployed).filter((wire) => !seededWires.includes(wire)).length,
  };
}
