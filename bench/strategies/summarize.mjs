// Prints the table of scripts/bench-strategies, and writes its plots.
//   node summarize.mjs FOLDER SECONDS ACTIONS SUBJECT...

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { plot } from "../lib/plot.mjs";

const STRATEGIES = ["default", "def", "rnd", "stylex-click", "stylex-events"];
const [SECONDS, ACTIONS, COVERED] = [0, 1, 2];

/** @typedef {{points: number[][], scripts: Record<string, number>}} Run See examples/coverage_curve.rs in crates/web. */

const [folder, seconds, actions, ...subjects] = process.argv.slice(2);

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

/** @param {string} subject @param {string} strategy @returns {Run[]} */
function runsOf(subject, strategy) {
  const names = readdirSync(folder).filter((name) => name.startsWith(`${subject}.${strategy}.`) && name.endsWith(".json"));
  return names.map((name) => JSON.parse(readFileSync(path.join(folder, name), "utf8")));
}

/**
 * What each run had covered by then. Until its first measurement, that is what loading covers.
 * @param {Run[]} runs
 * @param {number} axis
 * @param {number} limit
 */
function coveredBy(runs, axis, limit) {
  return runs.map(({ points }) => (points.findLast((point) => point[axis] <= limit) ?? points[0])[COVERED]);
}

const rows = subjects.map((subject) => {
  const runs = STRATEGIES.map((strategy) => runsOf(subject, strategy));
  const total = sum(Object.values(Object.assign({}, ...runs.flat().map((run) => run.scripts))));
  /** @param {Run[]} some @param {number} axis @param {number} limit */
  const percents = (some, axis, limit) => coveredBy(some, axis, limit).map((covered) => (100 * covered) / total);
  return { subject, runs, total, percents };
});

/** @param {number[]} percents */
const mean = (percents) => sum(percents) / percents.length;
/** @param {number[]} percents */
const cell = (percents) => `${mean(percents).toFixed(1)} (${Math.min(...percents).toFixed(1)}–${Math.max(...percents).toFixed(1)})`;
const axes = [
  { axis: ACTIONS, end: Number(actions), unit: "actions" },
  { axis: SECONDS, end: Number(seconds), unit: "seconds" },
];

console.log(`| subject | after | ${STRATEGIES.map((name) => `\`${name}\``).join(" | ")} |`);
console.log(`|---|---|${"---:|".repeat(STRATEGIES.length)}`);
for (const { subject, runs, percents } of rows) {
  for (const { axis, end, unit } of axes) {
    console.log(`| ${subject} | ${end} ${unit} | ${runs.map((some) => cell(percents(some, axis, end))).join(" | ")} |`);
  }
}
console.log();
for (const { subject, runs, total, percents } of rows) {
  const short = runs.flat().filter(({ points }) => points[points.length - 1][ACTIONS] < Number(actions)).length;
  const loading = mean(percents(runs.flat(), ACTIONS, 0)).toFixed(1);
  console.log(`${subject}: ${total} characters, ${loading}% by loading. ${short} of ${runs.flat().length} runs made fewer than ${actions} actions.`);
}

const charts = rows.map(({ subject, runs, percents }) =>
  axes.map(({ axis, end, unit }) => {
    const stops = Array.from({ length: end + 1 }, (_, stop) => stop);
    /** @type {(some: Run[]) => [number, number][]} */
    const line = (some) => stops.map((stop) => [stop, mean(percents(some, axis, stop))]);
    return { title: subject, unit, suffix: "%", lines: runs.map(line) };
  }),
);
writeFileSync(path.join(folder, "strategies.svg"), plot(STRATEGIES, charts));
