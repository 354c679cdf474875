// Reads and writes the files of subjects and results.

import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Failure } from "./messages.mjs";
import { isStopping } from "./processes.mjs";

/** Empty if there is no such file. @param {string | URL} file */
export const readText = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");

/** Undefined if there is no such file. @param {string} file @returns {any} */
export function readJson(file) {
  const text = readText(file);
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    throw new Failure(`${file} is not JSON. Remove it.`);
  }
}

/** The rows of a table, without its comments. @param {string} file */
export const readRows = (file, separator = "\t") =>
  readText(file).split("\n").filter((line) => /^[^#]/.test(line)).map((line) => line.split(separator));

/** Writes the whole file or nothing. What an interruption has cut short is not saved. @param {string} file @param {unknown} value */
export function save(file, value) {
  if (isStopping()) throw new Failure("the benchmark is stopping.");
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(`${file}.part`, JSON.stringify(value, null, 1));
  renameSync(`${file}.part`, file);
}
