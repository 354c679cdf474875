// How each explorer is installed and started, and where its actions are counted. docs/benchmarks.md gives the reasons.

import path from "node:path";
import { fileURLToPath } from "node:url";
import { BROWSER, QUICK_JVM, jdk, readJson, readText, shell } from "../runner/index.mjs";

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
 *
 * @typedef {{ version: string, install: () => string }} Peer `install` returns the folder.
 */

const [WIDTH, HEIGHT] = ["1280", "800"];
const beside = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));
export const PEERS_BROWSER = beside("browser");
/** The program itself, since the package's launcher would add Node to its time and memory. */
const BOMBADIL = `node_modules/@antithesishq/bombadil/binaries/bombadil-${process.platform}-${process.arch}`;

/** statewalk's summary.json, if it came to write one. @param {string} out */
export const summaryIn = (out) => readJson(path.join(out, "summary.json"));

/** @param {string} name @returns {Peer} */
const fromNpm = (name) => ({
  version: readJson(beside("package.json")).dependencies[name],
  install: () => shell('need_npm_peers; echo "$PEERS/npm" >&3'),
});

/** @type {Tool["actions"]} */
const printedActions = (_, printed) => [...printed.matchAll(/^acted (\d+)$/gm)].reduce((sum, [, count]) => sum + Number(count), 0);

/** @type {Record<string, Tool>} */
export const TOOLS = {
  statewalk: {
    command: ({ url, seed, seconds, out, installed, user }) => [
      ...[installed, "web", url, "--time", `${seconds}s`, "--seed", `${seed}`, "--out", out],
      ...["--viewport", `${WIDTH}x${HEIGHT}`, "--browser", BROWSER],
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
    actions: (out) => Math.max(readText(path.join(out, "trace.jsonl")).split("\n").length - 2, 0),
  },
  gremlins: {
    command: ({ url, seed, installed }) => [process.execPath, beside("gremlins.mjs"), installed, url, PEERS_BROWSER, WIDTH, HEIGHT, `${seed}`],
    actions: printedActions,
  },
  crawljax: {
    command: ({ url, installed }) => [
      ...[jdk("java"), ...QUICK_JVM, "-cp", `${installed}/classes:${installed}/jars/*`],
      `-Dlogback.configurationFile=${beside("logback.xml")}`,
      ...["Crawl", url, path.join(installed, "chromedriver"), PEERS_BROWSER, WIDTH, HEIGHT],
    ],
    actions: printedActions,
  },
};

/** @type {Record<string, Peer>} */
export const PEERS = {
  bombadil: fromNpm("@antithesishq/bombadil"),
  gremlins: fromNpm("gremlins.js"),
  crawljax: {
    version: /^ {6}<version>(.*)</m.exec(readText(beside("pom.xml")))?.[1] ?? "",
    install: () => shell('need_crawljax_launcher; echo "$PEERS/crawljax" >&3'),
  },
};
