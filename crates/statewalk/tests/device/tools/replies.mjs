// What a tool is, and the forms in which tools answer.

/**
 * @typedef {{out?: string | Buffer, error?: string, code?: number}} Reply
 * @typedef {(
 *   device: import("../system/device.mjs").Device,
 *   words: string[],
 *   readInput: (length: number) => Promise<Buffer>,
 * ) => Reply | Promise<Reply>} Tool
 */

/** @type {(...lines: string[]) => Reply} */
export const lines = (...lines) => ({ out: lines.map((line) => `${line}\n`).join("") });

/** @type {(message: string, code?: number) => Reply} */
export const failure = (message, code = 1) => ({ error: `${message}\n`, code });

/**
 * An exception that a system service threw at a command.
 * @param {number} api
 * @param {string} command
 * @param {string} exception
 */
export function thrown(api, command, exception) {
  const heading = api < 26 ? "" : `\nException occurred while executing${api < 30 ? "" : ` '${command}'`}:\n`;
  return failure(`${heading}java.lang.${exception}\n\tat android.os.Binder.execTransact(Binder.java:1244)`, 255);
}

/**
 * Splits the leading options from what follows them.
 * @param {string[]} words
 * @param {string[]} switches
 * @param {string[]} valued The options that take a value.
 */
export function readOptions(words, switches, valued) {
  /** @type {Record<string, string[] | undefined>} */
  const options = {};
  const rest = [...words];
  while (rest[0]?.startsWith("-") && rest[0] !== "-") {
    const name = String(rest.shift());
    if (!switches.includes(name) && !valued.includes(name)) return { options, rest, unknown: name };
    (options[name] ??= []).push(valued.includes(name) ? (rest.shift() ?? "") : "");
  }
  return { options, rest, unknown: undefined };
}
