// Serves a folder on a free port of loopback, as it is or with one variant's edits, and prints its origin.
//   node serve.mjs FOLDER [--variant NAME] [--days-ahead N]
// In a page, {{today}} and {{iso-today}} become the server's date, and {{id}} a random id.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import http from "node:http";
import path from "node:path";
import { parseArgs } from "node:util";
import { VARIANTS } from "./variants.mjs";

const DAY_MILLIS = 86_400_000;
/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".jsx": "text/plain; charset=utf-8",
  ".css": "text/css", ".svg": "image/svg+xml", ".json": "application/json", ".png": "image/png", ".jpg": "image/jpeg",
};

const { positionals: [folder], values: options } = parseArgs({
  allowPositionals: true,
  options: { variant: { type: "string" }, "days-ahead": { type: "string", default: "0" } },
});

/**
 * An edit that silently did nothing would count as a missed fault, or as a harmless refactoring.
 * @param {string} name
 */
function verifiedEdits(name) {
  const edits = VARIANTS.find((variant) => variant.name === name)?.edits;
  if (!edits) throw new Error(`There is no variant ${name} in variants.mjs.`);
  for (const { file, from } of edits) {
    if (!readFileSync(path.join(folder, file), "utf8").includes(from)) {
      throw new Error(`${name}: ${JSON.stringify(from)} is not in ${file}. Is the subject at another version?`);
    }
  }
  return edits;
}

const edits = options.variant ? verifiedEdits(options.variant) : [];

/**
 * @param {string} page
 * @param {Date} now
 */
function fillIn(page, now) {
  return page
    .replaceAll("{{today}}", now.toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" }))
    .replaceAll("{{iso-today}}", now.toISOString().slice(0, 10))
    .replaceAll("{{id}}", () => randomUUID());
}

/**
 * @param {string} name
 * @param {http.ServerResponse} response
 */
async function sendFile(name, response) {
  const file = path.join(path.normalize(decodeURIComponent(name)), name.endsWith("/") ? "index.html" : "").slice(1);
  const extension = path.extname(file);
  const isPage = extension === ".html";
  const now = new Date(Date.now() + Number(options["days-ahead"]) * DAY_MILLIS);
  /** @type {Buffer | string} */
  let body = await readFile(path.join(folder, file));
  for (const edit of edits) {
    if (edit.file === file || (edit.everyPage && isPage)) body = String(body).replaceAll(edit.from, () => edit.to);
  }
  if (isPage) body = fillIn(String(body), now);
  response.writeHead(200, {
    "content-type": TYPES[extension] ?? "application/octet-stream",
    "cache-control": isPage ? "no-store" : "max-age=3600",
    date: now.toUTCString(),
  }).end(body);
}

const server = http.createServer((request, response) => {
  sendFile((request.url ?? "/").split("?")[0], response).catch(() => response.writeHead(404).end("No such page"));
});
server.listen(0, "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`);
});
