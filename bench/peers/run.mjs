// Runs one tool once on an app behind the referee, and writes STEM.json and STEM.log.
//   node run.mjs STEM SUBJECT TOOL SEED SECONDS BUILD INSTALLED URL LOADING [USER]
// LOADING is the referee's log of a visit without input. An empty INSTALLED says that installing failed.
// statewalk signs in as USER, with the password in STATEWALK_PASSWORD.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, closeSync, mkdtempSync, openSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beyondLoading } from "./figures.mjs";
import { watchDescendants } from "./processes.mjs";
import { TOOLS, summaryIn } from "./tools.mjs";

/** @import { Log, Measures, Result } from "./figures.mjs" */

const [stem, subject, tool, seedText, secondsText, build, installed, url, loadingFile, user] = process.argv.slice(2);
const [seed, seconds] = [Number(seedText), Number(secondsText)];
/** statewalk keeps the time itself, and then writes its report. The referee counts nothing from that time. */
const REPORT_MILLISECONDS = 60_000;
const REFEREE_MILLISECONDS = 120_000;

const scratch = mkdtempSync(path.join(tmpdir(), "peer-"));
const descendants = watchDescendants();
let killGroup = () => {};

function killTool() {
  descendants.killAll();
  killGroup();
}

process.on("exit", () => {
  killTool();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));

/** @param {string} request */
const referee = (request) => fetch(new URL(`/__referee/${request}`, url), { signal: AbortSignal.timeout(REFEREE_MILLISECONDS) });

/**
 * Starts the tool, and waits until it ends or the deadline comes.
 * @param {string} out
 * @param {number} startSeed
 * @param {number} deadline
 */
async function attempt(out, startSeed, deadline) {
  const [program, ...options] = TOOLS[tool].command({ url, seed: startSeed, seconds, out, installed, user });
  const file = path.join(scratch, "printed");
  const output = openSync(file, "w");
  const child = spawn(program, options, { cwd: scratch, detached: true, stdio: ["ignore", output, output], env: { ...process.env, TMPDIR: scratch, NO_COLOR: "1" } });
  closeSync(output);
  killGroup = () => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // Nothing is left of it.
    }
    killGroup = () => {};
  };
  const ending = await Promise.race([
    once(child, "exit").then(([code, signal]) => signal ?? `exit code ${code}`, (error) => error.message),
    sleep(deadline - performance.now(), "the time limit", { ref: false }),
  ]);
  killTool();
  const printed = readFileSync(file, "utf8");
  appendFileSync(`${stem}.log`, `${printed}\nEnded by ${ending}.\n`);
  const lines = printed.split("\n").filter((line) => /^\S/.test(line) && !line.startsWith("acted "));
  const complaint = ending === "exit code 0" ? undefined : lines.findLast((line) => /error|exception/i.test(line));
  const lastWords = (complaint ?? lines.at(-1))?.slice(0, 200);
  return { ending, actions: TOOLS[tool].actions(out, printed), reason: lastWords ? `${ending}: ${lastWords}` : ending };
}

/** @typedef {Pick<Measures, "actions" | "restarts" | "own"> | { failure: string }} Account */

/** @param {number} deadline @returns {Promise<Account>} */
async function runStatewalk(deadline) {
  const { ending, actions, reason } = await attempt(stem, seed, deadline + REPORT_MILLISECONDS);
  // Exit code 1 means findings, and real apps have bugs.
  if (!/^exit code [01]$/.test(ending)) return { failure: reason };
  const { states, findings, stop_reason: stopReason } = summaryIn(stem);
  const reproduced = findings.filter((/** @type {{ reproduced: boolean }} */ finding) => finding.reproduced).length;
  return { actions, restarts: [], own: { states, findings: findings.length, reproduced, stopReason } };
}

/** A peer that gives up or crashes is started again, so that it has all of its time. @param {number} deadline @returns {Promise<Account>} */
async function runPeer(deadline) {
  const restarts = [];
  for (let actions = 0; ; ) {
    const last = await attempt(path.join(scratch, `out-${restarts.length}`), seed + 1000 * restarts.length, deadline);
    actions += last.actions;
    const isOver = last.ending === "the time limit";
    if (actions === 0 && (isOver || restarts.length === 2)) return { failure: `no action before ${last.reason}` };
    if (isOver) return { actions, restarts };
    restarts.push(last.reason);
  }
}

/** @returns {Promise<Measures | { failure: string }>} */
async function measure() {
  if (!installed) return { failure: "it could not be installed" };
  writeFileSync(`${stem}.log`, "");
  await referee("reset");
  const started = performance.now();
  const account = await (tool === "statewalk" ? runStatewalk : runPeer)(started + seconds * 1000);
  const secondsUsed = Math.min((performance.now() - started) / 1000, seconds);
  if ("failure" in account) return account;
  /** @type {Log[]} */
  const [log, loading] = [await (await referee("log")).json(), JSON.parse(readFileSync(loadingFile, "utf8"))];
  if (Object.keys(log.blocks).length === 0) return { failure: "the referee saw none of the app's code run" };
  return { ...account, secondsUsed, usage: descendants.usage(), ...beyondLoading(log, loading, seconds) };
}

const outcome = await measure();
/** @type {Result} */
const result = { format: 1, subject, tool, seed, seconds, build, ...outcome };
// A run that is interrupted leaves no result.
writeFileSync(`${stem}.part`, JSON.stringify(result));
renameSync(`${stem}.part`, `${stem}.json`);
console.error("failure" in outcome ? `    failed: ${outcome.failure}` : `    ${outcome.gainedAt.length} blocks gained in ${outcome.actions} actions`);
