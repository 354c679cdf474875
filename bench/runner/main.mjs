// The benchmarks' runner: reads the command line, runs one module of ../benchmarks, and ends all that it started.
// A module says only what is particular to it: see `Benchmark` in options.mjs, then trials.mjs, and ../benchmarks/java.mjs.
// Tables go to standard output, and progress to standard error.

import { readdirSync } from "node:fs";
import path from "node:path";
import { TARGET, shell } from "./install.mjs";
import { Failure, Misuse, say } from "./messages.mjs";
import { helpFor, parse } from "./options.mjs";
import { isStopping, stopAll } from "./processes.mjs";
import { Bench } from "./trials.mjs";

const FOLDER = new URL("../benchmarks/", import.meta.url);
const NAMES = readdirSync(FOLDER).map((file) => path.basename(file, ".mjs")).sort();

/** @param {string} name @returns {Promise<import("./options.mjs").Benchmark<any>>} */
const load = async (name) => (await import(new URL(`${name}.mjs`, FOLDER).href)).default;

async function overview() {
  const lines = await Promise.all(NAMES.map(async (name) => `  ${name.padEnd(16)}${(await load(name)).about}`));
  return `usage: bench/run NAME [OPTIONS]

${lines.join("\n")}

\`bench/run NAME --help\` lists a benchmark's options, and docs/benchmarks.md has its method.
STATEWALK names a binary to use in place of a release build. JAVA_HOME chooses the JDK.`;
}

/** @param {string[]} words @returns {Promise<number>} The exit code. */
async function main([name = "--help", ...words]) {
  if (name === "--help" || name === "-h") return console.log(await overview()), 0;
  if (!NAMES.includes(name)) throw new Misuse(`there is no benchmark ${name}. There are: ${NAMES.join(", ")}.`);
  const benchmark = await load(name);
  if (words.includes("--help") || words.includes("-h")) return console.log(helpFor(name, benchmark)), 0;
  const { options, operands } = parse(benchmark, words);
  // Runs of another length have another folder, and so never meet these.
  const folder = path.join(TARGET, "bench", name, options.seconds ? `${options.seconds}s` : "");
  shell(benchmark.needs ?? "");
  const bench = new Bench(folder, options, operands);
  const hasPassed = await benchmark.run(bench);
  say(`The results and logs are in ${bench.folder}`);
  return hasPassed === false ? 1 : 0;
}

/** Only the first call counts, since stopping makes whatever is under way fail. @param {number} code @param {unknown} [error] */
async function exit(code, error) {
  if (isStopping()) return;
  if (error) console.error(error instanceof Failure ? `error: ${error.message}` : error);
  await stopAll();
  process.exit(code);
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => exit(130));
/** @param {unknown} error */
const fail = (error) => exit(error instanceof Misuse ? 2 : 3, error);
process.on("uncaughtException", fail);
main(process.argv.slice(2)).then(exit, fail);
