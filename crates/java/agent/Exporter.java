package statewalk.agent;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import statewalk.agent.Repertoire.Action;

/** The agent of {@code statewalk export}: it drafts tests for one class, or rehearses some. */
public final class Exporter {
  private static final int DRAFT = 1;
  private static final long SEARCH_NANOS = 6_000_000_000L;
  private static final long SELECTION_NANOS = 6_000_000_000L;
  private static final long STACK_BYTES = 2 << 20;

  private final Wire wire;
  private final Options options;
  private final Watchdog watchdog;

  private Exporter(Wire wire, Options options) {
    this.wire = wire;
    this.options = options;
    watchdog = new Watchdog(wire, options.hangMillis());
  }

  /** The arguments are the {@link Options}. */
  public static void main(String[] arguments) throws IOException {
    Exporter exporter = new Exporter(new Wire(), Options.parse(arguments));
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(System.out);
    Thread worker = new Thread(null, exporter::serve, "main", STACK_BYTES);
    worker.start();
    exporter.watchdog.watch(worker);
  }

  private void serve() {
    try {
      while (true) {
        Object answer =
            wire.readInt() == DRAFT
                ? draft(readTexts(), readTexts(), readTexts())
                : new Rehearsal(options, watchdog).of(readText(), readText(), wire.readInt() != 0);
        watchdog.rest();
        wire.send(Map.of("exported", answer));
        wire.endReply();
      }
    } catch (Unusable unusable) {
      Map<String, ?> why =
          Map.of("message", unusable.getMessage(), "candidates", unusable.candidates());
      wire.send(Map.of("unusable", why));
    } catch (IOException closed) {
      // statewalk is done with this JVM.
    } catch (RuntimeException | Error bug) {
      wire.send(Map.of("broken", bug + " at " + List.of(bug.getStackTrace()).stream().findFirst()));
    }
    wire.halt();
  }

  /** A tour has a call or a signature on each line. */
  private Map<String, ?> draft(
      List<String> tours, List<String> observers, List<String> faultySites) {
    Class<?> subject =
        ClassFinder.find(options.subject(), new Loader(options.classpath()), options);
    Branches.watch(subject);
    Stage stage = new Stage(options, watchdog, new HashSet<>(faultySites));
    Goals goals = new Goals(stage);
    Search search = new Search(stage, goals);
    List<List<Move>> toured = new ArrayList<>();
    for (String tour : tours) {
      toured.add(movesOf(tour, stage, search));
      search.consider(toured.get(toured.size() - 1));
    }
    search.run(System.nanoTime() + SEARCH_NANOS);
    Set<String> harmless = new HashSet<>(observers);
    List<Map<String, ?>> tests = new ArrayList<>();
    for (List<Move> moves :
        new Selection(search, goals, System.nanoTime() + SELECTION_NANOS).choose()) {
      tests.add(Drafter.draft(stage, moves, harmless, false));
    }
    tests.sort(Comparator.comparing(test -> (String) test.get("name")));
    toured.forEach(moves -> tests.add(Drafter.draft(stage, moves, harmless, true)));
    // The JDK's packages are closed to other code.
    return Map.of("package", Loader.isJdk(subject) ? "" : subject.getPackageName(), "tests", tests);
  }

  /** As far as the class still has the calls. */
  private static List<Move> movesOf(String tour, Stage stage, Search search) {
    Repertoire repertoire = stage.repertoire();
    List<Move> moves = new ArrayList<>();
    for (String label : tour.split("\n")) {
      Call call =
          stage.catalog().calls().stream()
              .filter(
                  each -> label.equals(each.source()) || label.equals(each.operation().signature()))
              .findFirst()
              .orElse(null);
      List<Action> actions =
          moves.isEmpty() ? repertoire.creators() : repertoire.methodsOf(repertoire.subject());
      Action action =
          actions.stream()
              .filter(each -> call != null && each.member().equals(call.operation().member()))
              .findFirst()
              .orElse(null);
      if (action == null) {
        break;
      }
      int[] arguments = new int[action.slots().size()];
      for (int place = 0; place < arguments.length; place++) {
        arguments[place] = placeOf(call.arguments().get(place), action.slots().get(place).values());
      }
      moves.add(
          new Move(search.newId(), moves.isEmpty() ? 0 : moves.get(0).id(), action, arguments));
    }
    return moves;
  }

  /** The catalog's value may have a cast in front. */
  private static int placeOf(Value value, List<Value> values) {
    for (int place = 0; place < values.size(); place++) {
      String source = values.get(place).source();
      if (value.source().equals(source)
          || value.source().endsWith(") " + source)
          || value.source().endsWith(") (" + source + ")")) {
        return place;
      }
    }
    return 0;
  }

  private List<String> readTexts() throws IOException {
    return wire.readRoutes().stream().map(text -> new String(text, 0, text.length)).toList();
  }

  private String readText() throws IOException {
    int[] text = wire.readInts();
    return new String(text, 0, text.length);
  }
}
