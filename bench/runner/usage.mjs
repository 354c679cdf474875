// Follows a tool's processes through Linux's /proc: what they use, and that none is left behind.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import { kill } from "./processes.mjs";
import { sum } from "./statistics.mjs";

/**
 * @typedef {object} Usage
 * @property {number} ownMegabytes The peak of the tool's resident memory, without the browser.
 * @property {number} allMegabytes The peak with the browser, whose shared pages count once.
 * @property {number} cpuShare Of the time that the tool and the browser ran together, from 0 to 1.
 *
 * @typedef {{ id: number, parent: number, name: string, born: string, ticks: number }} Stat
 */

const SAMPLE_EVERY_MILLISECONDS = 250;
/** Telling shared pages apart takes the kernel some milliseconds for each process. */
const WEIGH_BROWSER_EVERY = 4;

/** @param {number} id @param {string} file */
function read(id, file) {
  try {
    return readFileSync(`/proc/${id}/${file}`, "utf8");
  } catch {
    return ""; // It has just ended.
  }
}

/** @param {number} id @param {string} file @param {string} field */
const megabytes = (id, file, field) => Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(read(id, file))?.[1] ?? 0) / 1024;

/** @returns {Stat[]} */
function allProcesses() {
  const ids = existsSync("/proc") ? readdirSync("/proc").map(Number).filter(Boolean) : [];
  return ids.flatMap((id) => {
    const [, name, rest] = /\((.*)\) (.*)/s.exec(read(id, "stat")) ?? [];
    if (!rest) return [];
    const fields = rest.split(" ");
    return { id, name, parent: Number(fields[1]), born: fields[19], ticks: Number(fields[11]) + Number(fields[12]) };
  });
}

/** ChromeDriver is a part of the tool that needs it. @param {Stat} process */
const isBrowser = ({ name }) => /^chrom(?!edriver)/.test(name);

/** An id alone may be given to a stranger later. @param {Stat} process */
const keyOf = ({ id, born }) => `${id} ${born}`;

/** Watches the processes that are added, and their descendants, until `close` is called or the runner ends. */
export function watchProcesses() {
  /** @type {Set<number>} */
  const roots = new Set();
  /** @type {Map<string, Stat>} As each was last seen. */
  const seen = new Map();
  let [samples, ownMegabytes, allMegabytes] = [0, 0, 0];

  /** Those that have lost their parent since they were first seen are among them. */
  function living() {
    const all = allProcesses();
    const found = new Set(all.filter((each) => (each.parent === process.pid && roots.has(each.id)) || seen.has(keyOf(each))));
    for (const each of found) {
      seen.set(keyOf(each), each);
      for (const child of all) if (child.parent === each.id) found.add(child);
    }
    return [...found];
  }

  function sample() {
    const all = living();
    const own = all.filter((each) => !isBrowser(each));
    ownMegabytes = Math.max(ownMegabytes, sum(own.map(({ id }) => megabytes(id, "status", "VmHWM"))));
    if (samples++ % WEIGH_BROWSER_EVERY !== 0) return;
    const sizes = all.map((each) => (isBrowser(each) ? megabytes(each.id, "smaps_rollup", "Pss") : megabytes(each.id, "status", "VmRSS")));
    allMegabytes = Math.max(allMegabytes, sum(sizes));
  }
  const killAll = () => living().forEach(({ id }) => kill(id, "SIGKILL"));
  const timer = setInterval(sample, SAMPLE_EVERY_MILLISECONDS);
  process.prependListener("exit", killAll);

  return {
    add: (/** @type {number} */ id) => roots.add(id),
    killAll,
    close() {
      killAll();
      clearInterval(timer);
      process.off("exit", killAll);
    },
    /** @returns {Usage | undefined} Nothing where there is no /proc. */
    usage() {
      const ticks = (/** @type {Stat[]} */ some) => sum(some.map((each) => each.ticks));
      const all = [...seen.values()];
      if (ticks(all) > 0) return { ownMegabytes, allMegabytes, cpuShare: 1 - ticks(all.filter(isBrowser)) / ticks(all) };
    },
  };
}

/** The peak of a process's own resident memory, once it has ended. @param {import("./processes.mjs").Process} child */
export async function peakMegabytes(child) {
  let peak = 0;
  const timer = setInterval(() => (peak = Math.max(peak, megabytes(child.id, "status", "VmHWM"))), SAMPLE_EVERY_MILLISECONDS);
  await child.exited;
  clearInterval(timer);
  return peak;
}
