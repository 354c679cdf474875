// Intents as the command line spells them, and the activities that they resolve to.

import { readOptions } from "./replies.mjs";

export const MAIN = "android.intent.action.MAIN";
export const LAUNCHER = "android.intent.category.LAUNCHER";
export const VIEW = "android.intent.action.VIEW";

/** @typedef {ReturnType<typeof readIntent>} Intent */

/**
 * @param {string[]} words
 * @param {string[]} switches Those of the command itself.
 */
export function readIntent(words, switches) {
  const { options, rest, unknown } = readOptions(words, switches, ["-a", "-c", "-d", "-f", "-n", "-p", "--user"]);
  // A last word that is a package implies the launcher's intent.
  const isBare = rest.length > 0 && !options["-a"];
  return {
    options,
    unknown,
    action: isBare ? MAIN : options["-a"]?.[0],
    categories: options["-c"] ?? (isBare ? [LAUNCHER] : []),
    uri: options["-d"]?.[0],
    flags: Number(options["-f"]?.[0] ?? 0),
    component: options["-n"]?.[0],
    package: options["-p"]?.[0] ?? rest[0],
  };
}

/** @param {Intent} intent */
export function describeIntent({ action, categories, uri, flags, component, package: name }) {
  const parts = { act: action, cat: categories[0] && `[${categories}]`, dat: uri, flg: flags && `0x${flags.toString(16)}`, pkg: name, cmp: component };
  return `Intent { ${Object.entries(parts).flatMap(([key, value]) => (value ? `${key}=${value}` : [])).join(" ")} }`;
}

/**
 * @param {import("../system/device.mjs").Device} device
 * @param {Intent} intent
 */
export function resolve(device, intent) {
  if (intent.action === VIEW && intent.uri) return device.handlerOf(intent.uri, intent.package);
  const installation = device.packages.get(intent.package);
  const [activity] = Object.keys(installation?.app.activities ?? {});
  const isLaunch = intent.action === MAIN && intent.categories.every((category) => category === LAUNCHER);
  return installation && activity && isLaunch ? { installation, activity } : undefined;
}

/**
 * Writes `package/.Name` out in full.
 * @param {string} component
 */
export const inFull = (component) => component.replace(/^([^/]+)\/\./, "$1/$1.");
