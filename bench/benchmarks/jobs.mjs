// The everyday jobs that a run finishes in full-stack apps. ../jobs judges them from each app's own data.

import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { JUDGES } from "../jobs/judges.mjs";
import {
  again, against, allSubjects, cell, define, file, groups, list, pick, picking, report, seeding, serveAlone, sideBySide, statewalk, table, whole,
} from "../runner/index.mjs";

/** @import { Subject } from "../runner/subjects.mjs" */

const POLL_SECONDS = 2;
/** Only there to keep statewalk's default time from ending a run of --actions. */
const SECONDS_WITH_ACTIONS = 3600;

/**
 * Reads the app's data throughout some work, since a run may undo a job. `times` has the seconds until each job, or null.
 * @template T @param {() => Promise<import("../jobs/judges.mjs").Counts>} count @param {() => Promise<T>} work
 */
async function watch(count, work) {
  const fresh = await count();
  /** @type {Record<string, number | null>} */
  const times = Object.fromEntries(Object.keys(fresh).map((job) => [job, null]));
  const [started, working] = [performance.now(), work()];
  for (let isOver = false; !isOver; ) {
    isOver = await Promise.race([working.then(() => true), sleep(POLL_SECONDS * 1000, false)]);
    // The app may have its database locked. Only the last reading must succeed.
    const counts = await (isOver ? count() : count().catch(() => fresh));
    for (const [job, now] of Object.entries(counts)) {
      if (now > fresh[job]) times[job] ??= Math.round((performance.now() - started) / 1000);
    }
  }
  return { times, outcome: await working };
}

/** @param {Subject} subject @param {import("../runner/trials.mjs").Trial} trial @param {{ port: number, seconds: number, actions: number }} options */
async function take({ name, user = "", password = "" }, trial, { port, seconds, actions }) {
  const server = await serveAlone(name, port, `${trial.out}-serve.log`);
  const budget = actions ? SECONDS_WITH_ACTIONS : seconds;
  const args = ["web", server.url, "--login", user, "--seed", trial.seed, "--time", `${budget}s`, ...(actions ? ["--actions", actions] : [])];
  const { times, outcome: { summary, ending } } = await watch(await JUDGES[name](server.data, server.installed), () =>
    statewalk(trial, args, { env: { STATEWALK_PASSWORD: password }, budget, codes: "any" }));
  await server.stop();
  return {
    jobs: Object.values(times).filter((time) => time !== null).length,
    actions: summary?.actions,
    "actions a second": summary && summary.actions / summary.seconds,
    states: summary?.states,
    ending,
    "failing findings": summary?.findings.filter((/** @type {{ doubt?: string }} */ finding) => !finding.doubt).length,
    times,
  };
}

/** @param {Record<string, number | null>} times */
const inWords = (times) => ({
  done: Object.keys(times).filter((job) => times[job] !== null).map((job) => `${job} (${times[job]} s)`).join(", "),
  "not done": Object.keys(times).filter((job) => times[job] === null).join(", "),
});

export default define({
  about: "The everyday jobs that a run finishes in full-stack apps, and its speed",
  needs: 'need_browser; need_command python3 "Python 3" python3',
  options: {
    ...picking("apps"),
    only: list(["gitea", "wagtail", "nodered"], `Shell patterns for the apps to run, of ${Object.keys(JUDGES).join(", ")}`),
    ...seeding(3),
    seconds: whole(180, "The length of a run"),
    actions: whole(0, "The length of a run in actions, in place of --seconds"),
    port: whole(8341, "The app's port"),
    folder: file("", "Where to keep the results, so that two commands can run at once"),
    against,
    again,
  },
  short: "--runs 1 --seconds 60",
  async run(bench) {
    const { options } = bench;
    const subjects = pick(allSubjects().filter(({ name }) => name in JUDGES), options, ({ name }) => [name]);
    bench.folder = options.folder || (options.actions ? path.join(bench.folder, `../${options.actions}-actions`) : bench.folder);
    const length = options.actions ? `${options.actions} actions` : `${options.seconds} s`;
    const results = await bench.trials(subjects, async (subject, trial) => {
      const result = await take(subject, trial, options);
      for (const [title, jobs] of Object.entries(inWords(result.times))) console.error(`    ${title}: ${jobs || "none"}`);
      return { length, ...result };
    }, { reuse: (saved) => saved.length === length });

    const apps = groups(results, ({ subject }) => subject);
    const figures = /** @type {const} */ (["jobs", "actions", "actions a second", "states", "ending", "failing findings"]);
    table(["app", "side", "seed", ...figures, "done", "not done"], apps.flat().map((result) =>
      [result.subject, result.side, result.seed, ...figures.map((figure) => cell([result[figure]])), ...Object.values(inWords(result.times))]));
    const sides = bench.sides.map(({ name }) => name);
    table(["app", "job", ...sides], apps.flatMap((runs) => Object.keys(runs[0].times).map((job) =>
      [runs[0].subject, job, ...sides.map((name) => cell(runs.filter(({ side }) => side === name).map(({ times }) => times[job] !== null)))])));
    report("app", results);
    sideBySide(results, ["jobs", "actions a second", "states"]);
  },
});
