// Trains the models and evaluates them, draws the learning curve, and does the same with C5.0.

import { existsSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { Misuse, ROOT, buildExample, define, run, say, shell } from "../runner/index.mjs";

const SEED = 0;
const EVENTS = ["click", "mouseover", "mouseout", "mousedown", "touchstart"];
const LEARNING_CURVE = [12, 25, 50, 100];
const BUILT_IN = "crates/style/built-in.model";

export default define({
  about: "The precision, recall and speed of the models, beside C5.0's",
  options: {},
  operands: { help: "The folder of .design files that scripts/build-corpus fills", value: [] },
  async run(bench) {
    const { operands, folder } = bench;
    const designs = path.resolve(operands[0] ?? "");
    if (operands.length !== 1 || !existsSync(designs) || !readdirSync(designs).some((name) => name.endsWith(".design"))) {
      throw new Misuse("name one folder that holds .design files.");
    }
    const [[side], model] = [bench.sides, `${folder}/trained.model`];
    // The style crate is optimised in every profile.
    const example = [buildExample("statewalk-style", "measure", "dev"), designs, model];
    shell("need_c50");
    /** @type {(title: string, command: (string | number)[]) => Promise<void>} */
    const section = async (title, command) => console.log(`## ${title}\n\n${(await run(command, { capture: true })).printed}`);

    await run([side.binary, "model", "train", designs, "--out", model, "--seed", SEED]);
    const isBuiltIn = readFileSync(model).equals(readFileSync(path.join(ROOT, BUILT_IN)));
    say(isBuiltIn ? "This is the built-in model, byte for byte." : `This is not the built-in model. To make it so, copy it to ${BUILT_IN}.`);
    await section("statewalk", [side.binary, "model", "evaluate", designs, "--model", model]);
    for (const percent of LEARNING_CURVE) await section(`Cross-validation, with ${percent}% of the families`, [...example, "cross-validate", percent]);
    await section("Speed", [...example, "time"]);
    await run([...example, "tabulate", folder, SEED]);
    for (const event of EVENTS) {
      say(`C5.0 for ${event}`);
      await run(["Rscript", "bench/model/c50.R", folder, event]);
    }
    await section("C5.0 with 10 trials", [...example, "score", folder]);
  },
});
