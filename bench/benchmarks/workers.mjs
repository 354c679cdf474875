// Measures how the engine scales with the size of the map and the number of workers.

import { setTimeout as sleep } from "node:timers/promises";
import { buildExample, define, listen, parts, report, run, statewalk, whole } from "../runner/index.mjs";

const DELAY_MILLIS = 300;
const SHELVES = ["books", "games", "music", "tools"];

/** An endless catalogue on a slow server. */
const serveCatalogue = () => listen(async (route, response) => {
  const trail = route.split("/").filter((shelf) => SHELVES.includes(shelf));
  const links = SHELVES.map((shelf) => `<a href="/${[...trail, shelf].join("/")}">${shelf}</a>`);
  await sleep(DELAY_MILLIS);
  response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html><title>Catalogue</title><link rel="icon" href="data:,">
<h1>Catalogue ${trail.join(" ")}</h1><p>${links.join(" ")}</p><a href="/">Home</a>`);
});

/** The Markdown that the example prints. @param {(string | number)[]} args */
const toy = async (...args) => (await run([buildExample("statewalk-core", "toy_workers"), ...args], { capture: true })).printed;

export default define({
  about: "How the engine scales with the size of the map and the number of workers",
  needs: "need_browser",
  options: { seconds: whole(40, "The length of a run with browsers") },
  operands: parts(["growth", "crowd", "browsers"]),
  short: "--seconds 10 browsers",
  async run(bench) {
    if (bench.operands.includes("growth")) console.log(await toy("growth"));
    if (bench.operands.includes("crowd")) console.log(`| workers | busy |\n|---:|---:|\n${await toy("crowd", 1, 15)}${await toy("crowd", 256, 15)}`);
    if (!bench.operands.includes("browsers")) return;
    const [{ url }, { seconds }] = [await serveCatalogue(), bench.options];
    report("workers", await bench.trials(["1", "4"], async (workers, trial) => {
      const { summary } = await statewalk(trial, ["web", `${url}/`, "--workers", workers, "--time", `${seconds}s`, "--seed", 1], { budget: seconds });
      return { states: summary.states, transitions: summary.transitions, actions: summary.actions };
    }));
  },
});
