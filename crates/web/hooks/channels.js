// Makes jobs of what an action sends to a socket or a worker, and of the event streams that it opens.

import { firstWords, routeOf } from "./background.js";
import { clock, intercept, listenTo } from "./intercept.js";
import { termsOfStream } from "./reads.js";
import { MAX_READ } from "./work.js";
/** @import { Attribution } from "./activity.js" */
/** @import { Background } from "./background.js" */
/** @import { Job, JobTerms, Jobs } from "./work.js" */

// In milliseconds. A message that needs no answer costs the first two once.
const MAX_SOCKET_ANSWER = 1500;
/** For a socket that has never said anything, and that the page writes to as it loads. Such a one mostly takes reports. */
const MAX_FIRST_WORD = 300;
const MAX_WORKER_ANSWER = 3000;
/** A new worker may have nothing to say until it is asked. */
const MAX_WORKER_START = 700;
/** An answer that moves nothing may be a receipt, or tell of progress. The next may take this long. */
const MAX_FOLLOW_UP = 500;
/** Bounds the memory that a channel with ever new messages takes. */
const MAX_KINDS_OF_MESSAGE = 50;

/** @param {any} data A message. @returns {string} The same for messages of one kind. */
function kindOfMessage(data) {
  const text = typeof data === "string" ? data : (data?.type ?? data?.cmd ?? data?.method ?? data?.action);
  return typeof text === "string" ? firstWords(text) : "";
}

/**
 * @param {Jobs} work
 * @param {Attribution} activity
 * @param {Background} background
 */
export function trackChannels(work, activity, background) {
  /** @typedef {{ask: (kind: string, terms?: JobTerms) => void, close: () => void}} Channel */
  /** @type {WeakMap<object, Channel>} */
  const channels = new WeakMap();

  /**
   * No protocol is known, so the next message is taken for the answer, unless its kind also comes unasked.
   * @param {EventTarget} target
   * @param {string} name
   * @param {JobTerms} usualTerms
   * @returns {Channel}
   */
  function watch(target, name, usualTerms) {
    const isWorker = usualTerms.worker !== undefined;
    /** The unanswered messages, by their keys. @type {Map<string, Job>} */
    const questions = new Map();
    /** @type {Set<string>} */
    const cameUnasked = new Set();
    /** @type {Job | undefined} */
    let latest;
    /** @type {Job | undefined} */
    let followUp;
    /** How much had moved when the answer came. */
    let motionsBefore = Infinity;
    let hasSpoken = false;

    function endQuestions() {
      questions.forEach((job) => job.end());
      questions.clear();
      latest = undefined;
    }

    listenTo(target, ["message"], ({ data }) => {
      const [now, question, heartbeat] = [clock(), latest, `heartbeat ${name} ${kindOfMessage(data)}`];
      const isHeartbeat = background.has(heartbeat);
      hasSpoken = true;
      background.add(`spoken ${name}`);
      if (!isWorker) work.subscriptions.add(target);
      if (!isHeartbeat) work.noteHeard();
      endQuestions();
      if (question && now - question.since < question.terms.limit) {
        if (!isHeartbeat) background.add(`answered ${question.key}`);
        motionsBefore = isHeartbeat ? Infinity : activity.motions();
        followUp?.end();
        const terms = { limit: isWorker ? MAX_READ : MAX_SOCKET_ANSWER, maxSilence: MAX_FOLLOW_UP };
        const isDone = () => activity.motions() > motionsBefore;
        followUp = question.isCurrent ? work.start(`after ${question.key}`, { ...terms, isDone }) : undefined;
      } else if (followUp?.isCurrent && !followUp.isGivenUp) {
        if (isHeartbeat) return;
        followUp.heardAt = now;
        motionsBefore = activity.motions();
      } else if (cameUnasked.has(heartbeat)) {
        background.add(heartbeat);
      } else if (cameUnasked.size < MAX_KINDS_OF_MESSAGE) {
        cameUnasked.add(heartbeat);
      }
    });

    /** @type {Channel} */
    const channel = {
      ask(kind, terms = usualTerms) {
        if (!activity.isCurrent()) return;
        const isMute = !isWorker && !background.has(`spoken ${name}`);
        const [isLoad, onLoading] = [activity.cause().action === 0, `unanswered ${name} on loading`];
        const takesReports = isMute && (isLoad || background.has(onLoading));
        let key = `message ${name} ${kind}`;
        if (takesReports) [key, terms] = [isLoad ? onLoading : `unanswered ${name}`, { limit: MAX_FIRST_WORD }];
        questions.get(key)?.end();
        questions.set(key, (latest = work.start(key, terms)));
        // Many sockets only report, and no timer or busy sign waits for their answer.
        if (takesReports) work.subscriptions.delete(target);
        else work.noteSent(isWorker || hasSpoken);
      },
      close() {
        endQuestions();
        followUp?.end();
        work.subscriptions.delete(target);
      },
    };
    listenTo(target, ["close", "error"], channel.close);
    channels.set(target, channel);
    return channel;
  }

  /** @param {EventTarget} target @param {unknown} url */
  function watchWorker(target, url) {
    const worker = `worker ${routeOf(url)}`;
    watch(target, worker, { limit: MAX_WORKER_ANSWER, worker }).ask("(start)", { limit: MAX_WORKER_START });
  }

  /** @param {() => unknown} call @param {unknown[]} args @param {object} target */
  const send = (call, args, target) => (call(), channels.get(target)?.ask(kindOfMessage(args[0])));
  /** @param {() => unknown} call @param {unknown[]} _ @param {object} target */
  const close = (call, _, target) => (call(), channels.get(target)?.close());

  intercept(Worker.prototype, "postMessage", send);
  intercept(Worker.prototype, "terminate", close);
  intercept(window, "Worker", (call, args) => {
    const worker = call();
    watchWorker(worker, args[0]);
    return worker;
  });
  intercept(window, "SharedWorker", (call, args) => {
    const worker = call();
    watchWorker(worker.port, args[0]);
    intercept(worker.port, "postMessage", send);
    return worker;
  });

  // Its answer may go to any port, so it gets only as long as a worker that has nothing to say.
  intercept(window.ServiceWorker?.prototype, "postMessage", (call, args) => {
    call();
    const job = work.start(`message service worker ${kindOfMessage(args[0])}`, { limit: MAX_WORKER_START });
    navigator.serviceWorker.addEventListener("message", job.end, { once: true });
  });

  intercept(WebSocket.prototype, "send", send);
  intercept(WebSocket.prototype, "close", close);
  intercept(window, "WebSocket", (call) => {
    const socket = call();
    const name = `socket ${routeOf(socket.url)}`;
    watch(socket, name, { limit: MAX_SOCKET_ANSWER });
    work.subscriptions.add(socket);
    listenTo(socket, ["open", "close"], work.start(name, { limit: MAX_SOCKET_ANSWER }).end);
    return socket;
  });

  /** @type {WeakMap<object, (event: Event) => void>} */
  const streamListeners = new WeakMap();
  intercept(EventSource.prototype, "close", close);
  intercept(window, "EventSource", (call) => {
    const stream = call();
    const job = work.start(`stream ${routeOf(stream.url)}`, termsOfStream(activity));
    const end = () => (job.end(), void work.subscriptions.delete(stream));
    work.subscriptions.add(stream);
    channels.set(stream, { ask() {}, close: end });
    const hear = () => (job.heardAt = clock());
    streamListeners.set(stream, hear);
    listenTo(stream, ["open", "message"], hear);
    // After an error it may connect again.
    listenTo(stream, ["error"], job.end);
    return stream;
  });
  // An event with a name of its own is no `message`.
  intercept(EventTarget.prototype, "addEventListener", (call, args, target) => {
    call();
    const listener = streamListeners.get(target);
    if (listener) listenTo(target, [args[0]], listener);
  });
}
