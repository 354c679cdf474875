// `cat`, `rm` and `touch`, on the device's own files.

import { dirname } from "node:path/posix";
import { failure, readOptions } from "./replies.mjs";

/** @import { Tool } from "./replies.mjs" */

/** @param {string} path */
export const isFolder = (path) => /^\/(data\/local\/tmp|sdcard)\/?$/.test(path);

/** @type {Tool} */
export const cat = ({ files }, paths) => {
  const error = paths.filter((path) => !files.has(path)).map((path) => `cat: ${path}: No such file or directory\n`).join("");
  return { out: Buffer.concat(paths.flatMap((path) => files.get(path) ?? [])), error, code: error ? 1 : 0 };
};

/** @type {Tool} */
export const rm = ({ files }, words) => {
  const { options, rest, unknown } = readOptions(words, ["-f"], []);
  if (unknown) return failure(`rm: Unknown option '${unknown.slice(1)}'`);
  const missing = rest.filter((path) => !files.delete(path));
  return missing.length > 0 && !options["-f"] ? failure(`rm: ${missing[0]}: No such file or directory`) : {};
};

/** @type {Tool} */
export const touch = ({ files }, [path]) => {
  if (!isFolder(dirname(path))) return failure(`touch: '${path}': Read-only file system`);
  files.set(path, files.get(path) ?? Buffer.alloc(0));
  return {};
};
