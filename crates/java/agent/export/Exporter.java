package statewalk.agent.export;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import statewalk.agent.exec.*;
import statewalk.agent.model.*;
import statewalk.agent.oracle.*;
import statewalk.agent.search.*;

/** Drafts the tests of one class, for {@code statewalk export}. */
public final class Exporter {
  private static final long SEARCH_NANOS = 6_000_000_000L;
  private static final long SELECTION_NANOS = 6_000_000_000L;

  private final Runner runner;
  private final ApiModel api;

  /** The runner's classes must count their branches. */
  public Exporter(Runner runner) {
    this.runner = runner;
    api = runner.env.api();
  }

  /**
   * Drafts the tests, and says which findings would write files.
   *
   * @param transitions the calls that make each arrow of the state diagram, one on each line
   * @param found the sequences of the run's search
   * @param failing the sequences of its findings
   */
  public Map<String, ?> draft(
      List<String> transitions, List<String> found, List<String> faultySites, List<String> failing) {
    List<Sequence> sequences = api.parseAll(found);
    if (sequences.isEmpty()) {
      // The run had no time to search.
      Search search = new Search(runner, List.of());
      long deadline = System.nanoTime() + SEARCH_NANOS;
      while (System.nanoTime() < deadline
          && search
              .proceed(deadline - System.nanoTime(), Long.MAX_VALUE)
              .get("is_saturated")
              .equals(false)) {
        runner.env.watchdog.idle();
      }
      sequences.addAll(search.corpus.sequences());
    }
    Goals goals = new Goals(runner, execution -> isExpected(execution, faultySites));
    TestWriter writer = new TestWriter(runner, goals);
    SuiteMinimiser minimiser =
        new SuiteMinimiser(runner, goals, System.nanoTime() + SELECTION_NANOS);
    List<Sequence> chosen = new ArrayList<>(minimiser.choose(sequences));
    chosen.addAll(withNewBehaviour(transitions, chosen, minimiser, writer));
    List<Map<String, ?>> tests = new ArrayList<>();
    chosen.forEach(sequence -> tests.add(writer.write(sequence)));
    tests.removeIf(Map::isEmpty);
    tests.sort(Comparator.comparing(test -> (String) test.get("name")));
    List<Boolean> writing = failing.stream().map(this::writesFiles).toList();
    return Map.of("package", api.types.homePackage(), "tests", tests, "writing", writing);
  }

  /**
   * The transitions whose call does what no test's does: it takes a branch to another outcome or
   * another number of times, or changes other observers. The shortest way to a branch often changes
   * nothing, as a setter does that is given the default.
   */
  private List<Sequence> withNewBehaviour(
      List<String> transitions, List<Sequence> chosen, SuiteMinimiser minimiser, TestWriter writer) {
    BitSet covered = new BitSet();
    Set<List<String>> effects = new HashSet<>();
    for (Sequence test : chosen) {
      covered.or(minimiser.ofLastCall(test, Goals.Kind.VARIANT));
      effects.add(writer.effectOf(test));
    }
    List<Sequence> added = new ArrayList<>();
    for (String transition : transitions) {
      Sequence sequence = sequenceOf(transition);
      BitSet reached = minimiser.ofLastCall(sequence, Goals.Kind.VARIANT);
      if (reached.isEmpty()) {
        continue;
      }
      reached.andNot(covered);
      if (effects.add(writer.effectOf(sequence)) || !reached.isEmpty()) {
        added.add(sequence);
        covered.or(reached);
      }
    }
    return added;
  }

  /** Whether a test may expect the exception. It must never expect a bug. */
  private boolean isExpected(Execution execution, List<String> faultySites) {
    Throwable thrown = execution.thrown;
    if (thrown instanceof Error || faultySites.contains(ExceptionOracle.site(thrown, ""))) {
      return false;
    }
    return Triage.faultOf(execution) == null
        || CallerBlame.explains(runner, execution.sequence(), thrown);
  }

  /** An exported test runs in the user's project with no sandbox, so it must not write files. */
  private boolean writesFiles(String source) {
    api.parseAll(List.of(source)).forEach(runner::run);
    boolean hasWritten = runner.env.sideEffects.hasWritten();
    runner.env.restore();
    return hasWritten;
  }

  /** The calls, up to the first that the class no longer has. */
  private Sequence sequenceOf(String calls) {
    Alphabet alphabet = runner.env.alphabet();
    int[] route = calls.lines().mapToInt(alphabet::idOf).takeWhile(id -> id >= 0).toArray();
    return alphabet.sequenceOf(route);
  }
}
