// Serves a static subject, as it is or with one variant's edits.
// In a page, {{today}} and {{iso-today}} become the server's date, and {{id}} a random id.

import { randomUUID } from "node:crypto";
import { Failure, ROOT, fileAt, install, listen, readText } from "../runner/index.mjs";

const DAY_MILLIS = 86_400_000;

/** @param {string} page @param {Date} now */
const fillIn = (page, now) => page
  .replaceAll("{{today}}", now.toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" }))
  .replaceAll("{{iso-today}}", now.toISOString().slice(0, 10))
  .replaceAll("{{id}}", () => randomUUID());

/** A static subject's folder and first page. @param {string} subject */
export function filesOf(subject) {
  if (subject === "clock") return { folder: `${ROOT}/bench/baseline/clock`, entry: "/" };
  return ["react", "vue"].includes(subject) ? { ...install("todomvc"), entry: `/examples/${subject}/` } : install(subject);
}

/** @param {string} folder @param {import("./variants.mjs").Edit[]} edits */
export function serveEdited(folder, edits = [], daysAhead = 0) {
  // An edit that silently did nothing would count as a missed fault, or as a harmless refactoring.
  const idle = edits.find(({ file, from }) => !readText(`${folder}/${file}`).includes(from));
  if (idle) throw new Failure(`${JSON.stringify(idle.from)} is not in ${idle.file}. Is the subject at another version?`);
  return listen(async (route, response) => {
    const { name, headers, isPage, body } = await fileAt(folder, route);
    const now = new Date(Date.now() + daysAhead * DAY_MILLIS);
    const own = edits.filter(({ file, everyPage }) => file === name || (everyPage && isPage));
    const edited = own.reduce((text, { from, to }) => String(text).replaceAll(from, () => to), body);
    response.writeHead(200, { ...headers, date: now.toUTCString(), ...(isPage && { "cache-control": "no-store" }) });
    response.end(isPage ? fillIn(String(edited), now) : edited);
  });
}
