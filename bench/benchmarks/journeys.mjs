// Compares the few journeys that are exported for the example shop with the tests of all its transitions.

import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { serveEdited } from "../baseline/serve.mjs";
import { FAULTS } from "../export/shop-faults.mjs";
import { REGRESSION, playwright, regressionSpecs } from "../export/suites.mjs";
import { BROWSER, Failure, ROOT, define, report, run, statewalk, whole } from "../runner/index.mjs";

const SHOP = `${ROOT}/examples/web`;
const SUITES = [{ name: "journeys", flags: [] }, { name: "transitions", flags: ["--every-transition"] }];

export default define({
  about: "The size of the example shop's exported tests, and the planted faults that they catch",
  needs: "need_playwright; need_browser",
  options: { repeat: whole(10, "How often the journeys run on the shop as it is") },
  short: "--repeat 1",
  async run(bench) {
    const [[side], folder] = [bench.sides, `${bench.folder}/suites`];
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    symlinkSync(`${ROOT}/node_modules`, `${folder}/node_modules`);
    await statewalk({ side, out: `${folder}/run` }, ["web", SHOP, "--seed", 1, "--time", "5m"]);

    const suites = await bench.trials(SUITES, async ({ name, flags }, { out }) => {
      const tests = `${folder}/${name}`;
      const { seconds } = await run([side.binary, "export", `${folder}/run`, "--to", tests, "--browser", BROWSER, ...flags], { log: `${out}.log` });
      const [spec, repeat] = [regressionSpecs(tests), name === "journeys" ? bench.options.repeat : 1];
      // A suite that fails by itself would seem to catch every fault.
      if (!(await playwright(tests, [REGRESSION, "--repeat-each", repeat], `${out}-playwright.log`))) throw new Failure(`a test failed. See ${out}-playwright.log.`);
      const [count, steps, assertions] = [/^test\(/gm, /^ *await step\(/gm, /^ *await expect\(/gm].map((line) => spec.match(line)?.length ?? 0);
      return { tests: count, lines: spec.split("\n").length - 1, steps, assertions, "passes in a row": repeat, "seconds to export": seconds };
    });
    report("suite", suites);

    const faults = await bench.trials(FAULTS, async ({ edits }, { out }) => {
      const { url, stop } = await serveEdited(SHOP, edits);
      const catches = async (/** @type {string} */ suite) =>
        !(await playwright(`${folder}/${suite}`, [REGRESSION, "--max-failures", 1], `${out}-${suite}.log`, { BASE_URL: url }));
      const caught = await catches("journeys");
      const lost = !caught && (await catches("transitions"));
      stop();
      return { "caught by the journeys": caught, "only by all transitions": lost };
    });
    report("fault", faults);
  },
});
