// `logcat`, and `date` for the clock that it goes by.

import { now } from "../system/log.mjs";
import { failure, lines, readOptions } from "./replies.mjs";

/** @import { Tool } from "./replies.mjs" */

const LEVELS = "VDIWEFS";

/** @type {Tool} */
export const date = (_, [format = "+%Y-%m-%d %H:%M:%S"]) => {
  if (!format.startsWith("+")) return failure(`date: bad date '${format}'`);
  const parts = now().split(/\D/);
  return lines(format.slice(1).replace(/%([YmdHMS])/g, (_, letter) => parts["YmdHMS".indexOf(letter)]));
};

/** @type {Tool} */
export const logcat = (device, words) => {
  const { options, rest: filters, unknown } = readOptions(words, ["-d"], ["-v", "-b", "-T"]);
  if (unknown) return failure(`logcat: Unknown option '${unknown}'.`);
  if (options["-v"]?.some((format) => format !== "threadtime")) return failure("logcat: Invalid parameter to -v.");
  const [since = "01-01 00:00:00.000"] = options["-T"] ?? [];
  if (!/^\d\d-\d\d \d\d:\d\d:\d\d\.\d+$/.test(since)) return failure(`logcat: -T '${since}' not in time format.`);
  const invalid = filters.find((filter) => !/^[^:\s]+(:[VDIWEFS])?$/.test(filter));
  if (invalid) return failure(`logcat: Invalid filter expression '${invalid}'.`);
  // Without -d, it follows the log for ever.
  if (!options["-d"]) return new Promise(() => {});

  const least = new Map(filters.map((filter) => [filter.split(":")[0], filter.split(":")[1] ?? "V"]));
  const buffers = options["-b"] ?? ["main", "system", "crash"];
  const begun = new Set();
  const shown = [];
  for (const { time, pid, buffer, level, tag, text } of device.log.entries) {
    if (!buffers.includes(buffer) || time.slice(5) < since) continue;
    if (!begun.has(buffer)) shown.push(`--------- beginning of ${buffer}`);
    begun.add(buffer);
    if (LEVELS.indexOf(level) < LEVELS.indexOf(least.get(tag) ?? least.get("*") ?? "V")) continue;
    const process = String(pid).padStart(5);
    shown.push(`${time.slice(5)} ${process} ${process} ${level} ${tag.padEnd(8)}: ${text}`);
  }
  return lines(...shown);
};
