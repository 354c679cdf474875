// Walks each package of some libraries, and saves the findings for whoever labels them.

import path from "node:path";
import {
  Misuse, QUICK_JVM, ROOT, again, against, decimal, define, fetchOnly, file, jars, jdk, pick, picking, readRows, report, run, sample, save, say,
  shell, sideBySide, statewalk, sum,
} from "../runner/index.mjs";

const MIN_PACKAGE_SECONDS = 5;
const [SAMPLE_SIZE, SAMPLE_SEED] = [50, 1];

/** @param {string} name */
const packageOf = (name) => name.replace(/\.[^.]*$/, "");

/** @param {string[]} row */
function libraryOf(row) {
  const artifacts = row[row.length - 1].trim().split(/\s+/);
  if (!artifacts.every((artifact) => /.:.+:./.test(artifact))) throw new Misuse(`the row ${row[0]} lacks a tab and GROUP:NAME:VERSION.`);
  return { name: `${row[0]} ${artifacts[0].split(":")[2]}`, library: row[0], artifacts };
}

/** @param {ReturnType<typeof libraryOf>} library @param {import("../runner/trials.mjs").Trial} trial @param {string} tool @param {number} seconds */
async function walkPackages({ library, artifacts }, { side, out }, tool, seconds) {
  const [jar, classpath] = [jars(artifacts)[0], jars(artifacts).join(":")];
  const { printed } = await run([jdk("java"), ...QUICK_JVM, "-cp", `${tool}:${classpath}`, "PublicClasses", jar], { capture: true });
  const classes = printed.split("\n").filter(Boolean);
  const summaries = [];
  for (const name of new Set(classes.map(packageOf))) {
    const budget = Math.max(seconds * classes.filter((each) => packageOf(each) === name).length, MIN_PACKAGE_SECONDS);
    const args = ["java", `${name}.*`, "--classpath", classpath, "--time", `${Math.round(budget * 1000)}ms`];
    summaries.push((await statewalk({ side, out: `${out}/${name}` }, args, { codes: "any", budget })).summary);
    if (!summaries.at(-1)) say(`No result, so its classes count as not walked: see ${out}/${name}.log`);
  }
  const walked = summaries.flatMap((summary) => summary?.classes ?? []).filter(({ obstacle }) => obstacle == null).map(({ name }) => name);
  const notWalked = classes.filter((name) => !walked.includes(name));
  const all = summaries.flatMap((summary) => summary?.findings ?? []);
  const found = [...new Set(all.map(({ id }) => id))].sort().map((id) => {
    const { kind, message, steps, stack } = all.find((finding) => finding.id === id);
    return { library, id, kind, message, steps, stack };
  });
  const counts = { classes: classes.length, walked: classes.length - notWalked.length, findings: found.length };
  return { ...counts, "each package ran": summaries.every(Boolean), notWalked, found };
}

export default define({
  about: "How many public concrete classes of Java libraries can be walked, and the findings in them",
  needs: "need_jdk",
  options: {
    list: file(path.join(ROOT, "bench/java/libraries.tsv"), "The libraries"),
    ...picking("libraries"),
    seconds: decimal(1.5, `The time for each class. A package gets at least ${MIN_PACKAGE_SECONDS} s`),
    fetch: fetchOnly,
    against,
    again,
  },
  short: "--only jheaps,jcommander --seconds 0.5",
  async run(bench) {
    const { options, folder } = bench;
    const listed = readRows(options.list).map(libraryOf);
    if (listed.length === 0) throw new Misuse(`${options.list} lists no library.`);
    const libraries = pick(listed, options, ({ library }) => [library]);
    for (const { artifacts } of libraries) {
      jars(artifacts);
      try {
        // They are for whoever labels the findings, and lie apart so that statewalk does not read them.
        jars([`${artifacts[0]}:jar:sources`], "sources");
      } catch {
        say(`Going on without the sources of ${artifacts[0]}.`);
      }
    }
    if (options.fetch) return;
    shell('run_javac -d "$1" bench/java/PublicClasses.java', `${folder}/classes`);
    await bench.warmUpJava();
    const results = await bench.trials(libraries, (library, trial) => walkPackages(library, trial, `${folder}/classes`, options.seconds),
      { reuse: (saved) => saved["each package ran"] });
    report("library", results, { all: [sum] });
    sideBySide(results, ["walked", "findings"]);
    for (const side of bench.sides) {
      // These cover every saved library of the list, so that a run with --only loses nothing.
      const findings = bench.saved(listed.map(({ name }) => name).sort(), [side.name]).flatMap(({ found }) => found);
      const stem = `${folder}/${side.name}/${path.parse(options.list).name}`;
      save(`${stem}-findings.json`, findings);
      save(`${stem}-sample.json`, sample(findings, SAMPLE_SIZE, SAMPLE_SEED));
      say(`The findings are in ${stem}-findings.json, and a sample is beside it`);
    }
  },
});
