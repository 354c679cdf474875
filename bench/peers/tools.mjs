// How each explorer is started, and where its actions are counted. docs/benchmarks.md gives the reasons.

import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Start
 * @property {string} url
 * @property {number} seed
 * @property {number} seconds
 * @property {string} out A folder for the tool's own output, which does not exist yet.
 * @property {string} installed The statewalk binary, or the folder in which a peer is installed.
 * @property {string} [user] Whom to sign in as. Only statewalk can.
 *
 * @typedef {object} Tool
 * @property {(start: Start) => string[]} command
 * @property {(out: string, printed: string) => number} actions
 */

const [WIDTH, HEIGHT] = ["1280", "800"];
const beside = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));
const PEERS_BROWSER = beside("browser");
/** The program itself, since the package's launcher would add Node to its time and memory. */
const BOMBADIL = `node_modules/@antithesishq/bombadil/binaries/bombadil-${process.platform}-${process.arch}`;

const textOf = (/** @type {string} */ file) => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** statewalk's summary.json, if it came to write one. @param {string} out */
export const summaryIn = (out) => JSON.parse(textOf(path.join(out, "summary.json")) || "null");

/** @type {Tool["actions"]} */
const printedActions = (_, printed) => [...printed.matchAll(/^acted (\d+)$/gm)].reduce((sum, [, count]) => sum + Number(count), 0);

/** @type {Record<string, Tool>} */
export const TOOLS = {
  statewalk: {
    command: ({ url, seed, seconds, out, installed, user }) => [
      ...[installed, "web", url, "--time", `${seconds}s`, "--seed", `${seed}`, "--out", out],
      ...["--viewport", `${WIDTH}x${HEIGHT}`, "--browser", beside("../offline-browser")],
      ...(user ? ["--login", user] : []),
    ],
    actions: (out) => summaryIn(out)?.actions ?? 0,
  },
  bombadil: {
    command: ({ url, out, installed }) => [
      ...["env", "RUST_LOG=error", `CHROME=${PEERS_BROWSER}`, path.join(installed, BOMBADIL), "browser", "test", "--headless", "--output-path", out],
      ...["--width", WIDTH, "--height", HEIGHT, "--device-scale-factor", "1", "--instrument-javascript=", url],
    ],
    // The trace has a line for the first state, and one for each action.
    actions: (out) => Math.max(textOf(path.join(out, "trace.jsonl")).split("\n").length - 2, 0),
  },
  gremlins: {
    command: ({ url, seed, installed }) => [process.execPath, beside("gremlins.mjs"), installed, url, PEERS_BROWSER, WIDTH, HEIGHT, `${seed}`],
    actions: printedActions,
  },
  crawljax: {
    command: ({ url, installed }) => [
      process.env.JAVA_HOME ? path.join(process.env.JAVA_HOME, "bin/java") : "java",
      ...["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", `${installed}/classes:${installed}/jars/*`],
      `-Dlogback.configurationFile=${beside("logback.xml")}`,
      ...["Crawl", url, path.join(installed, "chromedriver"), PEERS_BROWSER, WIDTH, HEIGHT],
    ],
    actions: printedActions,
  },
};
