// `settings` and `getprop`.

import { failure, lines, thrown } from "./replies.mjs";

/** @import { Tool } from "./replies.mjs" */

/** @type {Tool} */
export const settings = (device, [verb, namespace, key, ...values]) => {
  const table = device.settings[namespace];
  if (!["get", "put", "delete"].includes(verb)) return failure(`Invalid command: ${verb}`, 255);
  if (!table) return failure(`Invalid namespace '${namespace}'`, 255);
  if (!key || values.length !== (verb === "put" ? 1 : 0)) return failure("Bad arguments", 255);
  if (verb === "get") return lines(table[key] ?? "null");
  if (device.faults.strike("settings-refused")) {
    return thrown(device.api, verb, "SecurityException: Permission denial: writing to settings requires:android.permission.WRITE_SECURE_SETTINGS");
  }

  const reply = verb === "put" ? {} : lines(`Deleted ${Number(key in table)} rows`);
  if (verb === "put") table[key] = values[0];
  else delete table[key];
  device.journal("settings", device.settings);
  device.turn();
  return reply;
};

/** @type {Tool} */
export const getprop = ({ api }, [name, fallback = ""]) => {
  const releases = ["6.0", "7.0", "7.1.1", "8.0.0", "8.1.0", "9", "10", "11", "12", "12", "13", "14", "15", "16"];
  /** @type {Record<string, string>} */
  const properties = {
    "ro.build.version.release": releases[api - 23],
    "ro.build.version.sdk": String(api),
    "ro.product.model": "Simulated",
    "sys.boot_completed": "1",
  };
  return name ? lines(properties[name] ?? fallback) : lines(...Object.entries(properties).map(([key, value]) => `[${key}]: [${value}]`));
};
