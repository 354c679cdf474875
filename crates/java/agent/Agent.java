package statewalk.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/**
 * Opens one class at a time, and answers statewalk's requests about it until the channel closes.
 */
public final class Agent {
  private static final int PROBE = 1;
  private static final int EXAMINE = 2;
  private static final int OBSERVE_BY = 3;
  private static final int SEARCH = 4;
  private static final int REPLAY = 5;
  private static final int CHOOSE_EXAMPLES = 6;
  private static final int OPEN = 7;
  private static final int TESTIFY = 9;
  private static final int TESTIFY_TO_EXAMPLES = 10;

  /** Room for the deepest state, and yet quick to overflow. */
  private static final long STACK_BYTES = 2 << 20;

  private static final long MAX_BATCH_NANOS = 250_000_000;

  private final Wire wire;
  private final Watchdog watchdog;
  private Options options;
  private SideEffects sideEffects;

  /** Null until the first request to search. */
  private Runner instrumented;

  private Search search;

  private Agent(Wire wire, Options options) {
    this.wire = wire;
    this.options = options;
    this.watchdog = new Watchdog(wire, options.hangMillis());
  }

  /** The arguments are the {@link Options}. */
  public static void main(String[] arguments) throws IOException {
    Agent agent = new Agent(new Wire(), Options.parse(arguments));
    for (String zone : agent.options.zones()) {
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
      Clocks.runAhead(zone.contains("+") ? Clocks.FAR_AHEAD : Duration.ZERO);
    }
    PrintStream complaints = System.err;
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
    Thread worker = new Thread(null, () -> agent.work(complaints), "main", STACK_BYTES);
    worker.start();
    agent.watchdog.watch(worker);
  }

  private void work(PrintStream complaints) {
    try {
      if (options.subject().isEmpty()) {
        wire.send(Map.of("classes", ClassFinder.publicClassesIn(options.packageName(), options)));
        wire.endReply();
      } else {
        serveOneAfterAnother();
      }
    } catch (Unusable unusable) {
      wire.send(unusable.describe());
    } catch (IOException closed) {
      // statewalk is done with this JVM.
    } catch (RuntimeException | Error bug) {
      bug.printStackTrace(complaints);
      wire.send(Map.of("broken", bug.toString()));
    }
    wire.halt();
  }

  /** A warm JVM is many times quicker. It ends if a class has left anything running. */
  private void serveOneAfterAnother() throws IOException {
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    Properties properties = (Properties) System.getProperties().clone();
    for (int threads = Thread.activeCount(); Thread.activeCount() <= threads; ) {
      sideEffects = new SideEffects(wire);
      serve(new Prober(new World(options, watchdog, sideEffects, null)));
      options = options.about(wire.readText());
      instrumented = null;
      search = null;
      Branches.reset();
      FailedInitialisers.reset();
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
      System.setProperties((Properties) properties.clone());
    }
  }

  /** Returns when another class is to be opened. */
  private void serve(Prober prober) throws IOException {
    if (prober.catalog().calls().isEmpty()) {
      prober.world.api().requireAnythingToCall();
    }
    wire.send(Map.of("catalog", prober.catalog().describe()));
    Witness witness = new Witness(prober);
    while (true) {
      watchdog.rest();
      wire.endReply();
      int request = wire.readInt();
      prober.world.undo();
      switch (request) {
        case PROBE -> probe(prober);
        case EXAMINE -> examine(prober);
        case OBSERVE_BY -> prober.observeBy(wire.readInts());
        case OPEN -> {
          return;
        }
        case SEARCH -> search();
        case REPLAY -> reply(Replayer.replay(prober.world, wire.readText()));
        case CHOOSE_EXAMPLES ->
            reply(
                Examples.choose(
                    instrumented(), wire.readTexts(), wire.readTexts(), wire.readInt()));
        case TESTIFY -> testify(witness);
        case TESTIFY_TO_EXAMPLES -> testifyToExamples(witness);
        default -> throw new IOException("unknown request");
      }
    }
  }

  private void reply(Object answer) {
    wire.send(Map.of("reply", answer));
  }

  private Runner instrumented() {
    if (instrumented == null) {
      instrumented = new Runner(World.instrumented(options, watchdog, sideEffects));
    }
    return instrumented;
  }

  /** Only the first request has the sequences to go on from. */
  private void search() throws IOException {
    long nanos = wire.readInt() * 1_000_000L;
    int maxCalls = wire.readInt();
    Runner runner = instrumented();
    runner.avoided.addAll(wire.readTexts());
    List<String> known = wire.readTexts();
    search = search == null ? new Search(runner, known) : search;
    reply(search.proceed(nanos, maxCalls));
  }

  private void testifyToExamples(Witness witness) throws IOException {
    int runs = wire.readInt();
    for (String source : wire.readTexts()) {
      wire.send(witness.testify(source, runs));
      wire.flush();
    }
  }

  private record Probe(int[] route, int[] calls, int runs) {}

  private void probe(Prober prober) throws IOException {
    boolean careful = wire.readInt() != 0;
    List<Probe> probes = new ArrayList<>();
    for (int left = wire.readInt(); left > 0; left--) {
      probes.add(new Probe(wire.readInts(), wire.readInts(), wire.readInt()));
    }
    long started = System.nanoTime();
    for (Probe probe : probes) {
      for (int call : probe.calls()) {
        Answer answer = prober.answer(probe.route(), call, probe.runs(), careful);
        wire.send(answer);
        if (careful) {
          wire.flush();
        }
        if (answer.ending() == Answer.Ending.EXHAUSTED
            || System.nanoTime() - started > MAX_BATCH_NANOS) {
          // statewalk may not want the rest any more.
          return;
        }
      }
    }
  }

  private void testify(Witness witness) throws IOException {
    boolean careful = wire.readInt() != 0;
    boolean readsState = wire.readInt() != 0;
    int runs = wire.readInt();
    for (int[] sequence : wire.readRoutes()) {
      Witness.Testimony testimony = witness.testify(sequence, runs, readsState);
      wire.send(testimony);
      if (careful) {
        wire.flush();
      }
      if (testimony.answer().ending() == Answer.Ending.EXHAUSTED) {
        // statewalk may not want the rest any more.
        return;
      }
    }
  }

  private void examine(Prober prober) throws IOException {
    List<int[]> others = wire.readRoutes();
    List<int[]> routes = wire.readRoutes();
    Examiner examiner = new Examiner(prober, others);
    for (int[] route : routes) {
      wire.send(Map.of("examined", examiner.examine(route)));
    }
  }
}
