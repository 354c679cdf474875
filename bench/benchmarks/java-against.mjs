// Compares two releases of Java libraries with `statewalk java --against`, and each newer one with a copy of itself.
// The changes are saved in changes.txt, for whoever labels them.

import { copyFileSync, writeFileSync } from "node:fs";
import { ROOT, again, define, fetchOnly, jars, pick, picking, readRows, report, statewalk, sum, whole } from "../runner/index.mjs";

/** @param {string[]} row */
function fetchPairs([name, packageName, artifact, older, newer]) {
  const [oldJar, newJar] = jars([`${artifact}:${older}`, `${artifact}:${newer}`]);
  jars([`${artifact}:${older}:jar:sources`, `${artifact}:${newer}:jar:sources`], "sources");
  return [
    { name: `${name} ${older} to ${newer}`, packageName, oldJar, newJar },
    { name: `${name} ${newer} twice`, packageName, oldJar: newJar, newJar },
  ];
}

/** @param {ReturnType<typeof fetchPairs>[number]} pair @param {import("../runner/trials.mjs").Trial} trial @param {number} seconds */
async function compare({ packageName, oldJar, newJar }, { side, out }, seconds) {
  // So that identical builds lie in two places too.
  const copy = `${out}-old.jar`;
  copyFileSync(oldJar, copy);
  const args = ["java", `${packageName}.*`, "--classpath", newJar, "--against", copy, "--time", `${seconds}s`];
  const { summary } = await statewalk({ side, out }, args, { codes: "any", budget: seconds });
  /** @type {any[]} */
  const changes = summary.changes;
  writeFileSync(`${out}/changes.txt`, changes.map(({ id, expected, actual, steps }) =>
    `[${id}] old: ${expected}\nnew: ${actual}\n  ${steps.join("\n  ")}\n\n`).join(""));
  const { changed_code: changed, fixed, old_findings: old } = summary.against;
  return {
    verdict: summary.verdict, changes: changes.length, "old findings": old.length, fixed: fixed.length,
    "changed methods": changed.length, "of those, run": changed.filter((/** @type {any} */ method) => method.has_run).length,
  };
}

export default define({
  about: "The changes between two releases of Java libraries, and the false alarms between identical builds",
  needs: "need_jdk",
  options: { ...picking("pairs"), seconds: whole(60, "The length of each run"), fetch: fetchOnly, again },
  short: "--only commons-cli* --seconds 30",
  async run(bench) {
    const pairs = pick(readRows(`${ROOT}/bench/java/releases.tsv`).flatMap(fetchPairs), bench.options, ({ name }) => [name]);
    if (bench.options.fetch) return;
    await bench.warmUpJava();
    report("pair", await bench.trials(pairs, (pair, trial) => compare(pair, trial, bench.options.seconds)), { all: [sum] });
  },
});
