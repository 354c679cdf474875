// Counts the false alarms of `statewalk check`, and the planted faults that it catches. ../baseline has the faults and the servers.

import { chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { FAULTS } from "../baseline/proxy-faults.mjs";
import { filesOf, serveEdited } from "../baseline/serve.mjs";
import { VARIANTS } from "../baseline/variants.mjs";
import {
  BROWSER, SCRATCH, against, allSubjects, ask, define, groups, oneTo, parts, peakMegabytes, pick, picking, readText, report, run,
  serveBehind, shell, sideBySide, start, statewalk, sum, whole,
} from "../runner/index.mjs";

/**
 * @import { Trial } from "../runner/trials.mjs"
 * @typedef {{ name: string, subject: string, kind: string, effect?: string, edits?: import("../baseline/variants.mjs").Edit[] }} Case
 *
 * @typedef {object} Host A subject's server, which stays up after the recording.
 * @property {string} url
 * @property {string[]} login
 * @property {Record<string, string>} env
 * @property {(planted: Case) => Promise<{ url: string, close: () => Promise<number | undefined> }>} open `close` says how often a fault fired.
 * @property {() => void} [moveDate]
 */

/** @type {Record<string, number>} Fewer where a step is slow. */
const ACTIONS = { react: 100, vue: 100, jsoneditor: 60, adminlte: 40, clock: 30, gitea: 80, wagtail: 60, nodered: 120 };
/** They have a login and data that lasts. The others are folders of files. */
const APPS = ["gitea", "wagtail", "nodered"];
const [STATIC_CHECKS, APP_CHECKS] = [20, 10];
const [APP_DAYS_AHEAD, CLOCK_DAYS_AHEAD] = [3, 31];
const DEADLINE_SECONDS = 15 * 60;
const [MAX_CHANGES, MAX_MISSED_FAULTS, MIN_PERCENT_CHECKED] = [3, 2, 85];

/** @type {Case[]} vue is used for faults only. */
const CASES = [
  ...Object.keys(ACTIONS).filter((name) => name !== "vue").map((subject) => ({ name: `${subject}-unchanged`, subject, kind: "unchanged" })),
  ...VARIANTS,
  ...FAULTS.map((fault) => ({ ...fault, kind: "proxy fault" })),
];

/** Each check gets a server of its own, and so another port than the recording. @param {string} subject @returns {Promise<Host>} */
async function hostFiles(subject) {
  const { folder, entry } = filesOf(subject);
  return {
    url: (await serveEdited(folder)).url + entry, login: [], env: {},
    async open({ edits }) {
      const { url, stop } = await serveEdited(folder, edits, subject === "clock" ? CLOCK_DAYS_AHEAD : 0);
      return { url: url + entry, close: async () => void stop() };
    },
  };
}

/**
 * Each check meets the data that all earlier commands left.
 * @param {string} subject @param {number} port @param {string} log @returns {Promise<Host>}
 */
async function hostApp(subject, port, log) {
  const [library, days] = [`${SCRATCH}/shift-clock.so`, `${SCRATCH}/${port}.days`];
  if (!existsSync(library)) shell('need_c_compiler; cc -O2 -shared -fPIC -o "$1" bench/baseline/shift-clock.c -ldl', library);
  writeFileSync(days, "0");
  // Gitea may run as nobody.
  for (const file of [SCRATCH, library, days]) chmodSync(file, 0o755);
  const { url } = await serveBehind("proxy", subject, port, log, { SHIFT_CLOCK: library, DAYS_AHEAD_FILE: days });
  const { user = "", password = "" } = allSubjects().find(({ name }) => name === subject) ?? {};
  return {
    url, login: ["--login", user], env: { STATEWALK_PASSWORD: password, LD_PRELOAD: library, DAYS_AHEAD_FILE: days },
    // For the server, statewalk and the browser. The file is written in place, since they have it mapped.
    moveDate: () => writeFileSync(days, `${APP_DAYS_AHEAD}`, { flag: "r+" }),
    async open({ name, kind }) {
      await ask(url, `/__proxy/plant?${kind === "unchanged" ? "" : name}`, "POST");
      return { url, close: () => ask(url, "/__proxy/fired") };
    },
  };
}

/**
 * Gives a command its settings, and adds its peak memory.
 * @template T @param {Host} host @param {(settings: import("../runner/processes.mjs").RunSettings) => Promise<T>} command
 */
async function weighed({ env }, command) {
  let peak = Promise.resolve(0);
  const exit = await command({ env, deadline: DEADLINE_SECONDS, onStart: (child) => (peak = peakMegabytes(child)) });
  return { ...exit, megabytes: await peak };
}

/**
 * Explores a subject, and accepts the run.
 * @param {string} subject @param {Trial} trial @param {Host} host @param {string} baseline @param {number} actions
 */
async function record(subject, trial, host, baseline, actions) {
  rmSync(baseline, { force: true });
  // Swagger UI would take more than half of the actions, and none of them would write.
  const excluded = subject === "gitea" ? ["--exclude", "/api/swagger"] : [];
  const web = ["web", host.url, "--seed", 1, "--actions", actions, "--time", "10m", ...excluded, ...host.login];
  const explored = await weighed(host, (settings) => statewalk(trial, web, settings));
  const accept = [trial.side.binary, "accept", trial.out, "--baseline", baseline, ...host.login, "--browser", BROWSER];
  const log = `${trial.out}-accept.log`;
  const accepted = await weighed(host, (settings) => run(accept, { ...settings, log }));
  const [, transitions, percent] = [...readText(log).matchAll(/Checked ([\d,]+ of [\d,]+) transitions? \(([\d.]+)%\)/g)].at(-1) ?? [];
  return {
    "transitions checked": transitions, percent: Number(percent),
    "seconds to run": explored.seconds, "MB to run": explored.megabytes, "seconds to accept": accepted.seconds, "MB to accept": accepted.megabytes,
  };
}

/** @param {Case} planted @param {Trial} trial @param {Host} host @param {string} baseline */
async function check(planted, trial, host, baseline) {
  const { url, close } = await host.open(planted);
  const args = ["check", baseline, "--url", url, ...host.login, "--browser", BROWSER];
  const { code, ending, seconds, megabytes, summary } = await weighed(host, (settings) => statewalk(trial, args, { ...settings, codes: "any" }));
  const fired = await close();
  const { confirmed = 0, predicted = 0, asked = 0, unchecked = 0 } = summary?.baseline ?? {};
  const changes = (summary?.changes?.length ?? 0) + (summary?.findings ?? []).filter((/** @type {{ known?: boolean }} */ { known }) => !known).length;
  const { kind, effect } = planted;
  const outcomes = confirmed + predicted + asked;
  if (kind === "unchanged") return { passed: code === 0, ending, "outcomes checked": outcomes, unchecked, "seconds a check": seconds, MB: megabytes };
  if (kind === "refactoring") return { effect, passed: code === 0 && changes === 0, ending, changes };
  // A check that fails without meeting the fault has given a false alarm.
  const caught = code === 1 && changes > 0 && fired !== 0;
  return { effect, fired, caught, ending, changes, concise: caught && changes <= MAX_CHANGES };
}

/**
 * Checks plainly, then beside two busy loops, and an app at last some days later.
 * @param {Host[]} hosts @param {number} count @param {(rounds: number[]) => Promise<void>} checkIn
 */
async function checkUnchanged(hosts, count, checkIn) {
  const [rounds, isApp] = [oneTo(count), Boolean(hosts[0].moveDate)];
  const quarter = Math.floor((isApp ? count + 2 : count) / 4);
  const [later, loaded] = [rounds.splice(count - (isApp ? quarter : 0)), rounds.splice(rounds.length - quarter)];
  await checkIn(rounds);
  const busyLoops = oneTo(2).map(() => start(["bash", "-c", "while :; do :; done"], { deadline: Infinity }));
  await checkIn(loaded);
  for (const loop of busyLoops) await loop.stop();
  // The date is never put back, since the app would then hold data from the future.
  if (later.length > 0) for (const host of hosts) host.moveDate?.();
  await checkIn(later);
}

export default define({
  about: "The false alarms of web baselines, the planted faults that they catch, and their cost",
  needs: "need_browser",
  options: {
    ...picking("subjects or faults"),
    actions: whole(0, "One length for the runs of all subjects"),
    checks: whole(0, `Checks of each unchanged subject, in place of ${STATIC_CHECKS}, or ${APP_CHECKS} for an app with a login`),
    jobs: whole(2, "How many checks of a static subject run at once"),
    port: whole(8401, "The port of the first app with a login. The others count up from it"),
    against,
  },
  operands: parts(["alarms", "faults"]),
  short: "--only react --actions 40 --checks 2",
  async run(bench) {
    const { options, operands, folder } = bench;
    const inParts = CASES.filter(({ kind }) => operands.includes(kind === "unchanged" ? "alarms" : "faults"));
    const cases = pick(inParts, options, ({ name, subject }) => [name, subject]);
    /** @type {Record<string, import("../runner/tables.mjs").Row[]>} */
    const results = { recording: [], unchanged: [], fault: [], "proxy fault": [], refactoring: [] };
    for (const own of groups(cases, ({ subject }) => subject)) {
      const { subject } = own[0];
      const isApp = APPS.includes(subject);
      /** @type {Record<string, Host>} By side. */
      const hosts = {};
      const baselineOf = (/** @type {Trial} */ { side }) => `${folder}/${side.name}/${subject}.baseline`;
      results.recording.push(...(await bench.trials([subject], async (_, trial) => {
        const port = options.port + APPS.indexOf(subject) + APPS.length * bench.sides.indexOf(trial.side);
        hosts[trial.side.name] = await (isApp ? hostApp(subject, port, `${trial.out}-serve.log`) : hostFiles(subject));
        return record(subject, trial, hosts[trial.side.name], baselineOf(trial), options.actions || ACTIONS[subject]);
      })));
      for (const some of groups(own, ({ kind }) => kind)) {
        const checkIn = async (/** @type {number[]} */ seeds) => void results[some[0].kind].push(...(await bench.trials(some,
          (planted, trial) => check(planted, trial, hosts[trial.side.name], baselineOf(trial)), { seeds, jobs: isApp ? 1 : options.jobs })));
        if (some[0].kind === "unchanged") await checkUnchanged(Object.values(hosts), options.checks || (isApp ? APP_CHECKS : STATIC_CHECKS), checkIn);
        else await checkIn([1]);
      }
    }

    for (const [kind, some] of Object.entries(results)) report(kind, some, kind.endsWith("fault") ? { all: [sum] } : {});
    sideBySide([...results.recording, ...results.unchanged], ["seconds to run", "seconds to accept", "seconds a check", "outcomes checked"]);
    const ours = (/** @type {string} */ kind) => results[kind].filter(({ side }) => side === "statewalk");
    return ["unchanged", "refactoring"].flatMap(ours).every(({ passed }) => passed)
      && ["fault", "proxy fault"].every((kind) => ours(kind).filter(({ concise }) => !concise).length <= MAX_MISSED_FAULTS)
      && ours("recording").every(({ subject, percent }) => !operands.includes("alarms") || !APPS.includes(subject) || percent >= MIN_PERCENT_CHECKED);
  },
});
