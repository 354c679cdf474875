// One run of one explorer on an app behind the referee.

import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure, SCRATCH, TIME_LIMIT, ask, readText, serveBehind, start, watchProcesses } from "../runner/index.mjs";
import { beyondLoading } from "./figures.mjs";
import { PEERS_BROWSER, TOOLS, summaryIn } from "./tools.mjs";

/**
 * @import { Log, Measures } from "./figures.mjs"
 * @import { Subject } from "../runner/subjects.mjs"
 * @typedef {import("./tools.mjs").Start & { tool: string, password?: string }} Trial
 * @typedef {(out: string, seed: number, extraSeconds?: number) => Promise<{ ending: string, actions: number, reason: string }>} Attempt
 * @typedef {Pick<Measures, "actions" | "restarts" | "own"> | { failure: string }} Outcome
 */

/** statewalk keeps the time itself, and then writes its report. The referee counts nothing from that time. */
const REPORT_SECONDS = 60;

/**
 * Serves an app, and visits it without input, which also has its scripts instrumented before any run is timed.
 * The referee does not answer while it instruments, so the score must stand still for a number of polls, and not for a time.
 * @param {Subject} subject @param {number} port @param {string} folder
 */
export async function serveAndLoad({ name, hasBackend }, port, folder) {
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

/** How a tool ended, with its last error or else its last line. @param {string} ending @param {string} printed */
function reasonFor(ending, printed) {
  const lines = printed.split("\n").filter((line) => /^\S/.test(line) && !line.startsWith("acted "));
  const error = ending === "exit code 0" ? undefined : lines.findLast((line) => /error|exception/i.test(line));
  const last = (error ?? lines.at(-1))?.slice(0, 200);
  return last ? `${ending}: ${last}` : ending;
}

/** @param {Attempt} attempt @param {Trial} trial @returns {Promise<Outcome>} */
async function runStatewalk(attempt, { out, seed }) {
  const { ending, actions, reason } = await attempt(out, seed, REPORT_SECONDS);
  // Exit code 1 means findings, and real apps have bugs.
  if (!/^exit code [01]$/.test(ending)) return { failure: reason };
  const { states, findings, stop_reason: stopReason } = summaryIn(out);
  const reproduced = findings.filter((/** @type {{ reproduced: boolean }} */ finding) => finding.reproduced).length;
  return { actions, restarts: [], own: { states, findings: findings.length, reproduced, stopReason } };
}

/**
 * A peer that gives up or crashes is started again, so that it has all of its time.
 * @param {Attempt} attempt @param {Trial} trial @param {string} scratch @returns {Promise<Outcome>}
 */
async function runPeer(attempt, { seed }, scratch) {
  const restarts = [];
  for (let actions = 0; ; ) {
    const last = await attempt(path.join(scratch, `out-${restarts.length}`), seed + 1000 * restarts.length);
    actions += last.actions;
    const isOver = last.ending === TIME_LIMIT;
    if (actions === 0 && (isOver || restarts.length === 2)) return { failure: `no action before ${last.reason}` };
    if (isOver) return { actions, restarts };
    restarts.push(last.reason);
  }
}

/**
 * What the tool prints goes to OUT.log.
 * @param {Trial} trial
 * @param {Log} loading The referee's log of a visit without input.
 * @returns {Promise<Measures | { failure: string }>}
 */
export async function explore(trial, loading) {
  const { tool, url, seconds, password = "" } = trial;
  const scratch = mkdtempSync(path.join(SCRATCH, "tool-"));
  await ask(url, "/__referee/reset");
  const watched = watchProcesses();
  const started = performance.now();
  const elapsed = () => (performance.now() - started) / 1000;

  /** @type {Attempt} */
  async function attempt(out, seed, extraSeconds = 0) {
    const log = path.join(scratch, "printed");
    const env = { TMPDIR: scratch, ...(trial.user && { STATEWALK_PASSWORD: password }) };
    const deadline = Math.max(seconds + extraSeconds - elapsed(), 0);
    const child = start(TOOLS[tool].command({ ...trial, out, seed }), { log, env, cwd: scratch, deadline, signal: "SIGKILL" });
    watched.add(child.id);
    const { ending } = await child.exited;
    // A browser may have left the tool's process group.
    watched.killAll();
    const printed = readText(log);
    appendFileSync(`${trial.out}.log`, `${printed}\nEnded by ${ending}.\n`);
    return { ending, actions: TOOLS[tool].actions(out, printed), reason: reasonFor(ending, printed) };
  }

  const outcome = await (tool === "statewalk" ? runStatewalk(attempt, trial) : runPeer(attempt, trial, scratch));
  const secondsUsed = Math.min(elapsed(), seconds);
  watched.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  if ("failure" in outcome) return outcome;
  /** @type {Log} */
  const log = await ask(url, "/__referee/log");
  if (Object.keys(log.blocks).length === 0) return { failure: "the referee saw none of the app's code run" };
  return { ...outcome, secondsUsed, usage: watched.usage(), ...beyondLoading(log, loading, seconds) };
}
