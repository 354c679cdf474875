// Counts the published bugs of ../java/bugs.tsv that statewalk shows.
// A bug is found if a walk of the buggy release has a finding that matches its methods and its evidence: see found.txt.
// It is flagged if that release, checked against a baseline of the fixed one, has a change that calls one of its
// methods. That may be another difference between the releases, so read matches.txt.
// With --two-builds, it is flagged if `statewalk java --against` the fixed release has such a change, or a new finding.

import { existsSync, writeFileSync } from "node:fs";
import { ROOT, again, against, define, fetchOnly, flag, jars, pick, picking, readRows, report, run, statewalk, sum, whole } from "../runner/index.mjs";

/** @param {string[]} row */
function fetchBug([name, artifact, buggy, fixed, dependencies, className, methods, evidence]) {
  const classpathOf = (/** @type {string} */ version) => jars([`${artifact}:${version}`, ...(dependencies.match(/\S+:\S+/g) ?? [])]).join(":");
  return { name, className, buggy: classpathOf(buggy), fixed: classpathOf(fixed), call: new RegExp(`\\b(?:${methods})\\(`), evidence };
}

/**
 * What statewalk did not get as far as is undefined.
 * @param {ReturnType<typeof fetchBug>} bug @param {import("../runner/trials.mjs").Trial} trial
 * @param {number} seconds @param {boolean} comparesBuilds
 */
async function examine({ className, buggy, fixed, call, evidence }, { side, out }, seconds, comparesBuilds) {
  /** The summary of a command that got to the end, whatever the verdict. @param {string} step @param {string[]} args */
  async function summaryOf(step, ...args) {
    const { summary } = await statewalk({ side, out: `${out}/${step}` }, args, { codes: "any", budget: seconds });
    return summary?.stop_reason === "error" ? undefined : summary;
  }
  /**
   * Writes the findings or changes that match into a file, and counts them.
   * @type {(file: string, all: any[], isMatch: (item: any) => boolean) => number}
   */
  function count(file, all, isMatch) {
    const matching = all.filter((item) => item.steps.some((/** @type {string} */ step) => call.test(step)) && isMatch(item));
    writeFileSync(`${out}/${file}`, matching.map(({ id, message, expected, actual, steps }) =>
      `[${id}] ${message ?? `expected: ${expected}\nactual: ${actual}`}\n  ${steps.join("\n  ")}\n\n`).join(""));
    return matching.length;
  }
  const walk = ["java", className, "--time", `${seconds}s`, "--classpath"];
  if (comparesBuilds) {
    const summary = await summaryOf("against", ...walk, buggy, "--against", fixed);
    const shown = summary && count("matches.txt", [...summary.changes, ...summary.findings], ({ known, actual }) => !known && !/is gone/.test(actual));
    return { flagged: summary && shown > 0, "that match": shown, changes: summary?.changes.length, "ran to the end": Boolean(summary) };
  }

  const findings = (await summaryOf("buggy", ...walk, buggy))?.findings;
  // The evidence is matched against the message and the top frames, one on each line.
  const found = findings && count("found.txt", findings, ({ message, stack }) =>
    evidence !== "-" && new RegExp(evidence).test([message, ...(stack ?? []).slice(0, 10)].join("\n")));

  const baseline = `${out}/fixed.baseline`;
  // A walk that has findings may make `accept` fail, and still leave a baseline.
  if (await summaryOf("fixed", ...walk, fixed)) {
    await run([side.binary, "accept", `${out}/fixed`, "--baseline", baseline], { log: `${out}/accept.log`, codes: "any" });
  }
  const changes = existsSync(baseline) ? (await summaryOf("check", "check", baseline, "--classpath", buggy))?.changes : undefined;
  const flagged = changes && count("matches.txt", changes, ({ actual }) => !/is gone|no longer compiles/.test(actual));
  return {
    found: findings && found > 0, "findings that match": found, findings: findings?.length,
    flagged: changes && flagged > 0, "changes that match": flagged, changes: changes?.length,
    either: found > 0 || flagged > 0, "ran to the end": Boolean(findings && changes),
  };
}

export default define({
  about: "The published bugs of Java libraries that a walk finds, or a baseline flags",
  needs: "need_jdk",
  options: {
    ...picking("bugs"),
    seconds: whole(10, "The length of each walk"),
    jobs: whole(1, "How many bugs run at once"),
    "two-builds": flag("Compare the two releases in one run, in place of the walks and the baseline"),
    fetch: fetchOnly,
    against,
    again,
  },
  short: "--only CODEC-*,CLI-* --seconds 5",
  async run(bench) {
    const { seconds, jobs, fetch } = bench.options;
    const bugs = pick(readRows(`${ROOT}/bench/java/bugs.tsv`).slice(1), bench.options, ([id]) => [id]).map(fetchBug);
    if (fetch) return;
    await bench.warmUpJava();
    report("bug", await bench.trials(bugs, (bug, trial) => examine(bug, trial, seconds, bench.options["two-builds"]), { jobs }), { all: [sum] });
  },
});
