// Prints the counts of a folder of designs, as docs/design/corpus.md gives them.
// usage: node count.mjs DESIGNS

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{events: number, is_default: boolean}} Sample */

const EVENTS = ["click", "mouseover", "mouseout", "mousedown", "touchstart"];
const folder = process.argv[2];
/** @type {{name: string, family: string, samples: Sample[]}[]} */
const designs = readdirSync(folder)
  .filter((file) => file.endsWith(".design"))
  .map((file) => JSON.parse(readFileSync(join(folder, file), "utf8")));

/** @param {string} name @param {(sample: Sample) => unknown} counts */
function printRow(name, counts) {
  const having = designs.map((design) => ({ ...design, count: design.samples.filter(counts).length })).filter(({ count }) => count > 0);
  const total = having.reduce((sum, { count }) => sum + count, 0);
  const [largest] = having.toSorted((one, other) => other.count - one.count);
  const share = largest ? `${((100 * largest.count) / total).toFixed(1)}% (${largest.name})` : "";
  const families = new Set(having.map(({ family }) => family));
  console.log(`| ${[name, total.toLocaleString("en"), having.length, families.size, share].join(" | ")} |`);
}

console.log("| | elements | designs | families | largest design's share |\n|---|--:|--:|--:|---|");
printRow("all", () => true);
printRow("links and buttons, with their contents", (sample) => sample.is_default);
printRow("click, on other elements", (sample) => sample.events & 1 && !sample.is_default);
EVENTS.forEach((name, bit) => printRow(name, (sample) => sample.events & (1 << bit)));
