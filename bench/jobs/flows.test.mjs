import assert from "node:assert/strict";
import { test } from "node:test";
import { countInFlows } from "./flows.mjs";

/** @import { Item } from "./flows.mjs" */

const tab = { id: "t1", type: "tab", label: "Orders" };
const inject = { id: "n1", type: "inject", name: "Start", props: [{ p: "payload" }], payload: "hi", payloadType: "str", x: 150, wires: [["n2"]] };
const debug = { id: "n2", type: "debug", name: "Log", active: true, tosidebar: true, complete: "payload", wires: [] };
const dropped = { id: "a", type: "debug", name: "debug 1", active: true, tosidebar: true, console: false, complete: "false", statusType: "auto" };
const example = { id: "e", type: "comment", name: "Read me" };
const seeded = [tab, inject, debug];

/** @param {Item[]} deployed */
const done = (deployed) => Object.entries(countInFlows(deployed, seeded, [example])).flatMap(([job, count]) => (count > 0 ? job : []));

test("moving, deleting, or closing a dialog with Done is no job", () => {
  assert.deepEqual(done(seeded), []);
  assert.deepEqual(done([tab]), []);
  assert.deepEqual(done([tab, { ...inject, x: 9, repeat: "", once: false, onceDelay: "" }, { ...debug, active: false, targetType: "msg" }]), []);
});

test("a node that is dropped, copied or imported is new, and not edited", () => {
  for (const node of [dropped, { ...debug, id: "a" }, { ...example, id: "a" }, { id: "a", type: "subflow:1" }]) {
    assert.deepEqual(done([...seeded, node]), ["new node"]);
  }
});

test("a changed or cleared setting is an edit", () => {
  assert.deepEqual(done([tab, { ...inject, payload: "" }, debug]), ["edited node"]);
  assert.deepEqual(done([tab, inject, { ...debug, tosidebar: false }]), ["edited node"]);
  assert.deepEqual(done([...seeded, { ...dropped, name: "Mine" }]), ["new node", "edited node"]);
});

test("a tab is a flow, and a subflow is not", () => {
  assert.deepEqual(done([...seeded, { id: "t2", type: "tab" }]), ["new flow"]);
  assert.deepEqual(done([...seeded, { id: "s", type: "subflow" }]), []);
});

test("a wire is new if it joins other ports", () => {
  assert.deepEqual(done([tab, { ...inject, wires: [["a"]] }, debug, dropped]), ["new node", "new wire"]);
});
