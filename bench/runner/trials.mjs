// The loop of every benchmark: each round, each subject, each side. A side is what is measured: the statewalk binary,
// the one of --against, or a peer. Each result is saved as it comes, so an interrupted benchmark keeps what it has.

import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { readJson, save } from "./files.mjs";
import { TARGET, shell } from "./install.mjs";
import { Failure, say } from "./messages.mjs";
import { oneTo } from "./options.mjs";
import { ROOT, SCRATCH, inParallel, run } from "./processes.mjs";
import { figuresOf } from "./tables.mjs";

/**
 * @typedef {{ name: string, build: string, binary: string }} Side `build` is a version, or the start of the binary's SHA-256.
 * @typedef {{ subject: string, side: string, seed: number, build: string }} Heading What each result says about its trial.
 * @typedef {{ side: Side, seed: number, out: string }} Trial Its files are `out`, and those whose names start with that.
 * @typedef {import("./processes.mjs").RunSettings & { wrapper?: string[] }} StatewalkSettings
 */

export const BROWSER = path.join(ROOT, "bench/offline-browser");

/** A copy is measured, so that a build in the meantime changes nothing. @param {string} name @param {string} command @returns {Side} */
function copyBinary(name, command) {
  const binary = path.join(SCRATCH, name, "statewalk");
  mkdirSync(path.dirname(binary));
  const found = shell('command -v "$1" >&3 || true', command.includes("/") ? path.resolve(command) : command);
  if (!found) throw new Failure(`cannot run ${command}.`);
  copyFileSync(found, binary);
  return { name, binary, build: createHash("sha256").update(readFileSync(binary)).digest("hex").slice(0, 10) };
}

/** @template {{ [name: string]: any }} Options */
export class Bench {
  /** @type {Side[] | undefined} */
  #sides;

  /** @param {string} folder @param {Options} options @param {string[]} operands */
  constructor(folder, options, operands) {
    this.folder = folder;
    this.options = options;
    this.operands = operands;
    mkdirSync(folder, { recursive: true });
  }

  /** The statewalk binaries. The first is built, unless STATEWALK names it. */
  get sides() {
    const { against } = this.options;
    if (!this.#sides && !process.env.STATEWALK) shell("need_rust; cargo build --release --locked");
    const ours = process.env.STATEWALK || path.join(TARGET, "release/statewalk");
    return (this.#sides ??= [copyBinary("statewalk", ours), ...(against ? [copyBinary("against", against)] : [])]);
  }

  /** @returns {number[]} */
  get seeds() {
    return this.options.seeds?.length > 0 ? this.options.seeds : oneTo(this.options.runs ?? 1);
  }

  /** Keeps the compiling of the Java agent, if it is not cached, out of what is timed. */
  async warmUpJava() {
    for (const side of this.sides) {
      const out = `${this.folder}/warm-up`;
      // So short a walk is inconclusive, and that exit code is also an error's.
      const { summary } = await statewalk({ side, out }, ["java", "java.util.BitSet", "--time", "60s", "--actions", 100], { codes: "any" });
      if (!summary) throw new Failure(`statewalk cannot walk a class. See ${out}.log.`);
    }
  }

  /**
   * Takes one result for each seed, subject and side. The statewalk binaries take turns at going first, and the peers
   * follow them. A benchmark that has --again reuses, without that flag, what is saved for the same build.
   * @template {string | { name: string }} Subject
   * @template {object} Result
   * @param {Subject[]} subjects
   * @param {(subject: Subject, trial: Trial) => Promise<Result>} take
   * @param {{ seeds?: number[], jobs?: number, sides?: Side[], peers?: Side[], reuse?: (saved: Result) => boolean }} plan
   * @returns {Promise<(Heading & Result)[]>}
   */
  trials(subjects, take, { seeds = this.seeds, jobs = 1, sides = this.sides, peers = [], reuse = () => true } = {}) {
    const trials = seeds.flatMap((seed, round) => subjects.flatMap((subject, index) =>
      [...((round + index) % 2 === 0 ? sides : [...sides].reverse()), ...peers].map((side) => ({ subject, side, seed }))));
    return inParallel(trials, jobs, async ({ subject, side, seed }) => {
      const heading = { subject: typeof subject === "string" ? subject : subject.name, side: side.name, seed, build: side.build };
      const [out, title] = [this.place(heading), `${heading.subject}, ${side.name}, round ${seed}`];
      const saved = this.options.again === false && readJson(`${out}.json`);
      if (saved?.build === side.build && reuse(saved)) return say(`${title}: kept. --again replaces it.`), saved;
      say(title);
      for (const old of [out, `${out}.json`, `${out}.log`]) rmSync(old, { recursive: true, force: true });
      mkdirSync(path.dirname(out), { recursive: true });
      const result = { ...heading, ...(await take(subject, { side, seed, out })) };
      save(`${out}.json`, result);
      console.error(`    ${figuresOf(result)}`);
      return result;
    });
  }

  /** A trial's `out`. @param {Heading} heading */
  place({ side, subject, seed }) {
    return path.join(this.folder, side, `${subject.replace(/[^\w.]+/g, "-")}.${seed}`);
  }

  /** All that is saved, also by earlier commands. @param {string[]} subjects @param {string[]} sides @returns {any[]} */
  saved(subjects, sides) {
    const folders = sides.map((side) => `${this.folder}/${side}`).filter(existsSync);
    const files = folders.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
    const all = files.filter((file) => /\.\d+\.json$/.test(file)).map(readJson);
    return subjects.flatMap((name) => all.filter(({ subject }) => subject === name));
  }
}

/**
 * Runs a command that makes a run in `out`, and logs to OUT.log. Exit code 1 is allowed: it means findings, and real
 * subjects have bugs. `summary` is undefined if it did not come to write one. `web` gets the browser without a network.
 * @param {{ side: Side, out: string }} trial @param {(string | number)[]} args @param {StatewalkSettings} settings
 */
export async function statewalk({ side, out }, args, { wrapper = [], ...settings } = {}) {
  rmSync(out, { recursive: true, force: true });
  const command = [...wrapper, side.binary, ...args, ...(args[0] === "web" ? ["--browser", BROWSER] : []), "--out", out];
  const exit = await run(command, { log: `${out}.log`, codes: [0, 1], ...settings });
  return { ...exit, summary: readJson(`${out}/summary.json`) };
}
