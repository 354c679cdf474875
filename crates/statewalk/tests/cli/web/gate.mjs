// Stands before a Grid as a company's proxy does: with TLS, a password and a prefix. It prints its port.
//   node gate.mjs GRID_PORT KEY CERTIFICATE PREFIX AUTHORIZATION

import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";

const [port, key, certificate, prefix, authorization] = process.argv.slice(2);
const server = https.createServer({ key: readFileSync(key), cert: readFileSync(certificate) });

/** The path at the Grid, if the request may go there. @param {http.IncomingMessage} request */
const admit = ({ url = "", headers }) => headers.authorization === authorization && url.startsWith(prefix) && url.slice(prefix.length);

server.on("request", (request, response) => {
  const path = admit(request);
  if (!path) return void response.writeHead(401).end();
  const onward = http.request({ host: "127.0.0.1", port, path, method: request.method, headers: request.headers });
  onward.on("response", (reply) => reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)));
  request.pipe(onward.on("error", () => response.destroy()));
});

server.on("upgrade", (request, socket) => {
  const path = admit(request);
  if (!path) return void socket.end("HTTP/1.1 401 \r\n\r\n");
  const onward = net.connect({ host: "127.0.0.1", port: Number(port), noDelay: true });
  const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
  onward.write(`GET ${path} HTTP/1.1\r\n${headers.join("")}\r\n`);
  socket.on("error", () => onward.destroy()).pipe(onward.on("error", () => socket.destroy())).pipe(socket);
});

server.listen(0, "127.0.0.1", () => console.log(/** @type {net.AddressInfo} */ (server.address()).port));
