package statewalk.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;

/** Opens one class, and then answers statewalk's requests about it until the channel closes. */
public final class Agent {
  private static final int PROBE = 1;
  private static final int EXAMINE = 2;
  private static final int OBSERVE_BY = 3;
  private static final int TESTIFY = 9;

  /** Room for the deepest state, and yet quick to overflow. */
  private static final long STACK_BYTES = 2 << 20;

  private static final long LONGEST_BATCH_NANOS = 250_000_000;

  private final Wire wire;
  private final Watchdog watchdog;
  private final Options options;

  private Agent(Wire wire, Options options) {
    this.wire = wire;
    this.options = options;
    this.watchdog = new Watchdog(wire, options.hangMillis());
  }

  /** The arguments are the {@link Options}. */
  public static void main(String[] arguments) throws IOException {
    Agent agent = new Agent(new Wire(), Options.parse(arguments));
    agent.options.zones().forEach(zone -> TimeZone.setDefault(TimeZone.getTimeZone(zone)));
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
        serve(new Prober(options, watchdog));
      }
    } catch (Unusable unusable) {
      Map<String, ?> why =
          Map.of("message", unusable.getMessage(), "candidates", unusable.candidates());
      wire.send(Map.of("unusable", why));
    } catch (IOException closed) {
      // statewalk is done with this JVM.
    } catch (RuntimeException | Error bug) {
      bug.printStackTrace(complaints);
      wire.send(Map.of("broken", bug.toString()));
    }
    wire.halt();
  }

  private void serve(Prober prober) throws IOException {
    wire.send(Map.of("catalog", prober.catalog().describe()));
    Witness witness = new Witness(prober, watchdog);
    while (true) {
      watchdog.rest();
      wire.endReply();
      switch (wire.readInt()) {
        case PROBE -> probe(prober);
        case EXAMINE -> examine(prober);
        case OBSERVE_BY -> prober.observeBy(wire.readInts());
        case TESTIFY -> testify(witness);
        default -> throw new IOException("unknown request");
      }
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
            || System.nanoTime() - started > LONGEST_BATCH_NANOS) {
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
