// The tables and plots of the web benchmark.

import { writeFileSync } from "node:fs";
import { geometricMean, groups, median, number, plot, report, sideBySide, table } from "../runner/index.mjs";
import { compare, secondsToReach } from "./figures.mjs";

/** @import { Result } from "./figures.mjs" */

/**
 * A failed run has no figures, and so is in no median.
 * @param {Result} result @param {number} bestScore @returns {import("../runner/tables.mjs").Row}
 */
function rowOf(result, bestScore) {
  if ("failure" in result) return result;
  const { subject, side, seed, gainedAt, loading, faults, restarts, usage, own } = result;
  return {
    subject, side, seed,
    "blocks gained": gainedAt.length,
    "loading alone": loading,
    "seconds to the best peer's score": bestScore >= 0 ? secondsToReach(result, bestScore) : undefined,
    "actions a second": result.actions / result.secondsUsed,
    faults: faults.length,
    "own MB": usage?.ownMegabytes,
    "MB with browser": usage?.allMegabytes,
    "% of the CPU": usage && 100 * usage.cpuShare,
    ...own,
    ...(restarts.length > 0 && { restarts: restarts.length, "first restart after": restarts[0] }),
  };
}

/** @param {Result[][]} apps The results of each. @param {number} seconds */
function plots(apps, seconds) {
  const sides = [...new Set(apps.flat().map(({ side }) => side))];
  const stops = Array.from({ length: 121 }, (_, stop) => (seconds * stop) / 120);
  /** @type {(runs: number[][]) => [number, number][]} */
  const line = (runs) =>
    (runs.length === 0 ? [] : stops.map((stop) => [stop, median(runs.map((times) => times.filter((at) => at <= stop * 1000).length))]));
  const charts = apps.map((results) => ({
    title: `${results[0].subject}: blocks gained`, unit: "seconds", suffix: "",
    lines: sides.map((side) => line(results.flatMap((result) => (result.side === side && "gainedAt" in result ? [result.gainedAt] : [])))),
  }));
  return plot(sides, groups(charts, (chart) => `${Math.floor(charts.indexOf(chart) / 2)}`));
}

/** @param {Result[]} results @param {import("../runner/trials.mjs").Bench<{ seconds: number }>} bench */
export function summarize(results, { options, folder, seeds }) {
  const apps = groups(results, ({ subject }) => subject);
  const rows = apps.flatMap((own) => own.map((result) => rowOf(result, compare(own).bestScore)));
  table(["side", "build", "runs"], groups(results, ({ side, build }) => side + build).map((some) => [some[0].side, some[0].build, some.length]));
  report("app", rows);

  const compared = apps.map((own) => ({ app: own[0].subject, ...compare(own) })).filter(({ ratio }) => ratio > 0);
  const overall = [geometricMean(compared.map(({ ratio }) => ratio)), median(compared.map((each) => each.secondsToReach))];
  table(["app", "best peer", "statewalk's ratio to it", "seconds to its score", "behind"], [
    ...compared.map((each) => [each.app, each.bestPeer ?? "", number(each.ratio), number(each.secondsToReach), each.isBehind ? "**yes**" : "no"]),
    ...(compared.length > 1 ? [["geometric mean, and median", "", ...overall.map(number), ""]] : []),
  ]);
  sideBySide(rows.filter(({ seed }) => seeds.includes(seed)), ["blocks gained", "actions a second", "own MB"]);
  const drawn = apps.filter((own) => own.some((result) => "gainedAt" in result));
  if (drawn.length > 0) writeFileSync(`${folder}/peers.svg`, plots(drawn, options.seconds));
}
