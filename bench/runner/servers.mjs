// Small HTTP servers within the runner, on free ports of loopback.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import http from "node:http";
import path from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".jsx": "text/plain; charset=utf-8",
  ".css": "text/css", ".svg": "image/svg+xml", ".json": "application/json", ".png": "image/png", ".jpg": "image/jpeg",
};

/** If `answer` fails, the reply is a 404. @param {(route: string, response: http.ServerResponse) => Promise<unknown>} answer */
export async function listen(answer) {
  const server = http.createServer((request, response) =>
    answer((request.url ?? "/").split("?")[0], response).catch(() => response.writeHead(404).end("No such page")));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${port}`, stop: () => server.close().closeAllConnections() };
}

/** The file that a route names, and the headers to send it with. @param {string} folder @param {string} route */
export async function fileAt(folder, route) {
  // As the path starts at the root, joining takes out whatever would climb above it.
  const name = path.join("/", decodeURIComponent(route), route.endsWith("/") ? "index.html" : "").slice(1);
  const headers = { "content-type": TYPES[path.extname(name)] ?? "application/octet-stream", "cache-control": "max-age=3600" };
  return { name, headers, isPage: name.endsWith(".html"), body: /** @type {Buffer | string} */ (await readFile(path.join(folder, name))) };
}
