// Reads and runs the Playwright tests that statewalk has exported.

import { readdirSync } from "node:fs";
import { BROWSER, ROOT, readText, run } from "../runner/index.mjs";

export const REGRESSION = "regression.spec.ts";

/** The text of all areas' files. @param {string} folder */
export const regressionSpecs = (folder) =>
  readdirSync(folder).filter((name) => name.endsWith(REGRESSION)).map((name) => readText(`${folder}/${name}`)).join("");

/** Says whether all passed. @param {string} folder @param {(string | number)[]} args @param {string} log @param {Record<string, string>} env */
export async function playwright(folder, args, log, env = {}) {
  const command = [process.execPath, `${ROOT}/node_modules/@playwright/test/cli.js`, "test", ...args];
  const settings = ["--fully-parallel", "--workers", 2, "--reporter", "list,json", "--output", "../results"];
  return (await run([...command, ...settings], { cwd: folder, log, codes: "any", env: { BROWSER_PATH: BROWSER, ...env } })).code === 0;
}
