// What happened on the device, as lines of JSON for a test to read.

import { openSync, writeSync } from "node:fs";

/** @typedef {(event: string, details?: object) => void} Journal */

/**
 * Each line is written before the command that caused it is answered.
 * @param {string | undefined} path
 * @returns {Journal}
 */
export function journalIn(path) {
  const file = path && openSync(path, "a");
  return (event, details) => file && writeSync(file, `${JSON.stringify({ event, ...details })}\n`);
}
