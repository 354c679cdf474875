// The programs on the device's PATH.

import { am } from "./am.mjs";
import { dumpsys } from "./dumpsys.mjs";
import { cat, rm, touch } from "./files.mjs";
import { input, wm } from "./input.mjs";
import { date, logcat } from "./logcat.mjs";
import { pm } from "./pm.mjs";
import { failure } from "./replies.mjs";
import { screencap } from "./screencap.mjs";
import { getprop, settings } from "./settings.mjs";
import { uiautomator } from "./uiautomator.mjs";

/** @import { Tool } from "./replies.mjs" */

/** @type {Tool} */
const cmd = (device, [service, ...rest], readInput) => {
  const tool = { package: pm, activity: am }[service];
  return tool ? tool(device, rest, readInput) : failure(`cmd: Can't find service: ${service}`, 20);
};

/**
 * @param {number} api
 * @returns {Map<string, Tool>}
 */
export function toolsOf(api) {
  const tools = { am, cat, date, dumpsys, getprop, input, logcat, pm, rm, screencap, settings, touch, uiautomator, wm };
  return new Map(Object.entries(api < 24 ? tools : { ...tools, cmd }));
}
