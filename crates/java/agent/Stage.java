package statewalk.agent;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import statewalk.agent.Repertoire.Action;
import statewalk.agent.Value.Nature;

/** Plays lists of moves on the class, and refuses those that have no place in a regression test. */
final class Stage {
  private static final long SLOW_NANOS = 50_000_000;

  /** A move that was made. An argument that is an earlier move's object has a null value. */
  record Played(Move move, Action action, List<Value> values, Object result, Throwable thrown) {}

  private final Options options;
  private final Watchdog watchdog;
  private final Fingerprinter fingerprinter;
  private final World world;
  private final Set<String> faultySites;
  private final Set<String> avoided;
  private Repertoire repertoire;

  /** An exception that passes through one of the {@code faultySites} is a finding. */
  Stage(Options options, Watchdog watchdog, Set<String> faultySites) {
    this.options = options;
    this.watchdog = watchdog;
    this.faultySites = faultySites;
    avoided = new HashSet<>(options.avoided());
    fingerprinter = new Fingerprinter(options.stateDepth());
    world = new World(options, watchdog, fingerprinter);
    learn();
  }

  Repertoire repertoire() {
    return repertoire;
  }

  Catalog catalog() {
    return world.catalog();
  }

  long stateOf(Object object) {
    return fingerprinter.ofState(object);
  }

  /** Runs the scene, and again if undoing it takes loading the classes anew. */
  void perform(Consumer<List<Played>> scene) {
    scene.accept(new ArrayList<>());
    while (world.restore()) {
      learn();
      scene.accept(new ArrayList<>());
    }
  }

  static Played find(List<Played> earlier, int id) {
    for (Played played : earlier) {
      if (played.move().id() == id) {
        return played.result() == null ? null : played;
      }
    }
    return null;
  }

  /** Whether the objects that the move needs were made. */
  static boolean isPossible(Move move, List<Played> earlier) {
    for (int argument : move.arguments()) {
      if (argument < 0 && find(earlier, -argument) == null) {
        return false;
      }
    }
    return move.action().creates() || find(earlier, move.receiver()) != null;
  }

  /** Null if the move is unfit, after which the objects are not to be trusted. */
  Played play(Move move, List<Played> earlier, Branches.Listener listener) {
    Played receiver = find(earlier, move.receiver());
    // The move's own action may be of classes that have been loaded again since.
    List<Action> actions =
        receiver == null ? repertoire.creators() : repertoire.methodsOf(receiver.action().gives());
    try {
      Action action = actions.get(move.action().index());
      List<Value> values = new ArrayList<>();
      Object[] arguments = new Object[move.arguments().length];
      String key = action.signature();
      watchdog.calling(key, false);
      for (int place = 0; place < arguments.length; place++) {
        int choice = move.arguments()[place];
        Value value = choice < 0 ? null : action.slots().get(place).values().get(choice);
        values.add(value);
        arguments[place] = value == null ? find(earlier, -choice).result() : value.maker().call();
      }
      if (has(values, Nature.EXTREME)) {
        key += " with " + Arrays.toString(move.arguments());
      }
      if (avoided.contains(key) || avoided.contains(action.signature())) {
        return null;
      }
      Object result = null;
      Throwable thrown = null;
      boolean isBrief;
      long started = System.nanoTime();
      watchdog.calling(key, action.mayBlock());
      Branches.beginCall();
      try {
        result =
            Members.use(action.member(), receiver == null ? null : receiver.result(), arguments);
      } catch (InvocationTargetException wrapper) {
        thrown = wrapper.getCause();
      } finally {
        isBrief = Branches.endCall(listener);
      }
      boolean isCostly =
          !isBrief
              || thrown instanceof VirtualMachineError
              || System.nanoTime() - started > SLOW_NANOS;
      if (thrown instanceof InterruptedException || (isCostly && has(values, Nature.EXTREME))) {
        avoided.add(key);
        return null;
      }
      boolean isFit = isBrief && (thrown == null || isDeliberate(thrown, values));
      return isFit ? new Played(move, action, values, result, thrown) : null;
    } catch (Exception | LinkageError | OutOfMemoryError badArgument) {
      return null;
    }
  }

  /** A test must not insist on a bug. */
  private boolean isDeliberate(Throwable thrown, List<Value> values) {
    if (thrown instanceof NullPointerException && !has(values, Nature.NULL)) {
      return false;
    }
    boolean hasNumber = values.stream().anyMatch(value -> value != null && value.whole() != null);
    if (thrown instanceof Error
        || (thrown instanceof ArrayIndexOutOfBoundsException && !hasNumber)) {
      return false;
    }
    return faultySites.isEmpty()
        || List.of(thrown.getStackTrace()).stream()
            .noneMatch(frame -> faultySites.contains(Fault.place(frame)));
  }

  private static boolean has(List<Value> values, Nature nature) {
    for (Value value : values) {
      if (value != null && value.nature() == nature) {
        return true;
      }
    }
    return false;
  }

  private void learn() {
    repertoire = new Repertoire(world.catalog(), options, this::tryToMake);
  }

  private OptionalLong tryToMake(Value value) {
    watchdog.making(value.source());
    try {
      Object made = avoided.contains(value.source()) ? null : value.maker().call();
      return made == null ? OptionalLong.empty() : OptionalLong.of(stateOf(made));
    } catch (Exception | Error refused) {
      return OptionalLong.empty();
    }
  }
}
