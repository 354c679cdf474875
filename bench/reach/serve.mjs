// Serves a folder on loopback, and logs what its pages say has happened.
//   node serve.mjs FOLDER LOG [OBSERVER]      prints its origin
// A page reports a deed to /__seen/DEED, and LOG gets the line `DEED MILLISECONDS_SINCE_1970`.
// OBSERVER is a script to put in each page. A test page's goal reports itself.

import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import http from "node:http";
import path from "node:path";

const [folder, log, observerFile] = process.argv.slice(2);
const observer = observerFile ? `<script>{${readFileSync(observerFile, "utf8")}}</script>` : "";
const GOAL = 'new Error("goal")';
const WEBSOCKET_SALT = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css",
  ".svg": "image/svg+xml", ".json": "application/json", ".png": "image/png",
};

/**
 * @param {string} name
 * @param {http.ServerResponse} response
 */
async function sendFile(name, response) {
  const file = path.join(folder, path.normalize(decodeURIComponent(name)), name.endsWith("/") ? "index.html" : "");
  const extension = path.extname(file);
  /** @type {Buffer | string} */
  let body = await readFile(file);
  if (body.includes(GOAL)) body = String(body).replace(GOAL, `(navigator.sendBeacon("/__seen/goal"), ${GOAL})`);
  if (extension === ".html") body = String(body) + observer;
  const headers = { "content-type": TYPES[extension] ?? "application/octet-stream", "cache-control": "max-age=3600" };
  response.writeHead(200, headers).end(body);
}

/**
 * Sends a rising price until the browser hangs up.
 * @param {import("node:stream").Writable} stream
 * @param {(text: string) => string | Buffer} frame
 */
function tick(stream, frame) {
  let price = 0;
  const timer = setInterval(() => stream.write(frame(`Price ${price++}`)), 30);
  stream.on("close", () => clearInterval(timer)).on("error", () => stream.destroy());
}

// Beside files, the replies that the test pages ask of crates/statewalk/tests/cli/web/server.rs.
const server = http.createServer((request, response) => {
  const name = (request.url ?? "/").split("?")[0];
  const [, first, second] = name.split("/");
  if (first === "__seen") appendFileSync(log, `${second} ${Date.now()}\n`), response.end();
  else if (first === "status") response.end();
  else if (first === "delay") setTimeout(() => response.end(), Number(second));
  else if (first === "attachment") response.writeHead(200, { "content-disposition": "attachment" }).end("Notes");
  else if (first === "events") tick(response.writeHead(200, { "content-type": "text/event-stream" }), (text) => `data: ${text}\n\n`);
  else if (first !== "never") sendFile(name, response).catch(() => response.writeHead(404).end("No such page"));
});
server.on("upgrade", (request, socket) => {
  const accept = createHash("sha1").update(request.headers["sec-websocket-key"] + WEBSOCKET_SALT).digest("base64");
  socket.write(`HTTP/1.1 101 \r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
  tick(socket, (text) => Buffer.from([0x81, text.length, ...Buffer.from(text)]));
});
server.listen(0, "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`);
});
