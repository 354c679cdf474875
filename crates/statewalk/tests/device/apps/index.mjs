// The simulated apps, by the names that `--app` takes.

import * as careless from "./careless.mjs";
import * as failing from "./failing.mjs";
import * as forms from "./forms.mjs";
import * as frameworks from "./frameworks.mjs";
import { pocket } from "./pocket.mjs";
import { recorded } from "./recorded.mjs";
import * as small from "./small.mjs";

/** @type {Record<string, import("../system/phone.mjs").App>} */
const APPS = { pocket, ...small, ...forms, ...failing, ...frameworks, ...careless };

/** @param {string} name Or `recorded:FOLDER`, for a DroidBot run. */
export function appNamed(name) {
  if (name.startsWith("recorded:")) return recorded(name.slice("recorded:".length));
  if (!(name in APPS)) throw new Error(`no app ${name}; there are ${Object.keys(APPS).join(", ")}`);
  return APPS[name];
}
