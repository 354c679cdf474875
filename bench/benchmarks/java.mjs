// Times the exhaustive Java walks, on classes made for it and on those of real libraries.

import { against, define, jars, pick, picking, readText, report, seeding, shell, sideBySide, statewalk, sum } from "../runner/index.mjs";

const LIBRARIES = [
  "org.apache.commons:commons-collections4:4.4",
  "org.apache.commons:commons-lang3:3.14.0",
  "com.google.guava:guava:33.2.1-jre",
  "com.google.guava:failureaccess:1.0.2",
  "org.jetbrains.kotlin:kotlin-stdlib:2.0.21",
];
/** A class with options runs with them, search included. One without gets the default walk alone. */
const WALKS = [
  "Switches --depth 3",
  "Switches --strategy protocol --depth 12",
  "Switches --strategy protocol --depth 15",
  "Trail --depth 15",
  "ordinary.Table",
  "java.util.ArrayDeque",
  "java.util.TreeMap",
  "java.util.BitSet",
  "org.apache.commons.collections4.queue.CircularFifoQueue",
  "org.apache.commons.collections4.list.TreeList",
  "org.apache.commons.collections4.map.LRUMap",
  "org.apache.commons.lang3.math.Fraction",
  "com.google.common.collect.EvictingQueue",
  "kotlin.collections.ArrayDeque",
];

export default define({
  about: "The time and memory of Java walks",
  needs: 'need_jdk; need_command /usr/bin/time "GNU time" time',
  options: { ...picking("walks"), ...seeding(1), against },
  short: "--only Switches*12,TreeList,LRUMap --runs 3",
  async run(bench) {
    const walks = pick(WALKS, bench.options, (walk) => [walk, walk.split(" ")[0].replace(/.*\./, "")]);
    const classes = `${bench.folder}/classes`;
    shell('run_javac --release 17 -d "$1" bench/java/*.java crates/statewalk/tests/classes/ordinary/Table.java', classes);
    const java = ["java", "--classpath", [classes, ...jars(LIBRARIES)].join(":")];
    await bench.warmUpJava();

    /** @type {Record<string, (string | number)[]>} A first run counts the calls of a walk, so that the timed ones have none left for the search. */
    const limits = {};
    for (const walk of walks.filter((each) => !each.includes(" "))) {
      const { summary } = await statewalk({ side: bench.sides[0], out: `${bench.folder}/count` }, [...java, walk, "--time", "10s"]);
      limits[walk] = ["--actions", sum(/** @type {number[]} */ (summary.sequences_by_depth).map((count, depth) => (depth + 1) * count))];
    }

    const results = await bench.trials(walks, async (walk, trial) => {
      // The time is the whole command's, and the memory that of its largest process, which is statewalk or the JVM.
      const wrapper = ["/usr/bin/time", "-q", "-f", "%e %M", "-o", `${trial.out}.time`];
      const args = [...java, ...walk.split(" "), ...(limits[walk] ?? []), "--time", "10m", "--seed", trial.seed];
      const { summary } = await statewalk(trial, args, { wrapper });
      const [seconds, kilobytes] = readText(`${trial.out}.time`).split(" ").map(Number);
      const sequences = sum(summary.sequences_by_depth);
      return {
        sequences, states: summary.states, seconds, "sequences a second": sequences / seconds, "peak MB": Math.ceil(kilobytes / 1024),
        findings: summary.findings.length, warnings: summary.warnings?.length ?? 0, "stop reason": summary.classes[0].stop_reason,
      };
    });
    report("walk", results);
    sideBySide(results, ["seconds", "peak MB"]);
  },
});
