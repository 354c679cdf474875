package statewalk.agent;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import statewalk.agent.Answer.Ending;

/** Runs sequences, each on a new object, and says what the last call did. */
final class Prober {
  /** Sending each of a million sightings of one bug would cost more than the walk. */
  private static final int REPORTS_PER_CAUSE = 3;

  /** A call with an extreme argument that takes this long twice is not worth its time. */
  private static final long SLOW_NANOS = 100_000_000;

  /** One run of a sequence. {@code thrown} is null if its last call returned. */
  private record Run(Ending ending, long before, long after, long result, Throwable thrown) {}

  private static final Run DIVERGED = new Run(Ending.DIVERGED, 0, 0, 0, null);

  private final Watchdog watchdog;
  private final Fingerprinter fingerprinter;
  private final World world;
  private final Map<String, Integer> reports = new HashMap<>();

  /** The calls whose results make up the state, or null if its fields do. */
  private int[] observers;

  Prober(Options options, Watchdog watchdog) {
    this.watchdog = watchdog;
    fingerprinter = new Fingerprinter(options.stateDepth());
    world = new World(options, watchdog, fingerprinter);
  }

  Catalog catalog() {
    return world.catalog();
  }

  void observeBy(int[] calls) {
    observers = calls;
  }

  /** Runs the sequence up to {@code runs} times, to see whether it always does the same. */
  Answer answer(int[] route, int last, int runs, boolean alwaysReport) {
    long started = System.nanoTime();
    Run first = run(route, last);
    if (first == DIVERGED) {
      return new Answer(Ending.DIVERGED, false, 0, 0, null);
    }
    boolean isSlow = System.nanoTime() - started > SLOW_NANOS;
    boolean changed = first.before() != first.after();
    Ending ending = first.ending();
    Fault fault = null;
    if (isSlow && ending != Ending.EXHAUSTED && diagnosis(route, last).hasExtremeArgument()) {
      started = System.nanoTime();
      run(route, last);
      ending = System.nanoTime() - started > SLOW_NANOS ? Ending.EXHAUSTED : ending;
    }
    if (first.thrown() != null) {
      fault = diagnosis(route, last).ofThrown(first.thrown(), changed);
    }
    for (int run = 1;
        run < (isSlow ? Math.min(runs, 2) : runs) && fault == null && ending != Ending.EXHAUSTED;
        run++) {
      Run again = run(route, last);
      // If it started from another state, an earlier call is to blame.
      boolean isComparable = again != DIVERGED && again.before() == first.before();
      if (isComparable && (again.result() != first.result() || again.after() != first.after())) {
        fault = diagnosis(route, last).ofDifference(again.result() != first.result());
      }
    }
    boolean isOldNews =
        fault != null
            && !alwaysReport
            && ending != Ending.EXHAUSTED
            && reports.merge(fault.kind() + fault.cause(), 1, Integer::sum) > REPORTS_PER_CAUSE;
    return new Answer(ending, changed, first.after(), first.result(), isOldNews ? null : fault);
  }

  /** The object after the route, or null if that fails. The caller must {@link #restore} later. */
  Object build(int[] route) {
    watchdog.running(false);
    return replay(route);
  }

  /** Returns whether the sequence must run again. */
  boolean restore() {
    return world.restore();
  }

  private Diagnosis diagnosis(int[] route, int last) {
    List<Call> earlier = new ArrayList<>();
    for (int id : route) {
      earlier.add(catalog().call(id));
    }
    return new Diagnosis(
        catalog(), earlier, catalog().call(last), other -> run(route, other).thrown());
  }

  private Run run(int[] route, int last) {
    Run run;
    do {
      run = runOnce(route, catalog().call(last));
    } while (world.restore());
    return run;
  }

  private Run runOnce(int[] route, Call call) {
    boolean creates = call.operation().creates();
    watchdog.running(call.operation().mayBlock());
    long before = 0;
    if (!creates && observers != null) {
      // On an object of its own, since observers may fill caches.
      before = stateOf(replay(route));
      world.undoStatics();
    }
    Object subject = replay(route);
    if (!creates && subject == null) {
      return DIVERGED;
    }
    try {
      Object[] arguments = Value.makeAll(call.arguments());
      before = creates || observers != null ? before : stateOf(subject);
      return finish(call, subject, arguments, before);
    } catch (Exception | LinkageError badArgument) {
      return DIVERGED;
    }
  }

  private Run finish(Call call, Object subject, Object[] arguments, long before)
      throws ReflectiveOperationException {
    try {
      Object result = Members.use(call.operation().member(), subject, arguments);
      if (call.operation().creates()) {
        return new Run(
            result == null ? Ending.THREW : Ending.RETURNED, 0, stateOf(result), 0, null);
      }
      long returned = fingerprinter.ofResult(result, subject);
      return new Run(Ending.RETURNED, before, stateOf(subject), returned, null);
    } catch (InvocationTargetException wrapper) {
      return failed(wrapper.getCause(), subject, before);
    } catch (OutOfMemoryError whileFingerprinting) {
      return failed(whileFingerprinting, subject, before);
    }
  }

  private Run failed(Throwable thrown, Object subject, long before) {
    if (thrown instanceof OutOfMemoryError) {
      return new Run(Ending.EXHAUSTED, before, before, 0, thrown);
    }
    // The JVM reports a failed static initialiser in one way at first, and in another ever after.
    Class<?> type = thrown instanceof LinkageError ? LinkageError.class : thrown.getClass();
    long result = Fingerprinter.ofText(type.getName());
    // How far a runaway recursion got says nothing of the class.
    return new Run(
        Ending.THREW,
        before,
        thrown instanceof StackOverflowError ? before : stateOf(subject),
        result,
        thrown);
  }

  private Object replay(int[] route) {
    Object subject = null;
    try {
      for (int id : route) {
        Call call = catalog().call(id);
        Object result =
            Members.use(call.operation().member(), subject, Value.makeAll(call.arguments()));
        subject = call.operation().creates() ? result : subject;
      }
      return subject;
    } catch (Exception | LinkageError | OutOfMemoryError differentlyThisTime) {
      return null;
    }
  }

  long stateOf(Object subject) {
    if (subject == null) {
      return 0;
    } else if (observers == null) {
      return Fingerprinter.mix(fingerprinter.ofState(subject), world.fingerprintOfStatics());
    }
    long state = 0;
    for (int id : observers) {
      state = Fingerprinter.mix(state, observe(catalog().call(id), subject));
    }
    return state;
  }

  private long observe(Call observer, Object subject) {
    try {
      return fingerprinter.ofResult(
          Members.use(observer.operation().member(), subject, Value.makeAll(observer.arguments())),
          subject);
    } catch (Exception refusal) {
      return Fingerprinter.ofText(
          String.valueOf(
              refusal.getCause() == null ? refusal.getClass() : refusal.getCause().getClass()));
    }
  }
}
