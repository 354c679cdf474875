package statewalk.agent.export;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import statewalk.agent.exec.*;
import statewalk.agent.loading.Clocks;
import statewalk.agent.model.*;
import statewalk.agent.model.Alphabet.Call;
import statewalk.agent.oracle.*;
import statewalk.agent.search.*;
import statewalk.agent.wire.*;

/** Serves {@code statewalk export}: writes the tests of one class, or validates a file of tests. */
public final class Exporter {
  private static final int DRAFT = 1;
  private static final long SEARCH_NANOS = 6_000_000_000L;
  private static final long SELECTION_NANOS = 6_000_000_000L;

  private final Wire wire;
  private final Options options;
  private final Watchdog watchdog;

  public Exporter(Wire wire, Options options, Watchdog watchdog) {
    this.wire = wire;
    this.options = options;
    this.watchdog = watchdog;
  }

  /** Answers requests until the channel closes. */
  public void serve() throws IOException {
    while (true) {
      Object answer =
          wire.readInt() == DRAFT
              ? draft(wire.readTexts(), wire.readTexts(), wire.readTexts(), wire.readTexts())
              : new TestValidator(options, watchdog)
                  .of(wire.readText(), wire.readText(), wire.readInt() != 0);
      watchdog.idle();
      wire.send(Map.of("reply", answer));
      wire.endReply();
    }
  }

  /**
   * A tour has a call or a signature on each line.
   *
   * @param found the sequences of the run's search
   * @param failing the sequences of its findings
   */
  private Map<String, ?> draft(
      List<String> tours, List<String> found, List<String> faultySites, List<String> failing) {
    Clocks.runAhead(Duration.ZERO);
    Runner runner = new Runner(Environment.instrumented(options, watchdog, new SideEffects(wire)));
    ApiModel api = runner.env.api();
    List<Sequence> sequences = Steps.readAll(found, api);
    if (sequences.isEmpty()) {
      // The run had no time to search.
      Search search = new Search(runner, List.of());
      long deadline = System.nanoTime() + SEARCH_NANOS;
      while (System.nanoTime() < deadline
          && search
              .proceed(deadline - System.nanoTime(), Long.MAX_VALUE)
              .get("is_saturated")
              .equals(false)) {
        watchdog.idle();
      }
      sequences.addAll(search.corpus.sequences());
    }
    Goals goals = new Goals(runner, execution -> isExpected(execution, runner, faultySites));
    TestWriter writer = new TestWriter(runner, goals);
    List<Map<String, ?>> tests = new ArrayList<>();
    for (Sequence sequence :
        new SuiteMinimiser(runner, goals, System.nanoTime() + SELECTION_NANOS).choose(sequences)) {
      tests.add(writer.write(sequence, false));
    }
    tests.sort(Comparator.comparing(test -> (String) test.get("name")));
    tours.forEach(tour -> tests.add(writer.write(sequenceOf(tour, runner.env), true)));
    List<Boolean> writing = failing.stream().map(source -> writesFiles(source, runner)).toList();
    return Map.of("package", api.types.homePackage(), "tests", tests, "writing", writing);
  }

  /** Whether a test may expect the exception. It must never expect a bug. */
  private static boolean isExpected(Execution execution, Runner runner, List<String> faultySites) {
    Throwable thrown = execution.thrown;
    if (thrown instanceof Error || faultySites.contains(ExceptionOracle.site(thrown, ""))) {
      return false;
    }
    return Triage.faultOf(execution) == null
        || CallerBlame.explains(runner, execution.sequence(), thrown);
  }

  /** An exported test runs in the user's project with no sandbox, so it must not write files. */
  private static boolean writesFiles(String source, Runner runner) {
    for (Sequence sequence : Steps.readAll(List.of(source), runner.env.api())) {
      runner.run(sequence);
    }
    boolean hasWritten = runner.env.sideEffects.hasWritten();
    runner.env.restore();
    return hasWritten;
  }

  /** The tour, up to the first call that the class no longer has. */
  private static Sequence sequenceOf(String tour, Environment env) {
    List<Call> calls = env.alphabet().calls();
    int[] route =
        tour.lines()
            .mapToInt(
                label ->
                    IntStream.range(0, calls.size())
                        .filter(
                            id ->
                                label.startsWith(calls.get(id).operation().name())
                                    || calls.get(id).creates())
                        .filter(
                            id ->
                                label.equals(calls.get(id).signature())
                                    || label.equals(calls.get(id).source(env.api().types)))
                        .findFirst()
                        .orElse(-1))
            .takeWhile(id -> id >= 0)
            .toArray();
    return env.alphabet().sequenceOf(route);
  }
}
