package statewalk.agent.walk;

import java.lang.reflect.InvocationTargetException;
import java.util.*;
import java.util.function.Predicate;
import statewalk.agent.exec.*;
import statewalk.agent.loading.*;
import statewalk.agent.model.*;
import statewalk.agent.model.Alphabet.Call;
import statewalk.agent.oracle.*;
import statewalk.agent.wire.*;
import statewalk.agent.wire.Answer.Ending;

/**
 * Runs the sequences of the exhaustive walk, each on a new object, and reports what the last call
 * did.
 */
public final class Prober {
  /** Sending each of a million sightings of one bug would cost more than the walk. */
  private static final int REPORTS_PER_CAUSE = 3;

  /** A call with an extreme argument that takes this long twice is not worth its time. */
  private static final long SLOW_NANOS = 100_000_000;

  /** One run of a sequence. {@code thrown} is null if its last call returned. */
  private record Run(Ending ending, long before, long after, long result, Throwable thrown) {}

  private static final Run DIVERGED = new Run(Ending.DIVERGED, 0, 0, 0, null);

  /** Once an exception of one call was harmless this often, it is not judged again. */
  private static final int HARMLESS_SIGHTINGS = 8;

  private static final int MAX_HARMLESS_COUNTS = 100_000;

  public final Environment env;
  private final Runner runner;
  private final Map<String, Integer> reports = new HashMap<>();
  private final Map<String, Integer> harmlessCounts = new HashMap<>();
  private final BitSet madeCalls = new BitSet();

  /** The calls whose results make up the state, or null if its fields do. */
  private int[] observers;

  public Prober(Environment env) {
    this.env = env;
    runner = new Runner(env);
  }

  public void observeBy(int[] calls) {
    observers = calls;
  }

  /** Runs the sequence up to {@code runs} times, to see whether it always does the same. */
  public Answer answer(int[] route, int last, int runs, boolean alwaysReport) {
    if (!madeCalls.get(last)) {
      madeCalls.set(last);
      env.checkAllStaticsNext();
    }
    long started = System.nanoTime();
    Run first = run(route, last);
    if (first == DIVERGED) {
      return new Answer(Ending.DIVERGED, false, 0, 0, null);
    }
    boolean isSlow = System.nanoTime() - started > SLOW_NANOS;
    boolean changed = first.before() != first.after();
    Ending ending = first.ending();
    Fault fault = null;
    if (env.sideEffects.wasRefused(env.alphabet().call(last).signature())) {
      return new Answer(Ending.THREW, false, first.before(), 0, null);
    }
    if (isSlow && ending != Ending.EXHAUSTED && hasArgument(route, last, Value::isExtreme)) {
      started = System.nanoTime();
      run(route, last);
      ending = System.nanoTime() - started > SLOW_NANOS ? Ending.EXHAUSTED : ending;
    }
    if (first.thrown() != null) {
      fault = faultOf(route, last, first.thrown(), changed);
    }
    for (int run = 1;
        run < (isSlow ? Math.min(runs, 2) : runs) && fault == null && ending != Ending.EXHAUSTED;
        run++) {
      Run again = run(route, last);
      // If it started from another state, an earlier call is to blame.
      boolean isComparable = again != DIVERGED && again.before() == first.before();
      if (isComparable && (again.result() != first.result() || again.after() != first.after())) {
        fault = randomness(env.alphabet().call(last), again.result() != first.result());
      }
    }
    boolean isKnown =
        fault != null
            && !alwaysReport
            && ending != Ending.EXHAUSTED
            && reports.merge(fault.kind() + fault.cause(), 1, Integer::sum) > REPORTS_PER_CAUSE;
    return new Answer(ending, changed, first.after(), first.result(), isKnown ? null : fault);
  }

  /**
   * The object after the route, or null if that fails. The caller must restore the environment
   * later.
   */
  Object build(int[] route) {
    env.watchdog.running(false);
    return replay(route);
  }

  private boolean hasArgument(int[] route, int last, Predicate<Value> test) {
    for (int id : route) {
      if (env.alphabet().call(id).has(test)) {
        return true;
      }
    }
    return env.alphabet().call(last).has(test);
  }

  /** The fault that the exception shows, or null. */
  private Fault faultOf(int[] route, int last, Throwable thrown, boolean changed) {
    Call call = env.alphabet().call(last);
    if (UnusableException.isMissingClass(thrown)
        || thrown instanceof UnsupportedClassVersionError) {
      throw new UnusableException(
          UnusableException.because(call.signature(), (LinkageError) thrown).getMessage()
              + ", or leave the method out with --skip");
    }
    int[] whole = Arrays.copyOf(route, route.length + 1);
    whole[route.length] = last;
    Fault fault = unexpectedFaultIn(whole, thrown);
    if (fault != null || !changed || thrown instanceof VirtualMachineError) {
      return fault;
    }
    String message = call.signature() + " changed the state and then threw " + Fault.textOf(thrown);
    String cause = call.operation().fullName() + thrown.getClass().getName();
    return new Fault("changed_then_threw", message, cause, Fault.stackOf(thrown));
  }

  private Fault unexpectedFaultIn(int[] route, Throwable thrown) {
    int last = route[route.length - 1];
    Sequence sequence = env.alphabet().sequenceOf(route);
    if (CallerBlame.isEvident(sequence, thrown)) {
      return null;
    }
    // To read a stack takes longer than most sequences do.
    String key = last + " " + (Loader.isJdk(thrown.getClass()) ? thrown : thrown.getClass());
    if (harmlessCounts.getOrDefault(key, 0) >= HARMLESS_SIGHTINGS) {
      return null;
    }
    Call call = env.alphabet().call(last);
    Fault fault = ExceptionOracle.judge(call.operation(), call.signature(), thrown);
    boolean isCallersFault = fault != null && CallerBlame.explains(runner, sequence, thrown);
    if (fault != null && !isCallersFault) {
      fault = Preconditions.classify(runner, sequence, thrown, fault);
    }
    env.restore();
    if ((fault == null || isCallersFault) && harmlessCounts.size() < MAX_HARMLESS_COUNTS) {
      harmlessCounts.merge(key, 1, Integer::sum);
    }
    return isCallersFault ? null : fault;
  }

  /** Two runs of a sequence ended differently. */
  private static Fault randomness(Call last, boolean inResult) {
    boolean creates = last.creates() && !inResult;
    String message =
        creates
            ? " makes a different state each time, so its states cannot be recognised"
            : inResult
                ? " gave different results for the same calls"
                : " led to different states after the same calls";
    return new Fault(
        creates ? "random_start" : "random",
        last.signature() + message,
        last.operation().fullName(),
        List.of());
  }

  private Run run(int[] route, int last) {
    Run run;
    do {
      run = runOnce(route, last);
    } while (env.restore());
    return run;
  }

  private Run runOnce(int[] route, int last) {
    Call call = env.alphabet().call(last);
    boolean creates = call.creates();
    // A lambda that always gives one answer may well keep a loop going.
    env.watchdog.performing(
        () -> Map.of("may_run_long", hasArgument(route, last, Stub.class::isInstance)),
        false,
        call.operation().mayBlock);
    long before = 0;
    if (!creates && observers != null) {
      // On an object of its own, since observers may fill caches.
      before = stateOf(replay(route));
      env.undo();
    }
    Object subject = replay(route);
    if (!creates && subject == null) {
      return DIVERGED;
    }
    try {
      Object[] arguments = call.makeArguments();
      before = creates || observers != null ? before : stateOf(subject);
      return finish(call, subject, arguments, before);
    } catch (Exception | LinkageError badArgument) {
      return DIVERGED;
    }
  }

  private Run finish(Call call, Object subject, Object[] arguments, long before)
      throws ReflectiveOperationException {
    try {
      Object result = call.operation().invoke(subject, arguments);
      if (call.creates()) {
        return new Run(
            result == null ? Ending.THREW : Ending.RETURNED, 0, stateOf(result), 0, null);
      }
      long returned = env.fingerprinter.ofResult(result, subject);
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
    long result = Fingerprinter.ofText(thrown.getClass().getName());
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
        Call call = env.alphabet().call(id);
        Object result = call.operation().invoke(subject, call.makeArguments());
        subject = call.creates() ? result : subject;
      }
      return subject;
    } catch (Exception | LinkageError | OutOfMemoryError differentlyThisTime) {
      return null;
    }
  }

  public long stateOf(Object subject) {
    if (subject == null) {
      return 0;
    } else if (observers == null) {
      return Hashing.mix(env.fingerprinter.ofState(subject), env.fingerprintOfStatics());
    }
    long state = 0;
    for (int id : observers) {
      state = Hashing.mix(state, observe(env.alphabet().call(id), subject));
    }
    return state;
  }

  private long observe(Call observer, Object subject) {
    try {
      return env.fingerprinter.ofResult(
          observer.operation().invoke(subject, observer.makeArguments()), subject);
    } catch (Exception refusal) {
      return Fingerprinter.ofText(
          String.valueOf(
              refusal.getCause() == null ? refusal.getClass() : refusal.getCause().getClass()));
    }
  }
}
