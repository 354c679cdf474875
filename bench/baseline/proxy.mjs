// Stands in front of an app on loopback, and plants one of the faults of proxy-faults.mjs at a time.
//   node proxy.mjs PORT APP_PORT
//   POST /__proxy/plant?NAME   plants that fault, or none without a name, and starts a new count
//   GET  /__proxy/fired        how many replies it has changed, or writes it has swallowed

import http from "node:http";
import net from "node:net";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { FAULTS } from "./proxy-faults.mjs";

const HOST = "127.0.0.1";
const [port, appPort] = process.argv.slice(2).map(Number);

/** @type {import("./proxy-faults.mjs").Fault | undefined} */
let planted;
let fired = 0;
/**
 * By the name of a fault that swallows writes: how the app last answered one that worked. Such a redirect has the
 * cookie that makes the next page say so.
 * @type {Map<string, { status: number, headers: http.IncomingHttpHeaders }>}
 */
const successes = new Map();

/**
 * @param {string} name
 * @param {http.ServerResponse} response
 */
function plant(name, response) {
  const fault = FAULTS.find((each) => each.name === name);
  if (name && !fault) return response.writeHead(404).end(`There is no fault ${name} in proxy-faults.mjs.\n`);
  planted = fault;
  fired = 0;
  response.end();
}

/**
 * @param {http.IncomingMessage} request
 * @param {Buffer} body
 * @param {boolean} isEdited
 * @returns {Promise<http.IncomingMessage>}
 */
function forward(request, body, isEdited) {
  const headers = { ...request.headers };
  // Only a whole, uncompressed body can be edited. No reply is compressed, so that a fault changes nothing else.
  delete headers["accept-encoding"];
  if (isEdited) for (const name of ["if-none-match", "if-modified-since"]) delete headers[name];
  // A connection that is kept can be closed by the app just as it is used again, which would look like a fault.
  const target = { host: HOST, port: appPort, path: request.url, method: request.method, headers, agent: false };
  headers.connection = "close";
  return new Promise((resolve, reject) => http.request(target, resolve).on("error", reject).end(body));
}

/**
 * @param {http.IncomingMessage} request
 * @param {http.ServerResponse} response
 */
async function answer(request, response) {
  const { pathname, search } = new URL(`http://${HOST}${request.url}`);
  if (pathname === "/__proxy/plant" && request.method === "POST") return plant(search.slice(1), response);
  if (pathname === "/__proxy/fired") return response.end(`${fired}\n`);

  const sent = await buffer(request);
  const matching = FAULTS.filter((each) => each.request.test(`${request.method} ${pathname}`));
  const fault = matching.find((each) => each === planted);
  const success = fault && successes.get(fault.name);
  if (success) {
    fired++;
    return response.writeHead(success.status, success.headers).end();
  }

  const reply = await forward(request, sent, Boolean(fault));
  const status = reply.statusCode ?? 502;
  const headers = { ...reply.headers };
  for (const name of ["connection", "keep-alive", "transfer-encoding"]) delete headers[name];
  if (status === 302 || status === 303) {
    for (const { name, isSwallowed } of matching) {
      if (isSwallowed) successes.set(name, { status, headers: { location: headers.location, "set-cookie": headers["set-cookie"] ?? [] } });
    }
  }
  const isText = /^text\/|json|javascript/.test(headers["content-type"] ?? "");
  if (!fault || status !== 200 || !isText) {
    response.writeHead(status, headers).flushHeaders();
    return pipeline(reply, response);
  }

  const original = String(await buffer(reply));
  const edited = fault.edit?.(original) ?? original;
  if (edited !== original || fault.status) fired++;
  response.writeHead(fault.status ?? status, { ...headers, "content-length": Buffer.byteLength(edited) }).end(edited);
}

const server = http.createServer((request, response) => answer(request, response).catch(() => response.destroy()));
server.keepAliveTimeout = 0;
server.on("upgrade", (request, socket, head) => {
  const app = net.connect(appPort, HOST).on("error", () => socket.destroy());
  socket.on("error", () => app.destroy());
  const lines = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
  app.write(`GET ${request.url} HTTP/1.1\r\n${lines.join("")}\r\n`);
  app.write(head);
  socket.pipe(app).pipe(socket);
});
server.listen(port, HOST);
