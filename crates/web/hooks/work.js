// Tracks the jobs that an action has started outside the page's own thread, and how long to wait for each. reads.js and
// channels.js start them. A kind of job that outlasts its limit is learned as background, and is not waited for again.

import { clock } from "./intercept.js";
/** @import { Attribution } from "./activity.js" */
/** @import { Background } from "./background.js" */

// All times are in milliseconds, and are guesses at a user's patience.
export const MAX_READ = 5000;
/** For a kind of message that is answered at some times and not at others. */
const MAX_DOUBTFUL_ANSWER = 300;
/** Between the messages of an answer that comes in parts. */
const MAX_GAP = 100;

/**
 * @typedef {object} JobOptions
 * @property {number} limit
 * @property {number} [maxSilence] It is also given up when it delivers nothing for so long.
 * @property {boolean} [isSureToEnd] Unlike a subscription, or a message that may need no answer.
 * @property {string} [worker] The worker that owes an answer, and may yet fail.
 * @property {() => boolean} [isDone] For a job whose end fires no event.
 */

/**
 * @typedef {object} Job
 * @property {string} key The same for all jobs of its kind.
 * @property {JobOptions} options
 * @property {number} since
 * @property {number} receivedAt
 * @property {boolean} isCurrent
 * @property {boolean} isGivenUp
 * @property {() => void} end
 */

/**
 * @typedef {object} Work
 * @property {() => void} begin Starts a new action.
 * @property {() => boolean} isAwaited Whether the action must still wait for a job.
 * @property {() => boolean} isOpen Whether it has a job that is sure to end, however long that takes.
 * @property {(ofAnyAction: boolean) => boolean} mayFail Whether a worker still owes an answer.
 * @property {() => boolean} hasSent Whether the action has sent a message to a socket or worker.
 * @property {() => boolean} isListening Whether a socket or an event stream is open.
 * @property {() => boolean} mayHaveDeadline Whether a timer may be the deadline for an answer that is still to come.
 * @property {() => boolean} wasAnsweredInFull Whether an answer has changed the page, and the last has come as far as can be known.
 * @property {() => void} giveUp Learns that the workers that owe an answer give none.
 */

/**
 * @typedef {object} Jobs
 * @property {(key: string, options: JobOptions) => Job} start
 * @property {(mayBeAnswered: boolean) => void} noteSent
 * @property {() => void} noteReceived Called before a message ends the jobs that it answers.
 * @property {Set<EventTarget>} subscriptions The sockets and event streams that are open.
 */

/**
 * @param {Attribution} activity
 * @param {Background} background
 * @returns {Work & Jobs}
 */
export function trackWork(activity, background) {
  /** @type {Set<Job>} */
  const jobs = new Set();
  /** Since when one job of each kind has been following another. @type {Map<string, number>} */
  let awaitedSince = new Map();
  /** @type {Set<EventTarget>} */
  const subscriptions = new Set();
  let hasSent = false;
  let expectsAnswer = false;
  /** A message has come that would have been missed, had nothing else kept the action waiting. */
  let hasReceivedMore = false;
  let receivedAt = 0;
  /** @type {number | undefined} */
  let motionsAtFirstAnswer;

  const isSilent = () => clock() - receivedAt >= MAX_GAP;

  /** @param {Job} job */
  function limitOf({ key, options }) {
    if (background.has(`endless ${key}`)) return 0;
    if (!background.has(key)) return options.limit;
    return background.has(`answered ${key}`) ? MAX_DOUBTFUL_ANSWER : 0;
  }

  /** @param {Job} job */
  const owesAnswer = ({ options }) => options.worker !== undefined && !background.has(`silent ${options.worker}`);

  /** @param {(job: Job) => boolean | undefined} test */
  function any(test) {
    for (const job of jobs) if (test(job)) return true;
    return false;
  }

  return {
    subscriptions,
    start(key, options) {
      const since = clock();
      /** @type {Job} */
      const job = { key, options, since, receivedAt: since, isCurrent: activity.isCurrent(), isGivenUp: false, end: () => void jobs.delete(job) };
      if (job.isCurrent) jobs.add(job);
      return job;
    },
    noteSent(mayBeAnswered) {
      hasSent ||= activity.isCurrent();
      expectsAnswer ||= mayBeAnswered && activity.isCurrent();
    },
    noteReceived() {
      hasReceivedMore ||= isSilent() && !any((job) => job.isCurrent && !job.isGivenUp && !job.options.isDone?.());
      receivedAt = clock();
      motionsAtFirstAnswer ??= activity.motions();
    },
    begin() {
      for (const job of jobs) {
        job.isCurrent = false;
        if (!owesAnswer(job)) job.end();
      }
      awaitedSince.clear();
      hasSent = expectsAnswer = hasReceivedMore = false;
      motionsAtFirstAnswer = undefined;
    },
    isAwaited() {
      const [now, before] = [clock(), awaitedSince];
      awaitedSince = new Map();
      for (const job of jobs) {
        const { key, options } = job;
        if (options.isDone?.()) job.end();
        if (!jobs.has(job) || !job.isCurrent || job.isGivenUp) continue;
        const since = before.get(key) ?? now;
        if (now - since > MAX_READ) background.add(`endless ${key}`);
        job.isGivenUp = now - job.since >= limitOf(job) || now - job.receivedAt >= (options.maxSilence ?? Infinity);
        if (job.isGivenUp) background.add(key);
        else awaitedSince.set(key, since);
      }
      return awaitedSince.size > 0;
    },
    isOpen: () => any((job) => job.isCurrent && (job.options.isSureToEnd || owesAnswer(job))),
    mayFail: (ofAnyAction) => any((job) => (job.isCurrent || ofAnyAction) && owesAnswer(job)),
    hasSent: () => hasSent,
    isListening: () => subscriptions.size > 0,
    // What has come so far may only have been progress messages.
    mayHaveDeadline: () => expectsAnswer,
    wasAnsweredInFull: () => expectsAnswer && !hasReceivedMore && isSilent() && awaitedSince.size === 0 && activity.motions() > (motionsAtFirstAnswer ?? Infinity),
    giveUp() {
      for (const job of jobs) if (owesAnswer(job)) background.add(`silent ${job.options.worker}`);
    },
  };
}
