// Counts the false alarms of `statewalk web --against`, and the planted faults that it catches. They are those of ../baseline.

import { FAULTS } from "../baseline/proxy-faults.mjs";
import { filesOf, serveEdited } from "../baseline/serve.mjs";
import { VARIANTS } from "../baseline/variants.mjs";
import {
  ROOT, again, allSubjects, ask, define, groups, oneTo, parts, pick, picking, report, serveBehind, shell, statewalk, sum, whole,
} from "../runner/index.mjs";

/**
 * @typedef {{ name: string, subject: string, kind: string, edits?: import("../baseline/variants.mjs").Edit[] }} Case
 * @typedef {{ url: string, stop: () => unknown }} Build
 */

/** They have a login and data that lasts. */
const APPS = ["gitea", "wagtail", "nodered"];
const STATIC = ["react", "vue", "jsoneditor", "adminlte", "clock", "svgedit", "pdfjs"];
const OVERTIME_SECONDS = 45;
const RELEASED = ["jsoneditor", "adminlte", "svgedit"];

/** @type {Record<string, Case[]>} */
const PARTS = {
  alarms: [
    ...[...STATIC, ...APPS].map((subject) => ({ name: `${subject}-identical`, subject, kind: "identical" })),
    ...VARIANTS.filter(({ kind }) => kind === "refactoring"),
  ],
  faults: [...VARIANTS.filter(({ kind }) => kind === "fault"), ...FAULTS.map((fault) => ({ ...fault, kind: "proxy fault" }))],
  releases: RELEASED.map((subject) => ({ name: `${subject}-releases`, subject, kind: "releases" })),
};

/** The old build and the new. An app's have fresh data each. @param {Case} planted @param {number} port @param {string} out @returns {Promise<Build[]>} */
async function serveBoth({ name, subject, kind, edits }, port, out) {
  if (APPS.includes(subject)) {
    const builds = [];
    for (const side of [0, 1]) builds.push(await serveBehind("proxy", subject, port + side, `${out}-serve-${side}.log`));
    if (kind === "proxy fault") await ask(builds[1].url, `/__proxy/plant?${name}`, "POST");
    return builds;
  }
  const { folder, entry } = filesOf(subject);
  const installOld = () => shell(`SUBJECTS=${ROOT}/bench/baseline/releases.sh bench/subjects/subject install "$1" >&3`, `${subject}_old`).split("\n")[0];
  const builds = [await serveEdited(kind === "releases" ? installOld() : folder), await serveEdited(folder, edits)];
  return builds.map(({ url, stop }) => ({ url: url + entry, stop }));
}

/** @param {Case} planted @param {import("../runner/trials.mjs").Trial} trial @param {{ port: number, seconds: number }} options */
async function compare(planted, trial, { port, seconds }) {
  const [old, next] = await serveBoth(planted, port, trial.out);
  const { user, password = "" } = allSubjects().find(({ name }) => name === planted.subject) ?? {};
  const args = ["web", next.url, "--against", old.url, "--seed", trial.seed, "--time", `${seconds}s`, ...(user ? ["--login", user] : [])];
  const { code, ending, summary } = await statewalk(trial, args, { env: { STATEWALK_PASSWORD: password }, budget: seconds + OVERTIME_SECONDS, codes: "any" });
  const fired = planted.kind === "proxy fault" ? await ask(next.url, "/__proxy/fired") : undefined;
  for (const build of [old, next]) await build.stop();
  const isNew = (/** @type {{ known?: boolean, doubt?: string }} */ { known, doubt }) => !known && !doubt;
  const [changes, findings] = [summary?.changes.length ?? 0, summary?.findings.filter(isNew).length ?? 0];
  // A run that fails without meeting the fault has given a false alarm.
  const verdict = planted.kind.endsWith("fault") ? { fired, caught: code === 1 && fired !== 0 } : planted.kind !== "releases" && { passed: code === 0 };
  const { confirmed, unchecked } = summary?.baseline ?? {};
  return { ...verdict, ending, changes, "new findings": findings, "outcomes alike": confirmed, unchecked };
}

export default define({
  about: "The false alarms of comparing two builds of a web app, the planted faults that it catches, and what it says of real releases",
  needs: "need_browser",
  options: {
    ...picking("subjects or faults"),
    runs: whole(3, "Runs of each pair of identical builds, whose seeds count up from 1"),
    seconds: whole(60, "The length of a run"),
    port: whole(8451, "The port of the old build of an app with a login. The new one has the next"),
    again,
  },
  operands: parts(Object.keys(PARTS)),
  short: "--only react --runs 1 --seconds 15",
  async run(bench) {
    const { options, operands } = bench;
    const cases = pick(operands.flatMap((part) => PARTS[part]), options, ({ name, subject }) => [name, subject]);
    let isSound = true;
    for (const some of groups(cases, ({ kind }) => kind)) {
      const { kind } = some[0];
      const seeds = oneTo(kind === "identical" ? options.runs : 1);
      const results = await bench.trials(some, (planted, trial) => compare(planted, trial, options), { seeds });
      report(kind, results, kind.endsWith("fault") ? { all: [sum] } : {});
      isSound &&= results.every((result) => !("passed" in result) || result.passed);
    }
    return isSound;
  },
});
