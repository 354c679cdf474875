// What a benchmark declares, and how its command line is read.

import path from "node:path";
import { parseArgs } from "node:util";
import { Misuse } from "./messages.mjs";

/**
 * `read` turns the text into a value, or into undefined if it is not what `takes` describes. A flag has neither.
 * @template T
 * @typedef {{ value: T, help: string, takes?: string, read?: (text: string) => T | undefined }} Option
 */

/** @template {Record<string, Option<any>>} Options @typedef {{ [Name in keyof Options]: Options[Name]["value"] }} Values */

/**
 * @template {Record<string, Option<any>>} Options
 * @typedef {object} Benchmark
 * @property {string} about One line.
 * @property {string} [needs] Shell code that installs its tools, with the functions of setup.sh.
 * @property {Options} options
 * @property {{ help: string, value: string[], choices?: string[] }} [operands] `value` holds if none is given.
 * @property {string} [short] The arguments that --short stands for. The user's own win.
 * @property {(bench: import("./trials.mjs").Bench<Values<Options>>) => Promise<boolean | void>} run It returns false for the exit code 1.
 */

/** Gives `run` the types of its options. @template {Record<string, Option<any>>} Options @param {Benchmark<Options>} benchmark */
export const define = (benchmark) => benchmark;

/** @type {<T>(takes: string, read: (text: string) => T | undefined) => (value: T, help: string) => Option<T>} */
const kind = (takes, read) => (value, help) => ({ value, help, takes, read });
const split = (/** @type {string} */ text) => text.split(/[,\s]+/).filter(Boolean);

export const whole = kind("a whole number above 0", (text) => (/^[1-9]\d*$/.test(text) ? Number(text) : undefined));
export const decimal = kind("a number", (text) => (/^\d+(\.\d+)?$/.test(text) ? Number(text) : undefined));
export const file = kind("a path", (text) => (text ? path.resolve(text) : undefined));
export const list = kind("names, with commas or spaces between them", (text) => (split(text).length > 0 ? split(text) : undefined));
const numbers = kind("whole numbers", (text) => (/^[,\s]*\d[\d,\s]*$/.test(text) ? split(text).map(Number) : undefined));
/** In seconds. */
export const duration = kind("a time, such as 90s or 2m", (text) =>
  /^[1-9]\d*[smh]?$/.test(text) ? parseInt(text) * ({ m: 60, h: 3600 }[text.slice(-1)] ?? 1) : undefined);
/** @param {string} help @returns {Option<boolean>} */
export const flag = (help) => ({ value: false, help });

export const against = file("", "Another statewalk binary, which takes turns with this one and is shown beside it");
export const again = flag("Measure again what is already saved for this build");
export const fetchOnly = flag("Only download and install");

/** The options that `pick` reads. @param {string} what */
export const picking = (what) => ({
  only: list(["*"], `Shell patterns for the ${what} to run`),
  skip: list([], `Shell patterns for the ${what} to leave out`),
});

/** The options that `Bench.seeds` reads. @param {number} runs */
export const seeding = (runs) => ({
  runs: whole(runs, "The number of rounds, whose seeds count up from 1"),
  seeds: numbers([], "The seeds of the rounds, in place of --runs"),
});

/** @param {number} count */
export const oneTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** @param {string} pattern A shell pattern. @param {string} name */
function matches(pattern, name) {
  const source = pattern.replace(/[.+^${}()|\\]/g, "\\$&").replaceAll("*", ".*").replaceAll("?", ".").replaceAll("[!", "[^");
  return new RegExp(`^${source}$`).test(name);
}

/**
 * The items that --only names and --skip does not. A pattern that matches nothing is taken for a typing error.
 * @template T
 * @param {T[]} items
 * @param {{ only: string[], skip: string[] }} options
 * @param {(item: T) => string[]} namesOf Any of them may match.
 */
export function pick(items, { only, skip }, namesOf = (item) => [String(item)]) {
  /** @param {string} pattern */
  const matching = (pattern) => {
    const found = items.filter((item) => namesOf(item).some((name) => matches(pattern, name)));
    if (found.length === 0) throw new Misuse(`${pattern} matches none of: ${items.map((item) => namesOf(item)[0]).join(", ")}.`);
    return found;
  };
  const [wanted, skipped] = [only.flatMap(matching), skip.flatMap(matching)];
  return items.filter((item) => wanted.includes(item) && !skipped.includes(item));
}

/** @template {Record<string, Option<any>>} Options @param {Benchmark<Options>} benchmark @returns {Record<string, Option<any>>} */
const optionsOf = ({ options, short }) => (short ? { ...options, short: flag(`A short form for tuning: ${short}`) } : options);

/** @template {Record<string, Option<any>>} Options @param {Benchmark<Options>} benchmark @param {string[]} words */
export function parse(benchmark, words) {
  const declared = Object.entries(optionsOf(benchmark));
  /** @type {Record<string, { type: "string" | "boolean" }>} */
  const types = Object.fromEntries(declared.map(([name, { read }]) => [name, { type: read ? "string" : "boolean" }]));
  /** @param {string[]} args */
  const tokenize = (args) => {
    try {
      return parseArgs({ args, options: types, allowPositionals: Boolean(benchmark.operands) });
    } catch (error) {
      throw new Misuse(`${/** @type {Error} */ (error).message.split(". ")[0]}. --help lists the options.`);
    }
  };
  const given = tokenize(words);
  const short = tokenize(given.values.short ? (benchmark.short ?? "").split(" ") : []);
  const texts = { ...short.values, ...given.values };
  const values = declared.map(([name, { value, read, takes }]) => {
    const chosen = name in texts ? !read || read(String(texts[name])) : value;
    if (chosen === undefined) throw new Misuse(`--${name} takes ${takes}.`);
    return [name, chosen];
  });
  const operands = [given.positionals, short.positionals].find((some) => some.length > 0) ?? benchmark.operands?.value ?? [];
  const choices = benchmark.operands?.choices;
  const unknown = operands.find((operand) => choices && !choices.includes(operand));
  if (unknown) throw new Misuse(`there is no part ${unknown}. There are: ${choices?.join(", ")}.`);
  return { options: /** @type {Values<Options>} */ (Object.fromEntries(values)), operands };
}

/** The operands of a benchmark that has parts. @param {string[]} value @param {string[]} others Those that run only when named. */
export function parts(value, others = []) {
  const choices = [...value, ...others];
  return { help: `The parts to run, of ${choices.join(", ")}`, value, choices };
}

/** @param {string} name @param {Benchmark<any>} benchmark */
export function helpFor(name, benchmark) {
  /** @type {(label: string, option: Option<any>) => string} */
  const line = (label, { help, value }) => `  ${label.padEnd(18)}${help}${value && String(value) ? ` [default: ${value}]` : ""}`;
  const { about, operands } = benchmark;
  return [
    `${about}\n\nusage: bench/run ${name} [OPTIONS]${operands ? " [OPERAND...]" : ""}\n`,
    ...(operands ? [line("OPERAND", operands)] : []),
    ...Object.entries(optionsOf(benchmark)).map(([key, option]) => line(`--${key}${option.read ? " VALUE" : ""}`, option)),
  ].join("\n");
}
