package statewalk.agent.export;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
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
   * A tour has a call or a signature on each line.
   *
   * @param found the sequences of the run's search
   * @param failing the sequences of its findings
   */
  public Map<String, ?> draft(
      List<String> tours, List<String> found, List<String> faultySites, List<String> failing) {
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
    List<Map<String, ?>> tests = new ArrayList<>();
    for (Sequence sequence :
        new SuiteMinimiser(runner, goals, System.nanoTime() + SELECTION_NANOS).choose(sequences)) {
      tests.add(writer.write(sequence, false));
    }
    tests.sort(Comparator.comparing(test -> (String) test.get("name")));
    tours.forEach(tour -> tests.add(writer.write(sequenceOf(tour), true)));
    List<Boolean> writing = failing.stream().map(this::writesFiles).toList();
    return Map.of("package", api.types.homePackage(), "tests", tests, "writing", writing);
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

  /** The tour, up to the first call that the class no longer has. */
  private Sequence sequenceOf(String tour) {
    Alphabet alphabet = runner.env.alphabet();
    int[] route = tour.lines().mapToInt(alphabet::idOf).takeWhile(id -> id >= 0).toArray();
    return alphabet.sequenceOf(route);
  }
}
