#!/usr/bin/env node
// Serves an app on loopback with probes in its scripts, and counts the probes that fire.
//   node referee.mjs PORT FOLDER|http://127.0.0.1:UPSTREAM
//   GET /__referee/score   the number of blocks covered, in all and by second
//   GET /__referee/log     every block and fault, with the time at which it was first seen
//   GET /__referee/reset   start a new score (instrumented scripts stay cached)
import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { buffer, text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { WebSocketServer } from "ws";
import { faultOfReply, faultOfThrown } from "./faults.mjs";
import { instrument, instrumentHtml } from "./instrument.mjs";

/** @typedef {{ status: number, headers: http.IncomingHttpHeaders, body: Buffer | http.IncomingMessage }} Reply An event stream's body is still coming. */
/** @typedef {http.IncomingMessage & { url: string }} Request A server's requests always have a URL. */

const [port, app] = process.argv.slice(2);
const host = `127.0.0.1:${port}`;
const upstream = app.startsWith("http://") ? new URL(app) : undefined;
/** @type {Record<string, string>} */
const TYPES = {
  html: "text/html", js: "text/javascript", mjs: "text/javascript", css: "text/css", svg: "image/svg+xml",
  json: "application/json", wasm: "application/wasm", png: "image/png", jpg: "image/jpeg", gif: "image/gif",
};

let probes = 0, started = Date.now(), loads = 0;
/** @type {Map<string, number>} Milliseconds from the reset, by probe. */
const firstHit = new Map();
/** @type {Map<string, { at: number, message: string }>} By cause. */
const faults = new Map();
/** @type {Map<string, string>} Instrumented text, by the digest of its source. */
const scripts = new Map();

/** @param {import("./faults.mjs").Fault | undefined} fault */
function recordFault(fault) {
  if (fault && !faults.has(fault.cause)) faults.set(fault.cause, { at: Date.now() - started, message: fault.message });
}

/** @param {string | import("ws").RawData} items */
function record(items) {
  for (const item of String(items).split(",")) {
    if (item.startsWith("!")) recordFault(faultOfThrown(item.slice(1), host));
    else if (!firstHit.has(item)) firstHit.set(item, Date.now() - started);
  }
}

function reset() {
  firstHit.clear();
  faults.clear();
  started = Date.now();
  loads = 0;
}

const log = () => ({ blocks: Object.fromEntries(firstHit), faults: Object.fromEntries(faults) });

// Inline scripts that differ only in their strings and numbers (tokens, ids) share their probes.
/** @type {Map<string, number>} */
const firstProbe = new Map();

/** @param {string} source */
function script(source) {
  /** @param {string} s */
  const digest = (s) => createHash("sha1").update(s).digest("hex");
  const exact = digest(source);
  let instrumented = scripts.get(exact);
  if (instrumented === undefined) {
    const shape = source.length < 1e5 ? digest(source.replace(/"[^"\n]*"|'[^'\n]*'|\d+/g, "")) : exact;
    let id = firstProbe.get(shape) ?? probes;
    firstProbe.set(shape, id);
    instrumented = instrument(source, host, () => id++);
    scripts.set(exact, instrumented);
    probes = Math.max(probes, id);
  }
  return instrumented;
}

/**
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
async function fromFolder(request) {
  try {
    let file = path.join(app, path.normalize(decodeURIComponent(request.url.split("?")[0])));
    if ((await stat(file)).isDirectory()) file = path.join(file, "index.html");
    const type = TYPES[path.extname(file).slice(1)] ?? "application/octet-stream";
    const modified = (await stat(file)).mtime.toUTCString();
    const headers = { "content-type": type, "cache-control": "max-age=3600", "last-modified": modified };
    return { status: 200, headers, body: await readFile(file) };
  } catch {
    return { status: 404, headers: { "content-type": "text/plain" }, body: Buffer.from("not found") };
  }
}

/**
 * @param {Request} request
 * @param {URL} upstream
 * @returns {Promise<Reply>}
 */
function fromUpstream(request, upstream) {
  // Only a whole, uncompressed body can be instrumented.
  const headers = { ...request.headers };
  for (const name of ["accept-encoding", "if-none-match", "if-modified-since"]) delete headers[name];
  const target = { host: upstream.hostname, port: upstream.port, path: request.url, method: request.method, headers };
  return new Promise((resolve, reject) => {
    const sent = http.request(target, (reply) => {
      const head = { status: reply.statusCode ?? 502, headers: reply.headers };
      if (reply.headers["content-type"]?.includes("event-stream")) resolve({ ...head, body: reply });
      else buffer(reply).then((body) => resolve({ ...head, body }), reject);
    });
    request.pipe(sent.on("error", reject));
  });
}

function score() {
  /** @type {number[]} */
  const bySecond = [];
  for (const ms of firstHit.values()) bySecond[Math.floor(ms / 1000)] = (bySecond[Math.floor(ms / 1000)] ?? 0) + 1;
  let sum = 0;
  return { covered: firstHit.size, probes, loads, coveredBySecond: Array.from(bySecond, (n) => (sum += n ?? 0)) };
}

/**
 * @param {Request} request
 * @param {http.ServerResponse} response
 */
async function answer(request, response) {
  if (request.url === "/__referee") return record(await text(request)), response.end();
  if (request.url === "/__referee/score") return response.end(JSON.stringify(score()));
  if (request.url === "/__referee/log") return response.end(JSON.stringify(log()));
  if (request.url === "/__referee/reset") return reset(), response.end();
  const reply = await (upstream ? fromUpstream(request, upstream) : fromFolder(request));
  const { status, headers } = reply;
  recordFault(faultOfReply(request, status));
  let { body } = reply;
  if (!Buffer.isBuffer(body)) return response.writeHead(status, headers).flushHeaders(), pipeline(body, response);
  const type = headers["content-type"] ?? "";
  if (/javascript|html/.test(type)) {
    const html = type.includes("html");
    if (html) (loads += 1), (headers["cache-control"] = "no-store");
    body = Buffer.from(html ? instrumentHtml(String(body), script) : script(String(body)));
    headers["content-type"] = `${type.split(";")[0]}; charset=utf-8`;
  }
  for (const name of ["content-security-policy", "transfer-encoding"]) delete headers[name];
  response.writeHead(status, { ...headers, "content-length": body.length }).end(body);
}

const sockets = new WebSocketServer({ noServer: true });
http
  .createServer((request, response) =>
    answer(/** @type {Request} */ (request), response).catch(() => response.destroy()))
  .on("upgrade", (request, socket, head) => {
    socket.on("error", () => {});
    if (request.url === "/__referee")
      return sockets.handleUpgrade(request, socket, head, (ws) => ws.on("message", record).on("error", () => {}));
    if (!upstream) return socket.destroy();
    const far = net.connect(Number(upstream.port), upstream.hostname).on("error", () => socket.destroy());
    const lines = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${request.url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    far.write(head);
    socket.pipe(far).pipe(socket);
  })
  .listen(Number(port), "127.0.0.1", () => console.log(`http://${host}/`));
