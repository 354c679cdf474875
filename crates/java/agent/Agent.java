package statewalk.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.*;
import statewalk.agent.baseline.*;
import statewalk.agent.diff.*;
import statewalk.agent.exec.*;
import statewalk.agent.export.*;
import statewalk.agent.loading.*;
import statewalk.agent.oracle.Replayer;
import statewalk.agent.sandbox.Guard;
import statewalk.agent.search.Search;
import statewalk.agent.walk.*;
import statewalk.agent.wire.*;

/**
 * The entry point of the JVM that statewalk starts. It opens one class at a time, and answers
 * requests about it until the channel closes. Start reading at {@link #serve}.
 *
 * <p>Each package imports only those before it: bytecode, sandbox, wire, loading, model, exec,
 * oracle, walk, search, baseline, diff, export.
 */
public final class Agent {
  private static final int PROBE = 1;
  private static final int INSPECT = 2;
  private static final int OBSERVE_BY = 3;
  private static final int SEARCH = 4;
  private static final int REPLAY = 5;
  private static final int CHOOSE_EXAMPLES = 6;
  private static final int OPEN = 7;
  private static final int EXECUTE = 8;
  private static final int EXECUTE_EXAMPLES = 9;
  private static final int DRAFT = 10;
  private static final int VALIDATE = 11;
  private static final int LIST_CLASSES = 12;
  private static final int SURVEY = 13;
  private static final int SAMPLE = 14;
  private static final int SIMPLIFY = 15;
  private static final int TRACE = 16;

  /**
   * Enough to fingerprint the deepest state, and small enough that a runaway recursion overflows
   * soon.
   */
  private static final long STACK_BYTES = 2 << 20;

  private static final long MAX_BATCH_NANOS = 250_000_000;

  private final Wire wire;
  private final Watchdog watchdog;
  private final Options options;
  private Environment.Subject subject;
  private SideEffects sideEffects;

  /** Null until the first request to search. */
  private Runner instrumented;

  private Search search;
  private Sampler sampler;

  private Agent(Wire wire, Options options) {
    this.wire = wire;
    this.options = options;
    this.watchdog = new Watchdog(wire, options.hangMillis());
  }

  /** The arguments are the {@link Options}. */
  public static void main(String[] arguments) throws IOException {
    Agent agent = new Agent(new Wire(), Options.parse(arguments));
    // The pipe to statewalk was the last file outside the temporary folder that may be written.
    Guard.confine();
    for (String zone : agent.options.zones()) {
      TimeZone.setDefault(TimeZone.getTimeZone(zone));
      Clocks.runAhead(zone.contains("+") ? Clocks.FAR_AHEAD : Duration.ZERO);
    }
    PrintStream errors = System.err;
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
    Thread worker = new Thread(null, () -> agent.work(errors), "main", STACK_BYTES);
    worker.start();
    agent.watchdog.watch(worker);
  }

  /**
   * A thread draws much the same identity hashes in each new JVM. An order that rests on them would
   * then seem constant in the old build of a comparison.
   */
  private static void skipSomeIdentityHashes() {
    for (long left = System.nanoTime() / 1000 & 0xfff; left > 0; left--) {
      System.identityHashCode(new Object());
    }
  }

  private void work(PrintStream errors) {
    if (!options.otherBuild().isEmpty() && !options.zones().isEmpty()) {
      skipSomeIdentityHashes();
    }
    try {
      serve();
    } catch (UnusableException unusable) {
      wire.send(unusable.note);
    } catch (IOException closed) {
      // statewalk is done with this JVM.
    } catch (RuntimeException | Error bug) {
      bug.printStackTrace(errors);
      wire.send(Map.of("broken", bug.toString()));
    }
    wire.halt();
  }

  /** Answers the requests that need no open class, until one is opened. */
  private void serve() throws IOException {
    for (int request = wire.readInt(); request != OPEN; request = wire.readInt()) {
      reply(
          switch (request) {
            case LIST_CLASSES -> ClassFinder.publicClassesIn(wire.readText(), options);
            case SURVEY -> Survey.of(wire.readText(), options);
            case DRAFT -> draft();
            case VALIDATE ->
                new TestValidator(options, watchdog)
                    .of(wire.readText(), wire.readText(), wire.readInt() != 0);
            default -> throw new IOException("unknown request");
          });
      watchdog.idle();
      wire.endReply();
    }
    serveOneAfterAnother();
  }

  /**
   * Reuses the JVM, since a warm one is many times quicker, until a class leaves a thread running.
   */
  private void serveOneAfterAnother() throws IOException {
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    Properties properties = (Properties) System.getProperties().clone();
    for (int threads = Thread.activeCount(); Thread.activeCount() <= threads; ) {
      readSubject();
      serveClass(new Prober(new Environment(subject, options, watchdog, sideEffects, false)));
      instrumented = null;
      search = null;
      sampler = null;
      Branches.reset();
      FailedInitialisers.reset();
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
      System.setProperties((Properties) properties.clone());
    }
  }

  private void readSubject() throws IOException {
    subject = new Environment.Subject(wire.readText(), wire.readTexts());
    sideEffects = new SideEffects(wire);
  }

  /** Returns when another class is to be opened. */
  private void serveClass(Prober prober) throws IOException {
    if (prober.env.alphabet().calls().isEmpty()) {
      prober.env.api().requireAnythingToCall();
    }
    reply(prober.env.alphabet().describe());
    BaselineExecutor executor = new BaselineExecutor(prober);
    while (true) {
      watchdog.idle();
      wire.endReply();
      int request = wire.readInt();
      prober.env.undo();
      switch (request) {
        case PROBE -> probe(prober);
        case INSPECT -> inspect(prober);
        case OBSERVE_BY -> prober.observeBy(wire.readInts());
        case OPEN -> {
          return;
        }
        case SEARCH -> search();
        case REPLAY -> reply(Replayer.replay(prober.env, wire.readText()));
        case CHOOSE_EXAMPLES ->
            reply(
                ExampleSelector.choose(
                    instrumented(), wire.readTexts(), wire.readTexts(), wire.readInt()));
        case EXECUTE -> execute(executor);
        case EXECUTE_EXAMPLES -> executeExamples(executor);
        case SAMPLE -> sample();
        case SIMPLIFY -> reply(Sampler.simplify(instrumented(), wire.readText()));
        case TRACE -> reply(Sampler.trace(instrumented(), wire.readText()));
        default -> throw new IOException("unknown request");
      }
    }
  }

  private Map<String, ?> draft() throws IOException {
    Clocks.runAhead(Duration.ZERO);
    readSubject();
    return new Exporter(instrumented())
        .draft(wire.readTexts(), wire.readTexts(), wire.readTexts(), wire.readTexts());
  }

  private void reply(Object answer) {
    wire.send(Map.of("reply", answer));
  }

  private Runner instrumented() {
    if (instrumented == null) {
      instrumented = new Runner(new Environment(subject, options, watchdog, sideEffects, true));
    }
    return instrumented;
  }

  /** Only the first request carries the corpus to resume from. */
  private void search() throws IOException {
    long nanos = wire.readInt() * 1_000_000L;
    int maxCalls = wire.readInt();
    Runner runner = instrumented();
    runner.avoided.addAll(wire.readTexts());
    List<String> known = wire.readTexts();
    search = search == null ? new Search(runner, known) : search;
    reply(search.proceed(nanos, maxCalls));
  }

  private void sample() throws IOException {
    List<String> corpus = wire.readTexts();
    sampler = sampler == null ? new Sampler(instrumented(), corpus) : sampler;
    reply(sampler.sample(wire.readInt() * 1_000_000L));
  }

  private void executeExamples(BaselineExecutor executor) throws IOException {
    int runs = wire.readInt();
    for (String source : wire.readTexts()) {
      BaselineExecutor.Outcome outcome = executor.execute(source, runs);
      wire.send(outcome.answer(), outcome.texts());
      wire.flush();
    }
  }

  private record Probe(int[] route, int[] calls, int runs) {}

  private void probe(Prober prober) throws IOException {
    boolean unbuffered = wire.readInt() != 0;
    List<Probe> probes = new ArrayList<>();
    for (int left = wire.readInt(); left > 0; left--) {
      probes.add(new Probe(wire.readInts(), wire.readInts(), wire.readInt()));
    }
    long started = System.nanoTime();
    for (Probe probe : probes) {
      for (int call : probe.calls()) {
        Answer answer = prober.answer(probe.route(), call, probe.runs(), unbuffered);
        wire.send(answer);
        if (unbuffered) {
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

  private void execute(BaselineExecutor executor) throws IOException {
    boolean unbuffered = wire.readInt() != 0;
    boolean readsState = wire.readInt() != 0;
    int runs = wire.readInt();
    for (int[] sequence : wire.readRoutes()) {
      BaselineExecutor.Outcome outcome = executor.execute(sequence, runs, readsState);
      wire.send(outcome.answer(), outcome.texts());
      if (unbuffered) {
        wire.flush();
      }
      if (outcome.answer().ending() == Answer.Ending.EXHAUSTED) {
        // statewalk may not want the rest any more.
        return;
      }
    }
  }

  private void inspect(Prober prober) throws IOException {
    List<int[]> others = wire.readRoutes();
    List<int[]> routes = wire.readRoutes();
    StateInspector inspector = new StateInspector(prober, others);
    for (int[] route : routes) {
      wire.send(Map.of("inspected", inspector.inspect(route)));
    }
  }
}
