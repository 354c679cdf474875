// statewalk and its peers explore real apps, and the referee scores them. ../peers has the tools and the tables.

import { mkdtempSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { explore } from "../peers/run.mjs";
import { summarize } from "../peers/summarize.mjs";
import { PEERS, PEERS_BROWSER, TOOLS } from "../peers/tools.mjs";
import {
  Failure, Misuse, SCRATCH, again, against, allSubjects, ask, define, list, parts, pick, picking, say, seeding, serveBehind, start, whole,
} from "../runner/index.mjs";

/** @import { Subject } from "../runner/subjects.mjs" */

/** The referee cannot see tiddlywiki's code, and the peers cannot sign in. @param {Subject} subject */
const isComparable = ({ name, user }) => name !== "tiddlywiki" && !user;

/**
 * Serves an app, and visits it without input, which also has its scripts instrumented before any run is timed.
 * The referee does not answer while it instruments, so the score must stand still for a number of polls, and not for a time.
 * @param {Subject} subject @param {number} port @param {string} folder
 */
async function serveAndLoad({ name, hasBackend }, port, folder) {
  const server = await serveBehind("referee", name, port, `${folder}/${name}-serve.log`, { SIGNED_IN: "1" });
  const [log, profile] = [`${folder}/${name}-load.log`, mkdtempSync(`${SCRATCH}/profile-`)];
  await ask(server.url, "/__referee/reset");
  const browser = start([PEERS_BROWSER, "--window-size=1280,800", "--remote-debugging-port=0", `--user-data-dir=${profile}`, server.url], { log });
  let score = { covered: 0 };
  for (let [polls, still] = [0, 0]; polls < 240 && still < (hasBackend ? 6 : 16); polls++) {
    await sleep(250);
    if (!browser.isAlive()) throw new Failure(`the browser quit while loading ${name}. See ${log}.`);
    const last = JSON.stringify(score);
    score = await ask(server.url, "/__referee/score");
    still = score.covered > 0 && JSON.stringify(score) === last ? still + 1 : 0;
  }
  if (score.covered === 0) throw new Failure(`${name} ran no script on loading. See ${log}.`);
  const loading = await ask(server.url, "/__referee/log");
  await browser.stop();
  return { ...server, loading };
}

/** Its `binary` is the folder in which it is installed, and empty if that failed. @param {string} name */
function installPeer(name) {
  try {
    return { name, build: PEERS[name].version, binary: PEERS[name].install() };
  } catch {
    say(`Going on without ${name}, which could not be installed.`);
    return { name, build: "none", binary: "" };
  }
}

export default define({
  about: "The code that statewalk and three peers reach in real web apps, and their speed",
  needs: "need_browser",
  options: {
    ...picking("apps"),
    tools: list(Object.keys(TOOLS), "The explorers"),
    ...seeding(3),
    seconds: whole(60, "The length of a run"),
    port: whole(8301, "The first app's port. The others count up from it"),
    against,
    again,
  },
  operands: parts(["run", "summary"]),
  short: "--only todomvc,jsoneditor,adminlte,svgedit --tools statewalk --runs 1 --seconds 15",
  async run(bench) {
    const { options, operands, folder } = bench;
    const { tools, seconds } = options;
    if (!tools.every((tool) => tool in TOOLS)) throw new Misuse(`--tools takes ${Object.keys(TOOLS).join(", ")}.`);
    const subjects = pick(allSubjects(), options, ({ name }) => [name]).filter((each) => isComparable(each) || options.only.includes(each.name));
    /** @type {Map<Subject, Awaited<ReturnType<typeof serveAndLoad>>>} A folder's server stays for all rounds. */
    const servers = new Map();

    /** @param {Subject} subject @param {import("../runner/trials.mjs").Trial} trial */
    async function take(subject, { side, seed, out }) {
      if (!side.binary) return { failure: "it could not be installed" };
      const server = servers.get(subject) ?? (await serveAndLoad(subject, options.port + subjects.indexOf(subject), folder));
      const tool = side.name in PEERS ? side.name : "statewalk";
      const outcome = await explore({ ...subject, tool, installed: side.binary, url: server.url, seed, seconds, out }, server.loading);
      // A backend is started for each run, and has fresh data.
      if (subject.hasBackend) await server.stop();
      else servers.set(subject, server);
      return "failure" in outcome ? outcome : { blocks: outcome.gainedAt.length, ...outcome };
    }

    if (operands.includes("run")) {
      const [sides, peers] = [tools.includes("statewalk") ? bench.sides : [], tools.filter((tool) => tool in PEERS).map(installPeer)];
      await bench.trials(subjects.filter(({ user }) => !user), take, { sides, peers });
      await bench.trials(subjects.filter(({ user }) => user), take, { sides });
    }
    if (!operands.includes("summary")) return;
    const results = bench.saved(subjects.map(({ name }) => name), ["statewalk", ...(options.against ? ["against"] : []), ...Object.keys(PEERS)]);
    if (results.length === 0) throw new Misuse(`${folder} has no result for these apps. A pattern picks neither tiddlywiki nor an app with a login.`);
    summarize(results, bench);
  },
});
