// Compares the JUnit suites of statewalk and EvoSuite on the classes of ../java/classes.tsv.

import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import {
  Misuse, QUICK_JVM, ROOT, again, against, define, fetchOnly, flag, jars, jdk, list, mean, oneTo, pick, readRows, readText, report, run, save, say,
  shell, statewalk, sum, whole,
} from "../runner/index.mjs";

/**
 * @import { Trial } from "../runner/trials.mjs"
 * @typedef {{ name: string, kind: string, classpath: string[] }} Subject
 *
 * @typedef {object} Tool
 * @property {(subject: Subject, trial: Trial, seconds: number) => Promise<unknown>} generate Writes the suite into OUT/tests.
 * @property {string[]} suffixes Those of the suite's classes after the subject's name. The first has the tests.
 * @property {string[]} runtime The jars that the suite needs, with JUnit's first.
 * @property {string[]} pitPlugins
 * @property {string} [javaHome]
 */

const EVOSUITE = "1.0.6";
const JACOCO = ["org.jacoco:org.jacoco.agent:0.8.13:jar:runtime", "org.jacoco:org.jacoco.cli:0.8.13:jar:nodeps"];
const PIT = [
  ...["pitest", "pitest-entry", "pitest-command-line"].map((name) => `org.pitest:${name}:1.17.4`),
  "org.apache.commons:commons-text:1.12.0",
  "org.apache.commons:commons-lang3:3.14.0",
];
const PIT_JUNIT5 = "org.pitest:pitest-junit5-plugin:1.2.1";

/** The findings' tests are left out. @param {string} junit @returns {Tool} */
const statewalkTool = (junit) => ({
  suffixes: ["Test"], runtime: [junit], pitPlugins: [PIT_JUNIT5],
  async generate({ name, classpath }, { side, out }, seconds) {
    // A walk that has findings, or is inconclusive, can still be exported.
    const walk = ["java", name, "--classpath", classpath.join(":"), "--time", `${seconds}s`];
    await statewalk({ side, out: `${out}/run` }, walk, { codes: "any", budget: seconds });
    await run([side.binary, "export", `${out}/run`, "--to", `${out}/tests`], { log: `${out}/generate.log`, codes: "any" });
  },
});

/** @param {string} junit @returns {Tool} */
function evosuiteTool(junit) {
  const javaHome = shell('need_jdk8; echo "$JDK8" >&3');
  const [master, runtime] = jars(["master", "standalone-runtime"].map((name) => `org.evosuite:evosuite-${name}:${EVOSUITE}`));
  const env = { JAVA_HOME: javaHome, PATH: `${javaHome}/bin:${process.env.PATH}` };
  return {
    javaHome, suffixes: ["_ESTest", "_ESTest_scaffolding"], runtime: [junit, runtime, `${javaHome}/lib/tools.jar`], pitPlugins: [],
    generate: ({ name, classpath }, { out }, seconds) => run([
      jdk("java", javaHome), "-jar", master, "-class", name, "-projectCP", classpath.join(":"), `-Dsearch_budget=${seconds}`,
      // 1.0.6 has MOSA but not DynaMOSA, and by default it splits its effort among eight criteria.
      "-generateMOSuite", "-Dalgorithm=MOSA", "-criterion", "branch",
      // JaCoCo cannot match the classes that a separate class loader has rewritten.
      "-Dsandbox=true", "-Duse_separate_classloader=false", "-Dshow_progress=false",
      "-Dtest_dir=tests", "-Dreport_dir=report", "-Doutput_variables=Covered_Goals,Total_Goals",
    ], { cwd: out, log: `${out}/generate.log`, codes: "any", budget: seconds, env }),
  };
}

/** What is done with one tool's suite for one class, whose files are in `out`. @param {Tool} tool @param {Subject} subject @param {string} out */
function suiteOf(tool, subject, out) {
  const { name, classpath } = subject;
  const [file, testClass] = [name.replaceAll(".", "/"), name + tool.suffixes[0]];
  /** Says whether it succeeded. @param {string} program @param {string} log @param {string[]} args */
  const succeeds = async (program, log, args, cwd = out) =>
    (await run([jdk(program, tool.javaHome), ...args], { cwd, log: `${out}/${log}.log`, codes: "any" })).code === 0;

  /** Runs the suite in a new JVM. JUnit 5 tests run in the seed's order. @param {number} seed @param {string[]} jvmOptions */
  const passes = (seed, ...jvmOptions) => succeeds("java", `junit-${seed}`, [
    ...QUICK_JVM, "-ea", ...jvmOptions, "-cp", [...tool.runtime, `${out}/classes`, ...classpath].join(":"),
    "org.junit.platform.console.ConsoleLauncher", "execute", "--select-class", testClass, "--details", "summary", "--fail-if-no-tests",
    "--config", "junit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
    "--config", `junit.jupiter.execution.order.random.seed=${seed}`,
  ]);

  /** Generates it, and takes its branch coverage. A tool that gives no usable suite covers nothing. @param {Trial} trial @param {number} budget */
  async function generate(trial, budget) {
    for (const folder of ["classes", "subject"]) mkdirSync(`${out}/${folder}`, { recursive: true });
    const started = performance.now();
    await tool.generate(subject, trial, budget);
    const seconds = (performance.now() - started) / 1000;

    const [agent, reporter] = jars(JACOCO);
    const sources = tool.suffixes.map((suffix) => `${out}/tests/${file}${suffix}.java`);
    const javac = [...QUICK_JVM.map((option) => `-J${option}`), "-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", "classes"];
    const compiles = () => succeeds("javac", "javac", [...javac, "-cp", [...tool.runtime, ...classpath].join(":"), ...sources]);
    let problem, tests = 0;
    if (!existsSync(sources[0])) problem = "no suite";
    else if (!(await compiles())) problem = "does not compile";
    else {
      tests = readText(sources[0]).match(/^ *@([a-z.]+\.)?Test\b/gm)?.length ?? 0;
      if (!(await passes(0, `-javaagent:${agent}=destfile=${out}/jacoco.exec,includes=${name}:${name}$*`))) problem = "tests fail";
    }

    // Only the class and those nested in it are measured.
    await run([jdk("jar", tool.javaHome), "xf", classpath[0], `${file}.class`, `${file}$`], { cwd: `${out}/subject` });
    appendFileSync(`${out}/jacoco.exec`, "");
    const toCsv = ["report", "jacoco.exec", "--quiet", "--classfiles", "subject", "--csv", "jacoco.csv"];
    await run([jdk("java", tool.javaHome), ...QUICK_JVM, "-jar", reporter, ...toCsv], { cwd: out });
    const [missed, covered] = [5, 6].map((column) => sum(readRows(`${out}/jacoco.csv`, ",").slice(1).map((row) => Number(row[column]))));
    const [reached, goals] = readRows(`${out}/report/statistics.csv`, ",").at(-1)?.map(Number) ?? [];
    return {
      kind: subject.kind, branches: missed + covered, "% covered": (100 * covered) / (missed + covered),
      "% by its own count": goals && (100 * reached) / goals, tests, seconds, problem,
    };
  }

  async function isSteady() {
    let steady = true;
    for (const seed of oneTo(10)) steady = (await passes(seed)) && steady;
    return steady;
  }

  async function mutationScore() {
    const hasRun = await succeeds("java", "pit", [
      ...QUICK_JVM, "-cp", [...jars(PIT), tool.runtime[0], ...jars(tool.pitPlugins)].join(":"),
      "org.pitest.mutationtest.commandline.MutationCoverageReport", "--outputFormats", "CSV", "--reportDir", `${out}/pit`,
      "--classPath", [`${out}/subject`, `${out}/classes`, ...classpath, ...tool.runtime].join(","), "--mutableCodePaths", `${out}/subject`,
      "--targetClasses", `${name},${name}$*`, "--targetTests", testClass, "--sourceDirs", `${out}/tests`, "--skipFailingTests", "true",
      "--threads", "2", "--timeoutConst", "500", "--jvmArgs", ["-Xmx256m", ...QUICK_JVM].join(","),
    ]);
    if (!hasRun) return void say(`PIT failed: see ${out}/pit.log`);
    const all = readRows(`${out}/pit/mutations.csv`, ",");
    return (100 * all.filter((row) => /KILLED|TIMED_OUT|MEMORY_ERROR|RUN_ERROR/.test(row[5])).length) / all.length;
  }
  return { generate, isSteady, mutationScore };
}

export default define({
  about: "The branch coverage of exported JUnit suites, beside EvoSuite's",
  needs: "need_jdk",
  options: {
    tools: list(["statewalk", "evosuite"], "Those to run. The table has the saved results of both. JAVA8_HOME chooses EvoSuite's JDK"),
    seconds: whole(10, "The length of each search"),
    pit: flag("Add mutation scores"),
    repeat: flag("Run each suite ten more times"),
    fetch: fetchOnly,
    against,
    again,
  },
  operands: { help: "Classes of bench/java/classes.tsv, with or without their package, or shell patterns", value: ["*"] },
  short: "--tools statewalk --seconds 5 WordUtils DefaultParser TreeList JsonWriter",
  async run(bench) {
    const { tools, seconds, pit, repeat, fetch } = bench.options;
    if (!tools.every((tool) => ["statewalk", "evosuite"].includes(tool))) throw new Misuse("--tools takes statewalk, evosuite or both.");
    const rows = pick(readRows(`${ROOT}/bench/java/classes.tsv`), { only: bench.operands, skip: [] }, ([name]) => [name.replace(/.*\./, ""), name]);
    const subjects = rows.map(([name, kind, artifacts]) => ({ name, kind, classpath: jars(artifacts.split(" ")) }));
    jars([...JACOCO, ...(pit ? [...PIT, PIT_JUNIT5] : [])]);
    const junit = shell('need_junit; echo "$JUNIT_JAR" >&3');
    const evosuite = tools.includes("evosuite") && evosuiteTool(junit);
    if (fetch) return;
    const toolOf = (/** @type {string} */ side) => (side === "evosuite" && evosuite) || statewalkTool(junit);
    const [sides, peers] = [tools.includes("statewalk") ? bench.sides : [], evosuite ? [{ name: "evosuite", build: EVOSUITE, binary: "" }] : []];
    if (sides.length > 0) await bench.warmUpJava();

    for (const subject of subjects) {
      /** @type {any[]} */
      const results = await bench.trials([subject], (_, trial) =>
        suiteOf(toolOf(trial.side.name), subject, trial.out).generate(trial, seconds), { sides, peers });
      // What is asked for and missing is added to a saved result too.
      for (const result of results.filter(({ tests }) => tests > 0)) {
        const suite = suiteOf(toolOf(result.side), subject, bench.place(result));
        if (repeat) result["passes 10 runs"] ??= await suite.isSteady();
        if (pit) result["mutation score"] ??= await suite.mutationScore();
        save(`${bench.place(result)}.json`, result);
      }
    }
    report("class", bench.saved(subjects.map(({ name }) => name), ["statewalk", ...(bench.options.against ? ["against"] : []), "evosuite"]), {
      "mean, static and parsers": [mean, ({ kind }) => kind !== "stateful"],
      "mean, stateful": [mean, ({ kind }) => kind === "stateful"],
      mean: [mean],
    });
  },
});
