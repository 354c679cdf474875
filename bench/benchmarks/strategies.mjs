// Repeats the StyleX paper's second experiment, and times the model's share of a step.

import { writeFileSync } from "node:fs";
import {
  BROWSER, against, buildExample, cell, define, install, mean, number, parts, percentile, pick, picking, plot, readText, report, run, seeding, shell,
  sideBySide, statewalk, sum, table, whole, withFiles,
} from "../runner/index.mjs";

/** @typedef {import("../runner/trials.mjs").Bench<{ seconds: number, actions: number }>} Bench */

const SUBJECTS = ["jsoneditor", "adminlte", "svgedit", "swagger"];
const STRATEGIES = ["default", "def", "rnd", "stylex-click", "stylex-events"];
/** The fields of a point. See examples/coverage_curve.rs in crates/web. */
const [SECONDS, ACTIONS, COVERED] = [0, 1, 2];

/** @param {string[]} subjects @param {Bench} bench */
async function coverage(subjects, bench) {
  const { seconds, actions } = bench.options;
  shell("need_command taskset taskset util-linux");
  const binary = buildExample("statewalk-web", "coverage_curve");
  const axes = [{ axis: ACTIONS, end: actions, unit: "actions" }, { axis: SECONDS, end: seconds, unit: "seconds" }];
  const [freeCores, plan] = [[0, 1], { jobs: 2, sides: [], peers: STRATEGIES.map((name) => ({ name, binary, build: "example" })) }];
  const rows = [], charts = [];
  for (const subject of subjects) {
    const runs = await withFiles(install(subject), `${bench.folder}/serve.log`, (url) => bench.trials([subject], async (_, { side, seed, out }) => {
      const core = freeCores.splice(0, 1)[0];
      const command = ["taskset", "-c", core, binary, url, BROWSER, side.name, seed, seconds, actions];
      const { printed } = await run(command, { log: `${out}.log`, capture: true, budget: seconds });
      freeCores.push(core);
      return /** @type {{ points: number[][], scripts: Record<string, number> }} */ (JSON.parse(printed));
    }, plan));
    const total = sum(Object.values(Object.assign({}, ...runs.map(({ scripts }) => scripts))));
    /**
     * What each run had covered by then. Until its first measurement, that is what loading covers.
     * @type {(some: typeof runs, axis: number, limit: number) => number[]}
     */
    const percents = (some, axis, limit) =>
      some.map(({ points }) => (100 * (points.findLast((point) => point[axis] <= limit) ?? points[0])[COVERED]) / total);
    const byStrategy = STRATEGIES.map((name) => runs.filter(({ side }) => side === name));
    rows.push(...axes.map(({ axis, end, unit }) => [subject, `${end} ${unit}`, ...byStrategy.map((some) => cell(percents(some, axis, end), mean))]));
    const short = runs.filter(({ points }) => points[points.length - 1][ACTIONS] < actions).length;
    const loading = number(mean(percents(runs, ACTIONS, 0)));
    console.log(`${subject}: ${total} characters, ${loading}% by loading. ${short} of ${runs.length} runs made fewer than ${actions} actions.\n`);
    charts.push(axes.map(({ axis, end, unit }) => {
      /** @type {[number, number][][]} */
      const lines = byStrategy.map((some) => Array.from({ length: end + 1 }, (_, stop) => [stop, mean(percents(some, axis, stop))]));
      return { title: subject, unit, suffix: "%", lines };
    }));
  }
  table(["subject", "after", ...STRATEGIES], rows);
  writeFileSync(`${bench.folder}/strategies.svg`, plot(STRATEGIES, charts));
}

/** The milliseconds that each snapshot spends on style signatures, by statewalk's log. @param {string[]} subjects @param {Bench} bench */
async function cost(subjects, bench) {
  const names = subjects.flatMap((subject) => ["default", "stylex-click", "stylex-events"].map((strategy) => `${subject} ${strategy}`));
  const results = await bench.trials(names, async (name, trial) => {
    const [subject, strategy] = name.split(" ");
    await withFiles(install(subject), `${bench.folder}/serve.log`, (url) =>
      statewalk(trial, ["web", url, "-v", "--strategy", strategy, "--actions", bench.options.actions, "--seed", 1, "--workers", 1]));
    const millis = [...readText(`${trial.out}.log`).matchAll(/judged looks millis=(\S+)/g)].map(([, each]) => Number(each));
    return { "median ms": percentile(millis, 0.5), "90th percentile": percentile(millis, 0.9), "mean ms": mean(millis) };
  }, { seeds: [1] });
  report("subject and strategy", results);
  sideBySide(results, ["median ms", "mean ms"]);
}

export default define({
  about: "The coverage of the five web strategies, and what the style model costs",
  needs: "need_browser",
  options: {
    ...picking("apps"),
    seconds: whole(30, "A run for coverage lasts at least this long"),
    actions: whole(100, "A run takes at least this many actions"),
    ...seeding(5),
    against,
  },
  operands: parts(["coverage", "cost"]),
  short: "--only jsoneditor --runs 2 --seconds 10 --actions 40",
  async run(bench) {
    for (const part of bench.operands) await (part === "cost" ? cost : coverage)(pick(SUBJECTS, bench.options), bench);
  },
});
