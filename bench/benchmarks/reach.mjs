// Judges from the outside what statewalk reaches. ../reach has the observers, and says what must happen.

import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { serveObserved } from "../reach/serve.mjs";
import {
  ROOT, SCRATCH, define, duration, install, kill, oneTo, parts, pick, picking, readText, report, run, serveBehind, shell, statewalk, whole,
} from "../runner/index.mjs";

/** @import { Trial } from "../runner/trials.mjs" */

const PAGES = `${ROOT}/crates/statewalk/tests/pages`;
const TODO_APPS = { todomvc: ["react", "vue", "angularjs", "backbone", "vanillajs"], apps: ["react", "vue", "svelte", "preact", "jquery"] };
const BUILD_APPS = "cd bench/apps; npm ci --ignore-scripts --no-audit --no-fund --silent; npm run --silent build";
const TODO_EVENTS = ["add", "edit", "complete", "filter", "delete"];
const MAX_PAGE_SECONDS = 10;
const MAX_MEGABYTES = 200;

const QUERY = "import sqlite3, sys\nfor row in sqlite3.connect(sys.argv[1]).execute(sys.argv[2]): print(*row)";
const ADMIN = `SELECT username, password, is_active, is_staff, is_superuser, (SELECT count(*) FROM auth_user_groups WHERE user_id = 1),
  (SELECT count(*) FROM auth_user_user_permissions WHERE user_id = 1) FROM auth_user WHERE id = 1`;
const ACTIONS = `SELECT count(*) FROM events WHERE substr(event, 1, 20) LIKE '%"acted"%' AND event NOT LIKE '%"refused"%'`;

/** @param {string} database @param {string} sql */
const query = async (database, sql) => (await run(["python3", "-c", QUERY, database, sql], { capture: true })).printed;

/** Whether a tiddler is saved that is neither a draft nor the system's. @param {string} folder */
const hasTiddler = (folder) => existsSync(folder) && readdirSync(folder).filter((name) => /\.(tid|meta)$/.test(name))
  .map((name) => readText(`${folder}/${name}`)).some((text) => /^title: [^$]/m.test(text) && !/^draft\.of:/m.test(text));

/** Starts a run. `until` waits for its end, and interrupts it if a condition holds sooner. @param {Trial} trial @param {string[]} args */
function explore(trial, args, settings = {}) {
  const started = performance.now();
  let [id, isAlive] = [NaN, true];
  const ended = statewalk(trial, ["web", ...args, "--seed", trial.seed], { ...settings, codes: "any", onStart: (child) => (id = child.id) })
    .finally(() => (isAlive = false));
  async function until(isOver = () => false) {
    while (isAlive && !isOver()) await sleep(100);
    if (isAlive) kill(id, "SIGINT");
    // Exit code 1 means findings, and 130 an interruption.
    return { "ended well": /^(exit code (0|1|130)|SIGINT)$/.test((await ended).ending) };
  }
  return { id, until, isAlive: () => isAlive, seconds: () => (performance.now() - started) / 1000 };
}

/**
 * The seconds until each event, or false.
 * @param {Trial} trial @param {string[]} args @param {string} folder @param {string[]} events @param {string} [observer]
 */
async function timeEvents(trial, [route, ...flags], folder, events, observer, most = Infinity) {
  /** @type {Record<string, number | false>} */
  const times = Object.fromEntries(events.map((event) => [event, false]));
  const server = await serveObserved(folder, (event) => (times[event] ||= seconds() <= most && seconds()), observer);
  const { until, seconds } = explore(trial, [server.url + route, ...flags]);
  const ending = await until(() => seconds() > most || Object.values(times).every(Boolean));
  server.stop();
  return { ...times, ...ending };
}

/** `data` is the folder of its fresh data. @param {string} name @param {Trial} trial @param {number} port */
async function serveApp(name, { out }, port) {
  const [parent, log] = [`${SCRATCH}/${name}`, `${out}-serve.log`];
  mkdirSync(parent, { recursive: true });
  const server = await serveBehind("referee", name, port, log, { TMPDIR: parent });
  return { ...server, log, data: `${parent}/${readdirSync(parent).find((each) => each.startsWith("tmp."))}` };
}

/** @param {Trial} trial @param {string[]} time @param {number} port */
async function django(trial, time, port) {
  const server = await serveApp("django", trial, port);
  const database = `${server.data}/db.sqlite3`;
  const before = await query(database, ADMIN);
  const ending = await explore(trial, [server.url, ...time, "--login", "admin"], { env: { STATEWALK_PASSWORD: "subject-pass-1" } }).until();
  const log = readText(server.log);
  // The counters of ids also remember the rows that were deleted again.
  const lastId = async (/** @type {string} */ name) =>
    Number(await query(database, `SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = '${name}'`));
  const facts = {
    "signed in": log.includes('"GET /admin/ HTTP/1.1" 200'),
    "never signed out": !log.includes('"POST /admin/logout/'),
    "created a group": (await lastId("auth_group")) >= 1,
    "created a user": (await lastId("auth_user")) >= 2,
    "opened a group's edit page": /"GET \/admin\/auth\/group\/\d+\/change\/[^"]*" 200/.test(log),
    "opened a new user's edit page": /"GET \/admin\/auth\/user\/([2-9]|\d{2,})\/change\/[^"]*" 200/.test(log),
    "kept the admin's name, password and rights": (await query(database, ADMIN)) === before,
  };
  await server.stop();
  return { ...facts, ...ending };
}

/** @param {Trial} trial @param {string[]} time @param {number} port */
async function tiddlywiki(trial, time, port) {
  const server = await serveApp("tiddlywiki", trial, port);
  const { until, seconds } = explore(trial, [server.url, ...time]);
  let savedAfter = 0;
  // Looked for throughout, since the run may delete it again.
  const isSaved = () => (savedAfter ||= hasTiddler(`${server.data}/tiddlers`) ? seconds() : 0) > 0;
  const ending = await until(isSaved);
  const result = { "seconds until a tiddler is saved": isSaved() && savedAfter, ...ending };
  await server.stop();
  return result;
}

/**
 * One long run on svgedit, with a result for each minute.
 * @param {import("../runner/trials.mjs").Bench<{ minutes: number }>} bench @param {number} seed
 */
async function long(bench, seed) {
  const [{ folder, entry }, { minutes }, out] = [install("svgedit"), bench.options, `${bench.folder}/long`];
  let [inputs, actions] = [0, 0];
  const server = await serveObserved(folder, () => inputs++, "input-observer.js");
  const budget = minutes * 60 + 5;
  const { id, until, isAlive, seconds } = explore({ side: bench.sides[0], seed, out }, [server.url + entry, "--time", `${budget}s`], { budget });
  return bench.trials(oneTo(minutes).map((minute) => ({ name: `minute ${minute}`, minute })), async ({ minute }) => {
    let megabytes = 0;
    for (; seconds() < minute * 60 && isAlive(); await sleep(1000)) {
      megabytes = Math.max(megabytes, Number((await run(["ps", "-o", "rss=", "-p", id], { capture: true, codes: "any" })).printed) / 1024);
    }
    if (seconds() < minute * 60) return { "ended well": false };
    const [seen, earlier] = [inputs, actions];
    inputs = 0;
    actions = Number(await query(`${out}/run.sqlite`, ACTIONS));
    const pace = { "actions a second": (actions - earlier) / 60, "inputs seen a second": seen / 60 };
    return { ...pace, "most MB": megabytes, [`under ${MAX_MEGABYTES} MB`]: megabytes < MAX_MEGABYTES, ...(minute === minutes && (await until())) };
  }, { seeds: [seed] });
}

export default define({
  about: "Whether statewalk reaches set goals in small pages, to-do apps, django and tiddlywiki",
  needs: 'need_browser; need_command python3 "Python 3" python3',
  options: {
    ...picking("pages and to-do apps"),
    time: duration(60, "The longest run on an app"),
    seed: whole(1, "statewalk's seed"),
    minutes: whole(30, "The length of the long run"),
    port: whole(8321, "django's port. tiddlywiki has the next"),
  },
  operands: parts(["pages", "todos", "django", "tiddlywiki"], ["long"]),
  short: "--time 20s todos",
  async run(bench) {
    const { options } = bench;
    const [time, plan] = [["--time", `${options.time}s`], { seeds: [options.seed] }];
    const pages = ["reach", "survive"].flatMap((kind) =>
      readdirSync(`${PAGES}/${kind}`).flatMap((name) => (name.endsWith(".html") ? `${kind}/${name.slice(0, -5)}` : [])));
    const todos = Object.entries(TODO_APPS).flatMap(([group, names]) => names.map((name) => `${group}/${name}`));
    const picked = pick([...pages, ...todos], options);
    /** @type {Record<string, () => Promise<import("../runner/tables.mjs").Row[]>>} */
    const PARTS = {
      pages: () => bench.trials(picked.filter((name) => pages.includes(name)), (name, trial) =>
        timeEvents(trial, [`/${name}.html`], PAGES, ["goal"], undefined, MAX_PAGE_SECONDS), plan),
      todos() {
        if (picked.some((name) => name.startsWith("apps/"))) shell(BUILD_APPS);
        return bench.trials(picked.filter((name) => todos.includes(name)), (name, trial) => {
          const [group, app] = name.split("/");
          const [folder, route] = group === "apps" ? [`${ROOT}/bench/apps/dist`, `/${app}/`] : [install(group).folder, `/examples/${app}/`];
          return timeEvents(trial, [route, ...time], folder, TODO_EVENTS, "todo-observer.js");
        }, plan);
      },
      django: () => bench.trials(["django"], (_, trial) => django(trial, time, options.port), plan),
      tiddlywiki: () => bench.trials(["tiddlywiki"], (_, trial) => tiddlywiki(trial, time, options.port + 1), plan),
      long: () => long(bench, options.seed),
    };
    let hasPassed = true;
    for (const part of bench.operands) {
      const results = await PARTS[part]();
      report(["pages", "todos"].includes(part) ? "seconds until" : part, results);
      hasPassed &&= !results.flatMap(Object.values).includes(false);
    }
    return hasPassed;
  },
});
