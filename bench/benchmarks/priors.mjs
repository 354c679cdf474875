// Whether the markup model helps the default strategy, beside no model and the rule "the cursor is a pointer".

import { writeFileSync } from "node:fs";
import path from "node:path";
import { beyondLoading } from "../peers/figures.mjs";
import { serveAndLoad } from "../peers/run.mjs";
import {
  BROWSER, ROOT, allSubjects, ask, cell, define, geometricMean, inParallel, mean, number, parts, pick, picking, run, seeding, table, whole,
} from "../runner/index.mjs";

/** The number of a style's values, and the place of its cursor. See `properties` in crates/style. */
const [PROPERTIES, CURSOR] = [62, 15];
const ALL_EVENTS = 0b11111;
/** Each gives the events of a made-up element. The trees that are trained on those follow the rule. @type {Record<string, (isPointer: boolean, index: number) => number>} */
const RULES = { none: (_, index) => (index % 4 < 2 ? ALL_EVENTS : 0), pointer: (isPointer) => (isPointer ? ALL_EVENTS : 0) };
const SIDES = ["model", ...Object.keys(RULES)];

/** @param {string} binary @param {string} rule @param {string} stem The path of its files, without their extensions. */
async function trainByRule(binary, rule, stem) {
  const styles = ["auto", "pointer"].map((cursor) => Array.from({ length: PROPERTIES }, (_, at) => (at === CURSOR ? cursor : "")));
  const samples = Array.from({ length: 400 }, (_, index) =>
    ({ style: index % 2, shape: Array(7).fill(0), events: RULES[rule](index % 2 === 1, index), is_default: false }));
  writeFileSync(`${stem}.design`, JSON.stringify({ statewalk_design: 1, name: rule, family: rule, styles, samples }));
  await run([binary, "model", "train", `${stem}.design`, "--out", `${stem}.model`], { log: `${stem}.log` });
}

export default define({
  about: "The code that the default strategy reaches with the model, with none, and with the pointer rule",
  needs: "need_browser; need_firefox",
  options: {
    ...picking("apps"),
    ...seeding(3),
    actions: whole(100, "The length of a run"),
    port: whole(8401, "The first app's port. The others count up from it"),
  },
  operands: parts(["chromium", "firefox"]),
  short: "chromium --only timeline_delegated --runs 1",
  async run(bench) {
    process.env.SUBJECTS = path.join(ROOT, "bench/model/subjects.sh");
    const [{ options, folder }, [ours]] = [bench, bench.sides];
    for (const rule in RULES) await trainByRule(ours.binary, rule, `${folder}/${rule}`);
    const subjects = pick(allSubjects(), options, ({ name }) => [name]);
    const plan = { sides: SIDES.map((name) => ({ ...ours, name })) };
    const apps = await inParallel(subjects, 1, async (subject) =>
      ({ ...subject, ...(await serveAndLoad(subject, options.port + subjects.indexOf(subject), folder)) }));
    // Runs are counted in actions, so two apps can be explored at once.
    const results = (await inParallel(apps, 2, ({ name: app, url, loading, stop }) => {
      return bench.trials(bench.operands.map((browser) => `${app} ${browser}`), async (name, { side, seed, out }) => {
        await ask(url, "/__referee/reset");
        const browser = name.endsWith("firefox") ? "firefox" : BROWSER;
        const model = side.name in RULES ? ["--model", `${folder}/${side.name}.model`] : [];
        const flags = ["--actions", options.actions, "--seed", seed, "--workers", 1, "--browser", browser, "--out", out];
        await run([side.binary, "web", url, ...flags, ...model], { log: `${out}.log`, codes: [0, 1] });
        return { blocks: beyondLoading(await ask(url, "/__referee/log"), loading, Infinity).gainedAt.length };
      }, plan).finally(stop);
    })).flat();

    const names = [...new Set(results.map(({ subject }) => subject))];
    /** @type {(name: string, side: string) => number[]} */
    const blocks = (name, side) => results.filter((each) => each.subject === name && each.side === side).map((each) => each.blocks);
    const gain = (/** @type {string} */ side) => number(geometricMean(names.map((name) => mean(blocks(name, side)) / mean(blocks(name, "none")))));
    const rows = names.map((name) => [name, ...SIDES.map((side) => cell(blocks(name, side), mean))]);
    table(["blocks gained", ...SIDES], [...rows, ["against none, geometric mean", ...SIDES.map(gain)]]);
  },
});
