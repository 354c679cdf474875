// The web benchmark's arithmetic: from the referee's log to a result, and from results to a comparison.

import { median } from "../runner/statistics.mjs";

/**
 * @typedef {object} Log The referee's, with milliseconds from the start.
 * @property {Record<string, number>} blocks
 * @property {Record<string, { at: number, message: string }>} faults
 *
 * @typedef {object} Measures
 * @property {number} loading The blocks that loading alone runs.
 * @property {number[]} gainedAt The milliseconds at which each other block first ran, in order.
 * @property {string[]} faults
 * @property {number} actions
 * @property {number} secondsUsed
 * @property {string[]} restarts Why a peer had to be started again.
 * @property {import("../runner/usage.mjs").Usage} [usage]
 * @property {{ states: number, findings: number, reproduced: number, stopReason: string }} [own] What statewalk says itself.
 *
 * @typedef {import("../runner/trials.mjs").Heading} Heading
 * @typedef {Heading & Measures} Run
 * @typedef {Run | (Heading & { failure: string })} Result
 */

/**
 * What ran or went wrong in time, and does not on loading alone.
 * @param {Log} log
 * @param {Log} loading
 * @param {number} seconds
 */
export function beyondLoading(log, loading, seconds) {
  const blocks = Object.entries(log.blocks).filter(([id, at]) => !(id in loading.blocks) && at <= seconds * 1000);
  const faults = Object.entries(log.faults).filter(([cause, { at }]) => !(cause in loading.faults) && at <= seconds * 1000);
  return {
    loading: Object.keys(loading.blocks).length,
    gainedAt: blocks.map(([, at]) => at).sort((a, b) => a - b),
    faults: faults.map(([cause, { message }]) => `${cause} ${message}`),
  };
}

/** @param {Run} run */
const gained = (run) => run.gainedAt.length;

/** Infinity if it never did. @param {Run} run @param {number} blocks */
export const secondsToReach = (run, blocks) => (blocks === 0 ? 0 : (run.gainedAt[Math.ceil(blocks) - 1] ?? Infinity) / 1000);

/** Those that did not fail. @param {Result[]} results @param {string} side */
const runsOf = (results, side) => results.flatMap((result) => (result.side === side && !("failure" in result) ? result : []));

/**
 * Sets statewalk against the peer with the highest median on one subject. A figure that lacks its runs is NaN.
 * @param {Result[]} results Of that subject.
 */
export function compare(results) {
  const peers = [...new Set(results.map(({ side }) => side))].filter((side) => side !== "statewalk" && side !== "against");
  const scores = peers.map((peer) => ({ peer, score: median(runsOf(results, peer).map(gained)) }));
  const [best] = scores.filter(({ score }) => score >= 0).sort((a, b) => b.score - a.score);
  const ours = runsOf(results, "statewalk");
  const [ourScore, bestScore] = [median(ours.map(gained)), best?.score ?? NaN];
  return {
    bestPeer: best?.peer,
    bestScore,
    // A score of nothing counts as one block, which keeps the geometric mean finite.
    ratio: Math.max(ourScore, 1) / Math.max(bestScore, 1),
    isBehind: ourScore < bestScore,
    secondsToReach: best ? median(ours.map((run) => secondsToReach(run, bestScore))) : NaN,
  };
}
