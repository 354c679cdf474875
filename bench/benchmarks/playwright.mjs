// Exports Playwright tests for real apps, and runs each test many times.

import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { REGRESSION, playwright, regressionSpecs } from "../export/suites.mjs";
import {
  BROWSER, Failure, Misuse, ROOT, allSubjects, define, groups, install, readJson, report, run, statewalk, sum, whole, withFiles,
} from "../runner/index.mjs";

/** @typedef {{ suites: { file: string, specs: { title: string, tests: { status: string }[] }[] }[] }} Report Playwright's JSON. */

const MIN_PERCENT_STEADY = 98;

/** For each test of a file, whether it always ended so. @param {Report | undefined} results @param {string} file @param {string} status */
function always(results, file, status) {
  const specs = results?.suites.filter((suite) => suite.file.endsWith(file)).flatMap((suite) => suite.specs) ?? [];
  return groups(specs, ({ title }) => title).map((repeats) => repeats.flatMap(({ tests }) => tests).every((test) => test.status === status));
}

/** @param {string} subject */
function filesOf(subject) {
  if (allSubjects().some(({ name, hasBackend }) => name === subject && !hasBackend)) return install(subject);
  const folder = [path.resolve(subject), path.join(ROOT, subject)].find((each) => existsSync(each));
  if (!folder) throw new Misuse(`${subject} is neither a folder nor a subject without a backend.`);
  return { folder, entry: "/" };
}

export default define({
  about: "How steady the exported Playwright tests are",
  needs: "need_playwright; need_browser",
  options: { repeat: whole(10, "How often each test runs"), actions: whole(20, "The length of the run that is exported") },
  operands: { help: "Subjects without a backend, or folders", value: ["todomvc", "jsoneditor", "adminlte", "examples/web"] },
  short: "--repeat 3 todomvc",
  async run(bench) {
    const [{ actions, repeat }, env] = [bench.options, { BROWSER_PATH: BROWSER }];
    const results = await bench.trials(bench.operands.map((name) => ({ name, ...filesOf(name) })), async (files, { side, out }) => {
      mkdirSync(out);
      symlinkSync(`${ROOT}/node_modules`, `${out}/node_modules`);
      await withFiles(files, `${out}/serve.log`, async (url) => {
        await statewalk({ side, out: `${out}/run` }, ["web", url, "--actions", actions, "--seed", 1]);
        await run([side.binary, "export", `${out}/run`, "--to", `${out}/tests`, "--browser", BROWSER], { log: `${out}/export.log`, env });
        await playwright(`${out}/tests`, ["--repeat-each", repeat], `${out}/playwright.log`, { PLAYWRIGHT_JSON_OUTPUT_FILE: `${out}/results.json` });
      });
      const ran = readJson(`${out}/results.json`);
      const [passed, failed] = [always(ran, REGRESSION, "expected"), always(ran, "findings.spec.ts", "unexpected")];
      if (passed.length === 0) throw new Failure(`no test of ${files.name} ran. See ${out}/playwright.log.`);
      const spec = regressionSpecs(`${out}/tests`);
      const [steps, assertions] = [/^ *await step\(/gm, /^ *await expect\(/gm].map((line) => spec.match(line)?.length ?? 0);
      return {
        tests: passed.length, lines: spec.split("\n").length - 1, steps, assertions, "passed every time": passed.filter(Boolean).length,
        "tests of findings": failed.length, "failed every time": failed.filter(Boolean).length,
      };
    });
    report("subject", results, { all: [sum] });
    return 100 * sum(results.map((each) => each["passed every time"])) >= MIN_PERCENT_STEADY * sum(results.map(({ tests }) => tests));
  },
});
