// Prints the tables of scripts/bench from the results that exist, and writes its plots.
//   node summarize.mjs FOLDER SUBJECT...

import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { plot } from "../lib/plot.mjs";
import { actionsASecond, compare, gained, geometricMean, median, runsOf, secondsToReach } from "./figures.mjs";
import { TOOLS } from "./tools.mjs";

/** @import { Result, Run } from "./figures.mjs" */
/** @import { Usage } from "./processes.mjs" */

const [folder, ...names] = process.argv.slice(2);
const tools = Object.keys(TOOLS);
const CHARTS_IN_A_ROW = 2;

/** @param {string} name @returns {Result} */
function load(name) {
  const file = path.join(folder, name);
  try {
    const result = JSON.parse(readFileSync(file, "utf8"));
    if (result.format === 1) return result;
  } catch {
    // It gets the same remedy as another format.
  }
  console.error(`error: ${file} is no result that this script can read. Remove it.`);
  process.exit(2);
}

const stored = readdirSync(folder).filter((name) => name.endsWith(".json")).map(load).sort((a, b) => a.seed - b.seed);
const subjects = names
  .map((name) => ({ name, results: stored.filter(({ subject }) => subject === name) }))
  .filter(({ results }) => results.length > 0)
  .map((subject) => ({ ...subject, ours: runsOf(subject.results, "statewalk"), ...compare(subject.results) }));
const shown = subjects.flatMap(({ results }) => results);
if (shown.length === 0) {
  console.error(`error: ${folder} has no result for these subjects. Make some with scripts/bench, or give the --seconds that it had.`);
  process.exit(2);
}
const { seconds } = shown[0];

/** Empty for what was not measured. @param {number} value */
const number = (value, digits = 0, unit = "") =>
  Number.isFinite(value) ? value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }) + unit : "";
/** @param {number} value */
const time = (value) => (value === Infinity ? "not reached" : number(value, 1, " s"));
/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @param {Run[]} runs @param {keyof Usage} field */
const used = (runs, field) => runs.flatMap(({ usage }) => usage?.[field] ?? []);
/** What a tool printed stays text. @param {string} text */
const code = (text) => `\`${text.replace(/[`\p{Cc}]/gu, " ")}\``;

/** @param {number[]} values */
function withRange(values) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return number(median(values)) + (least < most ? ` (${number(least)}–${number(most)})` : "");
}

/** @param {string[]} columns A colon at the end aligns to the right. @param {(string | number)[][]} rows */
function table(columns, rows) {
  if (rows.length === 0) return;
  const line = (/** @type {(string | number)[]} */ cells) => `| ${columns.map((_, place) => cells[place] ?? "").join(" | ")} |`;
  const rule = `|${columns.map((column) => (column.endsWith(":") ? "---:|" : "---|")).join("")}`;
  console.log([line(columns.map((column) => column.replace(/:$/, ""))), rule, ...rows.map(line), ""].join("\n"));
}

function printTools() {
  const rows = subjects.flatMap(({ name, results, bestScore }) =>
    tools.flatMap((tool) => {
      const [tried, runs] = [results.filter((result) => result.tool === tool).length, runsOf(results, tool)];
      if (tried === 0) return [];
      const start = [name, tool, runs.length < tried ? `${runs.length} of ${tried}` : tried];
      if (runs.length === 0) return [[...start, "failed"]];
      return [[
        ...start,
        withRange(runs.map(gained)),
        bestScore >= 0 ? time(median(runs.map((run) => secondsToReach(run, bestScore)))) : "",
        number(median(runs.map(actionsASecond)), 1),
        withRange(runs.map(({ faults }) => faults.length)),
        number(Math.max(...used(runs, "ownMegabytes"))),
        number(Math.max(...used(runs, "allMegabytes"))),
      ]];
    }),
  );
  table(["app", "tool", "runs:", "blocks gained:", "time to the best peer's score:", "actions a second:", "faults:", "own MB:", "MB with browser:"], rows);
}

function printFailuresAndRestarts() {
  const lines = shown.flatMap((result) => {
    const which = `- ${result.tool} on ${result.subject}, run ${result.seed},`;
    if ("failure" in result) return `${which} failed: ${code(result.failure)}`;
    const { restarts } = result;
    return restarts.length > 0 ? `${which} was restarted ${counted(restarts.length, "time")}, first after ${code(restarts[0])}` : [];
  });
  if (lines.length > 0) console.log(`${lines.join("\n")}\n`);
}

function printComparison() {
  const rows = subjects.filter(({ ours }) => ours.length > 0).map(({ name, ours, bestPeer, ratio }) => [
    name,
    ours.length,
    number(median(ours.map(({ loading }) => loading))),
    bestPeer ?? "",
    number(ratio, 2),
    number(100 * median(used(ours, "cpuShare")), 1, "%"),
  ]);
  table(["app", "runs:", "loading alone:", "best peer", "statewalk's ratio to it:", "statewalk's share of the CPU:"], rows);
}

function printGoals() {
  const compared = subjects.filter(({ ratio }) => ratio > 0);
  const ours = subjects.flatMap((subject) => subject.ours);
  const ofCompared = `${counted(compared.length, "app")}, ${counted(compared.flatMap((subject) => subject.ours).length, "run")}`;
  const ofOurs = `${counted(new Set(ours.map(({ subject }) => subject)).size, "app")}, ${counted(ours.length, "run")}`;
  /** @type {(measure: string, goal: string, measured: string, isMet: boolean, from: string) => string[]} */
  const row = (measure, goal, measured, isMet, from) => (measured ? [measure, goal, measured, isMet ? "met" : "**missed**", from] : [measure, goal, "not measured"]);
  /** @param {string} name @param {number} goal */
  const speed = (name, goal) => {
    const runs = ours.filter(({ subject }) => subject === name);
    const rate = median(runs.map(actionsASecond));
    return row(`actions a second on ${name}`, `${goal}`, number(rate, 1), rate >= goal, counted(runs.length, "run"));
  };
  const mean = geometricMean(compared.map(({ ratio }) => ratio));
  const behind = compared.filter(({ isBehind }) => isBehind).map(({ name }) => name);
  const reach = median(compared.map((subject) => subject.secondsToReach));
  const cpu = 100 * Math.max(...subjects.map((subject) => median(used(subject.ours, "cpuShare"))).filter(Number.isFinite));
  const memory = Math.max(...used(ours, "ownMegabytes"));
  table(["measure", "goal", "measured", "verdict", "from"], [
    row("blocks gained against the best peer, geometric mean", "4 times", number(mean, 2, " times"), mean >= 4, ofCompared),
    row("apps on which it is behind", "none", compared.length > 0 ? behind.join(", ") || "none" : "", behind.length === 0, ofCompared),
    row("time to the best peer's final score, median", "5 s or less", time(reach), reach <= 5, ofCompared),
    speed("todomvc", 40),
    speed("svgedit", 15),
    row("own share of the CPU, on the worst app", "under 15%", number(cpu, 1, "%"), cpu < 15, ofOurs),
    row("own memory, in the worst run", "under 200 MB", number(memory, 0, " MB"), memory < 200, ofOurs),
  ]);
}

function printOwnRuns() {
  const rows = subjects.flatMap(({ name, ours }) =>
    ours.map(({ own, ...run }) => [
      ...[name, run.seed, number(gained(run)), number(actionsASecond(run), 1)],
      ...(own ? [own.states, `${own.findings} (${own.reproduced})`, own.stopReason, run.build] : []),
    ]),
  );
  table(["statewalk on", "seed:", "blocks gained:", "actions a second:", "states:", "findings (reproduced):", "stop reason", "build"], rows);
}

function printBuilds() {
  const lines = tools.flatMap((tool) => {
    const builds = shown.filter((result) => result.tool === tool).map(({ build }) => build);
    const each = [...new Set(builds)].map((build) => `${build} (${counted(builds.filter((other) => other === build).length, "run")})`);
    if (each.length > 1) return `- **The figures of ${tool} mix builds:** ${each.join(", ")}. Use \`--tools ${tool} --again\`.`;
    return each.map((build) => `- ${tool} ${build}`);
  });
  console.log(`Each run had ${seconds} s${seconds === 60 ? "" : ", while the goals are set for 60 s"}.\n\n${lines.join("\n")}\n`);
}

function writePlots() {
  const stops = Array.from({ length: 121 }, (_, stop) => (seconds * stop) / 120);
  /** @type {(runs: Run[]) => [number, number][]} */
  const line = (runs) =>
    runs.length === 0 ? [] : stops.map((stop) => [stop, median(runs.map(({ gainedAt }) => gainedAt.filter((at) => at <= stop * 1000).length))]);
  const charts = subjects
    .map(({ name, results }) => ({ title: `${name}: blocks gained`, unit: "seconds", suffix: "", lines: tools.map((tool) => line(runsOf(results, tool))) }))
    .filter(({ lines }) => lines.flat().length > 0);
  if (charts.length === 0) return;
  const rows = [];
  while (charts.length > 0) rows.push(charts.splice(0, CHARTS_IN_A_ROW));
  const file = path.join(folder, "peers.svg");
  writeFileSync(file, plot(tools, rows));
  console.error(`==> The plots are in ${file}`);
}

printBuilds();
printTools();
printFailuresAndRestarts();
printComparison();
printGoals();
printOwnRuns();
writePlots();
