// statewalk and its peers explore real apps, and the referee scores them. ../peers has the tools and the tables.

import { explore, serveAndLoad } from "../peers/run.mjs";
import { summarize } from "../peers/summarize.mjs";
import { PEERS, TOOLS } from "../peers/tools.mjs";
import { Misuse, again, against, allSubjects, define, list, parts, pick, picking, say, seeding, whole } from "../runner/index.mjs";

/** @import { Subject } from "../runner/subjects.mjs" */

/** The referee cannot see tiddlywiki's code, and the peers cannot sign in. @param {Subject} subject */
const isComparable = ({ name, user }) => name !== "tiddlywiki" && !user;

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
