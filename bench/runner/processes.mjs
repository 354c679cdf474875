// Starts and ends processes. Each leads a process group, so that ending it by its id reaches its children too.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdirSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Failure } from "./messages.mjs";

/**
 * @typedef {object} Settings
 * @property {string} [log] A file for what it prints, in place of the runner's standard error.
 * @property {boolean} [capture] Keeps its standard output, and out of the log.
 * @property {Record<string, string>} [env] Added to the runner's own.
 * @property {string} [cwd] By default the repository's root.
 * @property {number} [budget] The seconds that it was told to take, which put off the default deadline.
 * @property {number} [deadline] The seconds after which it is ended.
 * @property {NodeJS.Signals} [signal] What ends it. SIGKILL follows if that does not.
 *
 * @typedef {Settings & { codes?: number[] | "any", onStart?: (process: Process) => void }} RunSettings
 * @typedef {(string | number)[]} Command
 * @typedef {{ code: number | null, ending: string, seconds: number }} Exit `code` is null unless it exited by itself.
 * @typedef {ReturnType<typeof start>} Process
 */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const SCRATCH = mkdtempSync(path.join(tmpdir(), "bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 5 }));

export const TIME_LIMIT = "the time limit";
/** A guess, which is only meant to end a process that hangs. */
const DEFAULT_DEADLINE_SECONDS = 30 * 60;
const KILL_AFTER_SECONDS = 10;
const SERVER_START_SECONDS = 5 * 60;

/** @type {Set<() => Promise<unknown>>} */
const running = new Set();
let stopping = false;

export const isStopping = () => stopping;

export async function stopAll() {
  stopping = true;
  await Promise.all([...running].map((stop) => stop()));
}

/** @param {number} id Negative for a group. @param {NodeJS.Signals} signal */
export function kill(id, signal) {
  try {
    process.kill(id, signal);
  } catch {
    // It has just ended.
  }
}

/** @param {Command} command @param {Settings} settings */
export function start(command, { log, capture, env, cwd = ROOT, budget = 0, deadline, signal = "SIGTERM" } = {}) {
  if (stopping) throw new Failure("the benchmark is stopping.");
  if (log) mkdirSync(path.dirname(log), { recursive: true });
  const output = log ? openSync(log, "w") : process.stderr.fd;
  const [program, ...args] = command.map(String);
  const started = performance.now();
  const child = spawn(program, args, {
    cwd, detached: true, env: { ...process.env, NO_COLOR: "1", ...env }, stdio: ["ignore", capture ? "pipe" : output, output],
  });
  if (log) closeSync(output);
  let [printed, isLate] = ["", false];
  child.stdout?.setEncoding("utf8").on("data", (text) => (printed += text));
  const signalGroup = (/** @type {NodeJS.Signals} */ name) => child.pid && running.has(stop) && kill(-child.pid, name);

  async function stop() {
    signalGroup(signal);
    await Promise.race([exited, sleep(KILL_AFTER_SECONDS * 1000, null, { ref: false })]);
    signalGroup("SIGKILL");
    return exited;
  }
  running.add(stop);
  const seconds = deadline ?? budget + DEFAULT_DEADLINE_SECONDS;
  const timer = seconds === Infinity ? undefined : setTimeout(() => ((isLate = true), stop()), seconds * 1000);
  // Whatever it leaves behind would hold its pipe open, and use the CPU during the next run.
  child.on("exit", () => signalGroup("SIGKILL"));

  /** @type {Promise<Exit>} */
  const exited = once(child, "close")
    .then(([code, by]) => (isLate ? { code: null, ending: TIME_LIMIT } : { code, ending: by ?? `exit code ${code}` }))
    .catch((error) => ({ code: null, ending: error.message }))
    .then((exit) => {
      clearTimeout(timer);
      running.delete(stop);
      return { ...exit, seconds: (performance.now() - started) / 1000 };
    });
  return { id: child.pid ?? NaN, exited, stop, isAlive: () => running.has(stop), printed: () => printed };
}

/** Runs a command to its end, which must be one of `codes`. @param {Command} command @param {RunSettings} settings */
export async function run(command, { codes = [0], onStart, ...settings } = {}) {
  const child = start(command, settings);
  onStart?.(child);
  const exit = await child.exited;
  if (codes !== "any" && !codes.includes(exit.code ?? NaN)) {
    throw new Failure(`${path.basename(String(command[0]))} ended with ${exit.ending}.${settings.log ? ` See ${settings.log}.` : ""}`);
  }
  return { ...exit, printed: child.printed() };
}

/** Starts a server, and waits until it prints its URL. @param {Command} command @param {string} log @param {Settings["env"]} [env] */
export async function serve(command, log, env) {
  const server = start(command, { log, env, capture: true, deadline: Infinity });
  for (const limit = performance.now() + SERVER_START_SECONDS * 1000; server.isAlive() && performance.now() < limit; await sleep(50)) {
    const [url] = /http:\/\/127\.0\.0\.1:\S+(?=\n)/.exec(server.printed()) ?? [];
    if (url) return { url, stop: server.stop, printed: server.printed };
  }
  throw new Failure(`a server did not start. See ${log}.`);
}

/**
 * Maps the items in order, with at most `jobs` under way at once.
 * @template T, R
 * @param {T[]} items @param {number} jobs @param {(item: T) => Promise<R>} work
 */
export async function inParallel(items, jobs, work) {
  /** @type {R[]} */
  const results = [];
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  await Promise.all(Array.from({ length: jobs }, worker));
  return results;
}
