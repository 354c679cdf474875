// Serves the app's folder on a free port of this machine, and prints the address.
// It refuses hidden files, links that leave the folder, and requests that are meant for another host.

import { createReadStream, existsSync, realpathSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { basename, extname, isAbsolute, join, posix, relative, sep } from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8", ".htm": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8", ".mjs": "text/javascript; charset=utf-8", ".txt": "text/plain; charset=utf-8",
  ".json": "application/json", ".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".gif": "image/gif",
  ".wasm": "application/wasm", ".pdf": "application/pdf", ".xml": "text/xml", ".xhtml": "application/xhtml+xml",
};

/** What pages are built from. Data is not among them, since credentials are kept in such files. */
const ASSET = /\.([cm]?js|css|map|wasm|png|jpe?g|gif|svg|webp|avif|ico|bmp|woff2?|[ot]tf|mp[34]|ogg|wav|webm)$/i;
/** The hidden folders from which any file is served. Others give only assets. */
const PUBLIC_FOLDERS = [".well-known", ".vite", ".pnpm"];
/** Any site can point its own name at 127.0.0.1, and its pages could then read the folder. */
const LOOPBACK = /^(127\.0\.0\.1|\[::1\]|([\w.-]+\.)?localhost)(:\d+)?$/i;

const FOLDER = realpathSync(process.env.APP_FOLDER ?? ".");
/** By URL, the files and folders outside the app's that its page loads. @type {Record<string, string>} */
const MOUNTS = JSON.parse(process.env.APP_MOUNTS ?? "{}");
const told = new Set();

class Refusal extends Error {}

/** @param {string[]} names The parts of a file's path. */
function isHidden(names) {
  const file = names[names.length - 1];
  const isPrivate = names.some((name) => name.startsWith(".") && !PUBLIC_FOLDERS.includes(name));
  return file.startsWith(".") || (isPrivate && !ASSET.test(file));
}

/** The parts of the file's path from the folder, if it is within. @param {string} folder @param {string} file */
function namesWithin(folder, file) {
  const path = relative(folder, file);
  return isAbsolute(path) || path.split(sep)[0] === ".." ? undefined : path.split(sep);
}

/**
 * The same for a file in node_modules, whose packages may be links to anywhere.
 * @param {string} folder @param {string[]} names @param {string} file
 */
function namesWithinPackage(folder, names, file) {
  const modules = names.indexOf("node_modules");
  if (modules < 0) return undefined;
  const folders = names.map((_, end) => join(folder, ...names.slice(0, end))).slice(modules + 2);
  const own = folders.reverse().find((each) => existsSync(join(each, "package.json")));
  return (own && namesWithin(realpathSync(own), file)) || (ASSET.test(file) ? [basename(file)] : undefined);
}

/** The file or folder at this path. It throws if there is none to serve. @param {string} folder @param {string} path */
function findIn(folder, path) {
  const names = path.split(/[/\\]/).filter(Boolean);
  const file = realpathSync(join(folder, ...names));
  if (statSync(file).isDirectory()) return file;
  const real = namesWithin(folder, file) ?? namesWithinPackage(folder, names, file);
  if (!real) throw new Refusal("it is behind a link that leaves the folder");
  if (isHidden(names) || isHidden(real)) throw new Refusal("hidden files often hold secrets");
  return file;
}

/** @param {string} path */
function find(path) {
  if (Object.hasOwn(MOUNTS, path)) return join(FOLDER, MOUNTS[path]);
  const start = Object.keys(MOUNTS).find((each) => each.endsWith("/") && path.startsWith(each));
  if (!start || existsSync(join(FOLDER, path))) return findIn(FOLDER, path);
  const file = findIn(realpathSync(join(FOLDER, MOUNTS[start])), path.slice(start.length));
  if (!ASSET.test(file)) throw new Refusal("it is outside the page's folder, and is no script, style, font or media");
  return file;
}

const server = createServer((request, response) => {
  const address = (request.url ?? "/").split("?")[0];
  if (request.method !== "GET" && request.method !== "HEAD") return response.writeHead(405).end();
  try {
    if (!LOOPBACK.test(request.headers.host ?? "")) throw new Refusal("the Host header is not this machine's");
    // As the path starts at the root, normalizing takes out whatever would climb above it.
    const path = posix.normalize(`/${decodeURIComponent(address)}`).replace(/\/$/, "/index.html");
    const file = find(path);
    const found = statSync(file);
    if (found.isDirectory()) return response.writeHead(301, { location: `/${address.replace(/^[/\\]+/, "")}/` }).end();
    if (!found.isFile()) return response.writeHead(404).end();
    const type = TYPES[extname(path).toLowerCase()] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-length": found.size });
    createReadStream(file).on("error", () => response.destroy()).pipe(response);
  } catch (error) {
    if (!(error instanceof Refusal)) return response.writeHead(404).end();
    // Encoded, so that no CI system takes it for a command.
    const remark = `${address.replace(/[#[\]]/g, encodeURIComponent)} is not served, since ${error.message}.`;
    if (!told.has(remark)) console.error(remark);
    told.add(remark);
    response.writeHead(403).end();
  }
});

server.listen(0, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`Serving at http://127.0.0.1:${port}/`);
});
