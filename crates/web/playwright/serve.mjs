// Serves the app's folder on a free port of this machine, and prints the address.

import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8", ".htm": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8", ".txt": "text/plain; charset=utf-8",
  ".json": "application/json", ".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".gif": "image/gif",
  ".wasm": "application/wasm", ".pdf": "application/pdf", ".xml": "text/xml", ".xhtml": "application/xhtml+xml",
};

const server = createServer((request, response) => {
  const address = (request.url ?? "/").split("?")[0];
  if (request.method !== "GET" && request.method !== "HEAD") return response.writeHead(405).end();
  try {
    // As the path starts at the root, normalizing takes out whatever would climb above it.
    const path = join(process.env.APP_FOLDER ?? ".", normalize(`/${decodeURIComponent(address)}`));
    const isFolder = statSync(path).isDirectory();
    if (isFolder && !address.endsWith("/")) return response.writeHead(301, { location: `${address}/` }).end();
    const file = isFolder ? join(path, "index.html") : path;
    const type = TYPES[extname(file).toLowerCase()] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-length": statSync(file).size });
    createReadStream(file).on("error", () => response.destroy()).pipe(response);
  } catch {
    response.writeHead(404).end();
  }
});

server.listen(0, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Serving at http://127.0.0.1:${port}/`);
});
