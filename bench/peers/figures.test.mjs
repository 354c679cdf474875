import assert from "node:assert/strict";
import { test } from "node:test";
import { beyondLoading, compare } from "./figures.mjs";

/** @import { Result } from "./figures.mjs" */

const heading = { subject: "app", seed: 1, build: "1" };

/** A run that gains one block each second. @param {string} tool @param {number} blocks @returns {Result} */
function run(tool, blocks) {
  const gainedAt = Array.from({ length: blocks }, (_, index) => 1000 * (index + 1));
  return { ...heading, side: tool, gainedAt, loading: 5, faults: [], actions: 1, secondsUsed: 60, restarts: [] };
}

/** @param {string} tool @returns {Result} */
const failed = (tool) => ({ ...heading, side: tool, failure: "no browser" });

test("neither what loading does nor what comes too late is gained", () => {
  const fault = (/** @type {number} */ at) => ({ at, message: "oops" });
  const log = { blocks: { 1: 10, 2: 2000, 3: 900, 4: 2001 }, faults: { always: fault(10), found: fault(500), late: fault(2001) } };
  const loading = { blocks: { 1: 10, 5: 20 }, faults: { always: fault(10) } };
  assert.deepEqual(beyondLoading(log, loading, 2), { loading: 2, gainedAt: [900, 2000], faults: ["found oops"] });
});

test("the best peer is the one with the highest median, and not with the best run", () => {
  const results = [run("lucky", 1), run("lucky", 2), run("lucky", 50), run("steady", 4), run("steady", 5), run("statewalk", 9)];
  assert.deepEqual(compare(results), { bestPeer: "steady", bestScore: 4.5, ratio: 2, isBehind: false, secondsToReach: 5 });
});

test("a score that most runs stay below is never reached", () => {
  const results = [run("peer", 8), run("statewalk", 2), run("statewalk", 4), run("statewalk", 9)];
  assert.deepEqual(compare(results), { bestPeer: "peer", bestScore: 8, ratio: 0.5, isBehind: true, secondsToReach: Infinity });
});

test("a failed run is not a score of zero", () => {
  assert.equal(compare([failed("peer"), failed("peer"), run("peer", 6), run("statewalk", 6)]).ratio, 1);
  assert.equal(compare([failed("peer"), run("statewalk", 6)]).ratio, NaN);
  assert.equal(compare([run("peer", 6), failed("statewalk")]).ratio, NaN);
});

test("the binary of --against is no peer", () => {
  assert.equal(compare([run("against", 9), run("peer", 3), run("statewalk", 6)]).ratio, 2);
});
