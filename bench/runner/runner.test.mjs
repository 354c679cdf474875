import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { Failure, Misuse } from "./messages.mjs";
import { again, define, duration, parse, parts, pick, picking, seeding, whole } from "./options.mjs";
import { SCRATCH, TIME_LIMIT, inParallel, run, serve } from "./processes.mjs";
import { fileAt } from "./servers.mjs";
import { geometricMean, mean, median, percentile, sample } from "./statistics.mjs";
import { cell, compareSides } from "./tables.mjs";
import { Bench } from "./trials.mjs";

const benchmark = define({
  about: "A test",
  options: { ...picking("apps"), ...seeding(3), seconds: whole(60, ""), time: duration(1, ""), again },
  operands: parts(["a", "b"], ["long"]),
  short: "--seconds 5 --runs 1 a",
  async run() {},
});
const parsed = (/** @type {string} */ line) => parse(benchmark, line.split(" ").filter(Boolean));
const seedsOf = (/** @type {object} */ options) => new Bench(SCRATCH, options, []).seeds;
const side = (/** @type {string} */ name, build = "1") => ({ name, build, binary: "" });

test("--short replaces the defaults, and the user's own arguments replace it", () => {
  const [plain, short, own] = ["", "--short", "--seconds 9 --short long"].map(parsed);
  assert.deepEqual([plain.options.seconds, seedsOf(plain.options), plain.operands], [60, [1, 2, 3], ["a", "b"]]);
  assert.deepEqual([short.options.seconds, seedsOf(short.options), short.operands], [5, [1], ["a"]]);
  assert.deepEqual([own.options.seconds, seedsOf(own.options), own.operands], [9, [1], ["long"]]);
});

test("each kind of option is read, and a wrong one is refused", () => {
  const { options } = parsed("--seeds 4,0 --time 2m --only x,y* --again");
  assert.deepEqual([seedsOf(options), options.time, options.only, options.again], [[4, 0], 120, ["x", "y*"], true]);
  for (const line of ["--seconds 0", "--seconds 1.5", "--seconds", "--seeds x", "--only ,", "--fast", "c"]) {
    assert.throws(() => parsed(line), Misuse, line);
  }
});

test("patterns pick and skip, and one that matches nothing is refused", () => {
  /** @type {(only: string[], skip?: string[]) => string[]} */
  const picked = (only, skip = []) => pick(["a.b", "axb", "c-1", "c-2"], { only, skip }, (name) => [name]);
  assert.deepEqual([picked(["a.b"]), picked(["c-[!1]", "a?b"]), picked(["*"], ["c*"])], [["a.b"], ["a.b", "axb", "c-2"], ["a.b", "axb"]]);
  assert.throws(() => picked(["a"]), Misuse);
  assert.throws(() => picked(["*"], ["d"]), Misuse);
});

test("the averages are those of a textbook", () => {
  assert.deepEqual([median([10, 2, 9]), median([4, 1]), median([1, Infinity, Infinity]), median([])], [9, 2.5, Infinity, NaN]);
  assert.equal(geometricMean([2, 8]).toFixed(9), "4.000000000");
  assert.deepEqual([0.5, 0.9].map((share) => percentile([10, 9, 8, 7, 6, 5, 4, 3, 2, 1], share)), [5, 9]);
});

test("a seed always gives the same sample", () => {
  assert.deepEqual(sample([0, 1, 2, 3, 4, 5, 6, 7, 8, 9], 4, 1), [8, 3, 6, 5]);
});

test("the binaries take turns at going first, and the peers follow", async () => {
  const bench = new Bench(path.join(SCRATCH, "turns"), { runs: 2 }, []);
  const results = await bench.trials(["x", "y"], async () => ({}), { sides: [side("a"), side("b")], peers: [side("p")] });
  assert.equal(results.map((each) => each.seed + each.subject + each.side).join(" "), "1xa 1xb 1xp 1yb 1ya 1yp 2xb 2xa 2xp 2ya 2yb 2yp");
});

test("a cell has the range of its numbers, counts its booleans, and says if some are missing", () => {
  const cells = [[1234.5], [2, 0.5, 9], [1, undefined], [Infinity], [false], [true, false, undefined], ["a|b", "a|b"], [undefined]]
    .map((values) => cell(values));
  assert.deepEqual(cells, ["1,235", "2 (0.5–9)", "1 (of 1)", "never", "**no**", "1 of 3", "a b", ""]);
  assert.equal(cell([1, 2, 6], mean, false), "3");
});

test("two sides are compared by their medians, and a missing one gives no ratio", () => {
  /** @type {(subject: string, side: string, ...values: number[]) => { subject: string, side: string, blocks: number }[]} */
  const runs = (subject, name, ...values) => values.map((blocks) => ({ subject, side: name, blocks }));
  const results = [
    ...runs("apart", "statewalk", 7, 8, 30), ...runs("apart", "against", 1, 3),
    ...runs("level", "statewalk", 4, 6), ...runs("level", "against", 5, 5),
    ...runs("alone", "statewalk", 2),
  ];
  assert.deepEqual(compareSides(results, ["blocks"]), [
    ["blocks", "apart", "8 (7–30)", "2 (1–3)", "4", "**no**"],
    ["blocks", "level", "5 (4–6)", "5", "1", "yes"],
    ["blocks", "alone", "2", "", "", ""],
    ["blocks", "geometric mean of 2", "", "", "2", ""],
  ]);
});

test("a result is saved at once, and reused only for its own build and without --again", async () => {
  const folder = path.join(SCRATCH, "reuse");
  /** @type {(build: string, again: boolean | undefined, value: string) => Promise<string>} */
  const taken = async (build, again, value) =>
    (await new Bench(folder, { again }, []).trials(["x"], async () => ({ value }), { sides: [side("a", build)] }))[0].value;
  const values = [await taken("1", false, "a"), await taken("1", false, "b"), await taken("1", true, "c")];
  values.push(await taken("2", false, "d"), await taken("2", undefined, "e"));
  assert.deepEqual(values, ["a", "a", "c", "d", "e"]);

  const bench = new Bench(folder, {}, []);
  const failOnX = async (/** @type {string} */ name) => (name === "x" ? Promise.reject(new Failure("no browser")) : {});
  await assert.rejects(bench.trials(["y", "x"], failOnX, { sides: [side("a")] }));
  assert.deepEqual(bench.saved(["x", "y"], ["a", "b"]), [{ subject: "y", side: "a", seed: 1, build: "1" }]);
});

test("a route cannot climb out of its folder", async () => {
  const folder = new URL("../baseline/clock", import.meta.url).pathname;
  assert.equal((await fileAt(folder, "/../")).name, "index.html");
  await assert.rejects(fileAt(folder, "/%2e%2e/serve.mjs"), /ENOENT/);
});

test("a process ends at its deadline, and so do its children", { timeout: 60_000 }, async () => {
  // The child holds the captured pipe open, so `run` returns only once that is gone too.
  const { code, ending } = await run(["sh", "-c", "sleep 600 & wait"], { capture: true, deadline: 0.2, codes: "any" });
  assert.deepEqual([code, ending], [null, TIME_LIMIT]);
  assert.equal((await run(["sh", "-c", "sleep 600 & echo left"], { capture: true })).printed, "left\n");
});

test("a wrong exit code, a missing program and a server that quits are failures", async () => {
  await assert.rejects(run(["sh", "-c", "exit 3"], { codes: [0, 1] }), /exit code 3/);
  await assert.rejects(run([path.join(SCRATCH, "missing")]), /ENOENT/);
  await assert.rejects(serve(["true"], path.join(SCRATCH, "serve.log")), /did not start/);
});

test("work in parallel keeps its order and its limit", async () => {
  let [active, most] = [0, 0];
  const results = await inParallel([30, 1, 10, 1], 2, async (millis) => {
    most = Math.max(most, ++active);
    await new Promise((resolve) => setTimeout(resolve, millis));
    active--;
    return millis;
  });
  assert.deepEqual([results, most], [[30, 1, 10, 1], 2]);
});
