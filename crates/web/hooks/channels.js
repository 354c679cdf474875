// Tracks as jobs the messages that an action sends to a socket or a worker, and the event streams that it opens.

import { firstWords, routeOf } from "./background.js";
import { clock, intercept, listenTo } from "./intercept.js";
import { streamOptions } from "./reads.js";
import { MAX_READ } from "./work.js";
/** @import { Attribution } from "./activity.js" */
/** @import { Background } from "./background.js" */
/** @import { Job, JobOptions, Jobs } from "./work.js" */

// In milliseconds. A message that needs no answer costs the first two once.
const MAX_SOCKET_ANSWER = 1500;
/** For a socket that has never sent anything, and that the page writes to as it loads. That is mostly telemetry. */
const MAX_FIRST_MESSAGE = 300;
const MAX_WORKER_ANSWER = 3000;
/** A new worker may send nothing until it gets a message. */
const MAX_WORKER_START = 700;
/** An answer that changes nothing may be an acknowledgement or a progress message. The next may take this long. */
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
  /** @typedef {{ask: (kind: string, options?: JobOptions) => void, close: () => void}} Channel */
  /** @type {WeakMap<object, Channel>} */
  const channels = new WeakMap();

  /**
   * No protocol is known, so the next message is taken for the answer, unless its kind also comes unsolicited.
   * @param {EventTarget} target
   * @param {string} name
   * @param {JobOptions} defaults
   * @returns {Channel}
   */
  function watch(target, name, defaults) {
    const isWorker = defaults.worker !== undefined;
    /** The unanswered messages, by their keys. @type {Map<string, Job>} */
    const unanswered = new Map();
    /** @type {Set<string>} */
    const unsolicited = new Set();
    /** @type {Job | undefined} */
    let latest;
    /** @type {Job | undefined} */
    let followUp;
    /** How much had moved when the answer came. */
    let motionsBefore = Infinity;
    let hasReceived = false;

    function endUnanswered() {
      unanswered.forEach((job) => job.end());
      unanswered.clear();
      latest = undefined;
    }

    listenTo(target, ["message"], ({ data }) => {
      const [now, request, heartbeat] = [clock(), latest, `heartbeat ${name} ${kindOfMessage(data)}`];
      const isHeartbeat = background.has(heartbeat);
      hasReceived = true;
      background.add(`spoken ${name}`);
      if (!isWorker) work.subscriptions.add(target);
      if (!isHeartbeat) work.noteReceived();
      endUnanswered();
      if (request && now - request.since < request.options.limit) {
        if (!isHeartbeat) background.add(`answered ${request.key}`);
        motionsBefore = isHeartbeat ? Infinity : activity.motions();
        followUp?.end();
        const options = { limit: isWorker ? MAX_READ : MAX_SOCKET_ANSWER, maxSilence: MAX_FOLLOW_UP };
        const isDone = () => activity.motions() > motionsBefore;
        followUp = request.isCurrent ? work.start(`after ${request.key}`, { ...options, isDone }) : undefined;
      } else if (followUp?.isCurrent && !followUp.isGivenUp) {
        if (isHeartbeat) return;
        followUp.receivedAt = now;
        motionsBefore = activity.motions();
      } else if (unsolicited.has(heartbeat)) {
        background.add(heartbeat);
      } else if (unsolicited.size < MAX_KINDS_OF_MESSAGE) {
        unsolicited.add(heartbeat);
      }
    });

    /** @type {Channel} */
    const channel = {
      ask(kind, options = defaults) {
        // What a page sends as it is being left gets no answer. The page may yet stay, as when its link leads to a download.
        if (!activity.isCurrent() || window.event?.type === "beforeunload") return;
        const hasNeverSent = !isWorker && !background.has(`spoken ${name}`);
        const [isLoad, onLoading] = [activity.cause().action === 0, `unanswered ${name} on loading`];
        const isTelemetry = hasNeverSent && (isLoad || background.has(onLoading));
        let key = `message ${name} ${kind}`;
        if (isTelemetry) [key, options] = [isLoad ? onLoading : `unanswered ${name}`, { limit: MAX_FIRST_MESSAGE }];
        unanswered.get(key)?.end();
        unanswered.set(key, (latest = work.start(key, options)));
        // Many sockets only take telemetry, and no timer or busy indicator waits for their answer.
        if (isTelemetry) work.subscriptions.delete(target);
        else work.noteSent(isWorker || hasReceived);
      },
      close() {
        endUnanswered();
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

  // Its answer may go to any port, so it gets only as long as a new worker.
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
    const job = work.start(`stream ${routeOf(stream.url)}`, streamOptions(activity));
    const end = () => (job.end(), void work.subscriptions.delete(stream));
    work.subscriptions.add(stream);
    channels.set(stream, { ask() {}, close: end });
    const onMessage = () => (job.receivedAt = clock());
    streamListeners.set(stream, onMessage);
    listenTo(stream, ["open", "message"], onMessage);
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
