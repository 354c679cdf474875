// Knows whether the current action has work under way in another thread, or behind a socket.

/* global apply, intercept, noticeCalls */
/* exported trackWorkElsewhere */

/** A worker that has answered, and has been silent for this many milliseconds since, is not waited for. */
const SILENCE = 50;

/**
 * @param {Attribution} activity
 * @returns {{begin: () => void, isUnderWay: () => boolean, awaitsAnswer: () => boolean}}
 */
function trackWorkElsewhere(activity) {
  const clock = performance.now.bind(performance);
  const { addEventListener: listen } = EventTarget.prototype;
  /** Nothing tells when this kind ends. */
  let isOpenEnded = false;
  /** When each worker that the action started or asked last spoke. Infinity until it has. @type {Map<Worker, number>} */
  const asked = new Map();
  /** Whether each left the last action that asked it without an answer. @type {WeakMap<Worker, boolean>} */
  const taciturn = new WeakMap();

  /** @param {Worker} worker */
  const ask = (worker) => activity.isCurrent() && asked.set(worker, Infinity);
  intercept(Worker.prototype, "postMessage", (call, _, worker) => (ask(worker), call()));
  intercept(window, "Worker", (call) => {
    const worker = call();
    ask(worker);
    apply(listen, worker, ["message", () => asked.has(worker) && asked.set(worker, clock())]);
    return worker;
  });

  /** @type {[unknown, string[]][]} */
  const otherThreads = [
    [IDBDatabase.prototype, ["transaction"]],
    [IDBFactory.prototype, ["open"]],
    [window, ["FileReader"]],
  ];
  noticeCalls(otherThreads, () => (isOpenEnded ||= activity.isCurrent()));

  // Many sockets only report, and nothing waits for their answer.
  let socketsAnswer = false;
  intercept(window, "WebSocket", (call) => {
    const socket = call();
    apply(listen, socket, ["message", () => (socketsAnswer = true)]);
    return socket;
  });
  noticeCalls([[WebSocket.prototype, ["send"]]], () => (isOpenEnded ||= socketsAnswer && activity.isCurrent()));

  return {
    begin() {
      isOpenEnded = false;
      asked.forEach((spoke, worker) => taciturn.set(worker, spoke === Infinity));
      asked.clear();
    },
    // A worker that has spoken may only have told of its progress.
    isUnderWay: () => isOpenEnded || asked.size > 0,
    awaitsAnswer() {
      let found = false;
      asked.forEach((spoke, worker) => (found ||= clock() - spoke < SILENCE && !taciturn.get(worker)));
      return found;
    },
  };
}
