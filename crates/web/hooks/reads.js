// Tracks as jobs what the page reads: response bodies, IndexedDB and files. The driver cannot tell the bodies that
// are read from those that nobody reads, which never end in Chromium.

import { routeOf } from "./background.js";
import { clock, intercept, interceptAccessor, listenTo, whenSettled } from "./intercept.js";
import { MAX_READ } from "./work.js";
/** @import { Attribution } from "./activity.js" */
/** @import { Job, JobOptions, Jobs } from "./work.js" */

/** A stream that is silent for this many milliseconds is taken for a subscription. */
const MAX_STREAM_SILENCE = 1000;

/**
 * Most streams that a page opens as it loads are subscriptions.
 * @param {Attribution} activity
 * @returns {JobOptions}
 */
export function streamOptions(activity) {
  if (activity.cause().action === 0) return { limit: MAX_STREAM_SILENCE };
  return { limit: MAX_READ, maxSilence: MAX_STREAM_SILENCE, isSureToEnd: true };
}

/**
 * @param {Jobs} work
 * @param {Attribution} activity
 */
export function trackBodies(work, activity) {
  /** @typedef {{key: string, job?: Job}} Source */
  /** For each body, and for the streams and readers that are made of it. @type {WeakMap<object, Source>} */
  const sources = new WeakMap();

  /**
   * @param {object} owner A stream, a reader or an iterator.
   * @param {Promise<unknown>} reading
   * @param {boolean} [isWhole] Whether it lasts to the stream's end, and does not report the chunks.
   */
  function track(owner, reading, isWhole) {
    const source = sources.get(owner);
    if (!source) return reading;
    const options = streamOptions(activity);
    const job = (source.job ??= work.start(source.key, isWhole ? { ...options, maxSilence: undefined } : options));
    return whenSettled(reading, (/** @type {any} */ chunk) => {
      job.receivedAt = clock();
      if (chunk?.done !== false) job.end();
    });
  }

  /** @param {object} stream @param {object} derived */
  function inherit(stream, derived) {
    const source = sources.get(stream);
    if (source) sources.set(derived, source);
    return derived;
  }

  for (const method of ["arrayBuffer", "blob", "bytes", "formData", "json", "text"]) {
    intercept(Response.prototype, method, (call, _, response) => {
      const reading = call();
      return whenSettled(reading, work.start(`body ${routeOf(response?.url)}`, { limit: MAX_READ, isSureToEnd: true }).end);
    });
  }
  interceptAccessor(Response.prototype, "body", "get", (call, _, response) => {
    const stream = call();
    if (stream && !sources.has(stream)) sources.set(stream, { key: `stream ${routeOf(response.url)}` });
    return stream;
  });

  const streams = ReadableStream.prototype;
  for (const method of ["getReader", "pipeThrough"]) intercept(streams, method, (call, _, stream) => inherit(stream, call()));
  intercept(streams, "tee", (call, _, stream) => {
    const branches = call();
    for (const branch of branches) inherit(stream, branch);
    return branches;
  });
  intercept(streams, "pipeTo", (call, _, stream) => track(stream, call(), true));
  for (const method of ["values", Symbol.asyncIterator]) {
    intercept(streams, method, (call, _, stream) => {
      const iterator = call();
      intercept(iterator, "next", (next) => track(stream, next()));
      intercept(iterator, "return", (leave) => (sources.get(stream)?.job?.end(), leave()));
      return iterator;
    });
  }
  for (const readers of [ReadableStreamDefaultReader.prototype, window.ReadableStreamBYOBReader?.prototype]) {
    intercept(readers, "read", (call, _, reader) => track(reader, call()));
    intercept(readers, "cancel", (call, _, reader) => (sources.get(reader)?.job?.end(), call()));
  }
}

/**
 * Tracks IndexedDB's transactions, and reading files.
 * @param {Jobs} work
 */
export function trackStorage(work) {
  /** @param {string} key @param {EventTarget} target @param {string[]} endings */
  function until(key, target, endings) {
    listenTo(target, endings, work.start(key, { limit: MAX_READ, isSureToEnd: true }).end);
    return target;
  }

  intercept(IDBDatabase.prototype, "transaction", (call, args) => until(`transaction ${args[0]}`, call(), ["complete", "abort"]));
  for (const method of ["open", "deleteDatabase"]) {
    intercept(IDBFactory.prototype, method, (call) => until(`database ${method}`, call(), ["success", "error", "blocked"]));
  }
  for (const method of ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"]) {
    intercept(FileReader.prototype, method, (call, _, reader) => (call(), void until("file", reader, ["loadend"])));
  }
}
