package statewalk.agent.exec;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.util.*;
import java.util.concurrent.Callable;
import statewalk.agent.exec.Execution.Ending;
import statewalk.agent.loading.Branches;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.sandbox.Guard;

/** Runs sequences. For the search, it learns to avoid the operations that cost too much. */
public final class Runner {
  /** Follows the name of an operation that is avoided only with large numbers. */
  private static final String WITH_LARGE_NUMBERS = " with large numbers";

  /** In {@link #avoided}, this stands for the calls that contract checks make. */
  public static final String CONTRACTS = "contracts";

  private static final long SLOW_NANOS = 40_000_000;

  /**
   * An operation is given up after this many slow calls. A single one may be due to the machine, or
   * to class loading.
   */
  private static final int STRIKES = 3;

  /** A sequence usually takes a thousandth of this. */
  private static final long COSTLY_NANOS = 2_000_000;

  /** Once large numbers have cost an operation this long, it gets only few of them. */
  private static final long NANOS_FOR_LARGE_NUMBERS = 40_000_000;

  private static final int ONE_IN_MANY = 32;
  private static final int RUNS_FOR_CHANCE = 64;
  private static final int MAX_THREADS = 100;
  private static final int SEQUENCES_PER_COUNT_OF_THREADS = 16;

  public final Environment env;

  /** Full names or signatures of operations. */
  public final Set<String> avoided = new HashSet<>();

  private final Map<String, Integer> strikes = new HashMap<>();
  private final Map<Member, Long> costs = new HashMap<>();
  private final boolean isSearching;
  private int allowance = Branches.USUAL_ALLOWANCE;
  private long sequences;
  private boolean isCrowded;

  public Runner(Environment env) {
    this.env = env;
    isSearching = env.instrumenter != null;
    avoided.addAll(env.subject.avoided());
  }

  /** The objects stay as they are until the next run. */
  public Execution run(Sequence sequence) {
    Execution execution = begin();
    for (int index = 0; index < sequence.size() && execution.hasReturned(); index++) {
      perform(execution, sequence.get(index));
    }
    return execution;
  }

  /** Repeats the run, since a fault that depends on chance may take several to come back. */
  public Execution runUntilItThrows(Sequence sequence) {
    Execution execution = run(sequence);
    for (int runs = 1; runs < RUNS_FOR_CHANCE && execution.hasReturned(); runs++) {
      execution = run(sequence);
    }
    return execution;
  }

  public Execution runAllowing(int branches, Sequence sequence) {
    allowance = branches;
    try {
      return run(sequence);
    } finally {
      allowance = Branches.USUAL_ALLOWANCE;
    }
  }

  public Execution begin() {
    if (isSearching) {
      env.restore();
    } else {
      env.undo();
    }
    if (isSearching && ++sequences % SEQUENCES_PER_COUNT_OF_THREADS == 0) {
      isCrowded = Thread.activeCount() > MAX_THREADS;
    }
    return new Execution();
  }

  public void perform(Execution execution, Statement statement) {
    perform(execution, statement, null);
  }

  /** Runs one more statement. The listener, which may be null, gets the branches that count. */
  public void perform(Execution execution, Statement statement, Branches.Listener listener) {
    execution.statements.add(statement);
    execution.results.add(null);
    if (!avoided.isEmpty() && statement.value().has(part -> isAvoided(part, execution))) {
      execution.ending = Ending.VOID;
      return;
    }
    Operation operation = statement.operation();
    int threads = isCrowded ? Thread.activeCount() : 0;
    long started = System.nanoTime();
    boolean mayBlock = operation != null && operation.mayBlock;
    env.watchdog.performing(() -> describe(execution), isSearching, mayBlock);
    Branches.beginCall(allowance);
    evaluate(execution, statement.value());
    execution.ending = Branches.endCall() ? execution.ending : Ending.OVERRAN;
    boolean hasWaited = env.watchdog.takeInterrupted();
    if (env.sideEffects.wasRefused(operation == null ? "a stub" : operation.signature)
        || (hasWaited && isSearching)) {
      execution.ending = Ending.VOID;
    }
    boolean isSlow = System.nanoTime() - started > SLOW_NANOS;
    if (hasWaited || (isCrowded && Thread.activeCount() > threads)) {
      strike(execution, false, "it waits, or starts threads");
    } else if (isSlow || execution.thrown instanceof OutOfMemoryError) {
      strike(execution, Misuse.hasLargeNumber(execution.sequence()), "it takes too long");
    }
    Branches.report(execution.counts() ? listener : null);
  }

  /**
   * Charges a slow run to its operations. The machine may have caused it, so the sequence is timed
   * again.
   */
  public void noteTime(Sequence sequence, long nanos) {
    if (nanos > COSTLY_NANOS && Misuse.hasLargeNumber(sequence)) {
      Execution execution = begin();
      for (int index = 0;
          index < sequence.size() && execution.hasReturned() && nanos < SLOW_NANOS;
          index++) {
        long started = System.nanoTime();
        perform(execution, sequence.get(index));
        long cost = System.nanoTime() - started;
        if (cost > COSTLY_NANOS / 2 && execution.last().operation() != null) {
          costs.merge(execution.last().operation().member, 2 * cost, Long::sum);
        }
      }
    }
  }

  /** Whether it is one of the sequences that are mostly passed over, for what they have cost. */
  public boolean isTooCostly(Sequence sequence) {
    return !costs.isEmpty()
        && sequences % ONE_IN_MANY != 0
        && sequence.has(
            value ->
                value instanceof Invocation call
                    && costs.getOrDefault(call.operation().member, 0L) > NANOS_FOR_LARGE_NUMBERS)
        && Misuse.hasLargeNumber(sequence);
  }

  /**
   * Runs the user's code outside any statement, as a contract check does. Returns {@code otherwise}
   * if it fails.
   */
  public <T> T guarded(Callable<T> work, T otherwise) {
    env.watchdog.performing(() -> Map.of("avoid", CONTRACTS), true, false);
    Branches.beginCall(allowance);
    try {
      T result = work.call();
      return Branches.endCall() && Guard.takeRefusal() == null ? result : otherwise;
    } catch (Exception | Error failure) {
      return otherwise;
    } finally {
      Branches.endCall();
      Branches.report(null);
      env.watchdog.takeInterrupted();
    }
  }

  private static void evaluate(Execution execution, Value value) {
    int index = execution.results.size() - 1;
    execution.ending = Ending.UNPREPARED;
    try {
      if (value instanceof Invocation call) {
        Object receiver = call.receiver() == null ? null : call.receiver().evaluate(execution);
        Object[] arguments = Value.evaluateAll(call.arguments(), execution);
        execution.ending = Ending.THREW;
        execution.results.set(index, call.operation().invoke(receiver, arguments));
      } else {
        execution.results.set(index, value.evaluate(execution));
      }
      execution.ending = Ending.RETURNED;
    } catch (InvocationTargetException wrapper) {
      execution.thrown = wrapper.getCause();
    } catch (Exception | Error mismatch) {
      execution.ending = Ending.UNPREPARED;
      execution.thrown = mismatch;
    }
  }

  private boolean isAvoided(Value value, Execution execution) {
    if (!(value instanceof Invocation call)) {
      return false;
    }
    String name = call.operation().fullName();
    return avoided.contains(call.operation().signature)
        || avoided.contains(name)
        || (avoided.contains(name + WITH_LARGE_NUMBERS)
            && Misuse.hasLargeNumber(execution.sequence()));
  }

  private void strike(Execution execution, boolean isForLargeNumbers, String why) {
    Operation operation = execution.last().operation();
    if (!isSearching || operation == null) {
      return;
    }
    String key = operation.fullName() + (isForLargeNumbers ? WITH_LARGE_NUMBERS : "");
    if (strikes.merge(key, 1, Integer::sum) >= STRIKES) {
      avoided.add(key);
      if (!isForLargeNumbers) {
        env.sideEffects.skip(operation.signature, "the search gave it up, since " + why);
      }
    }
  }

  /** What statewalk needs to know if this statement ends the JVM. */
  private Map<String, ?> describe(Execution execution) {
    Sequence sequence = execution.sequence();
    Operation operation = sequence.last().operation();
    String name = operation == null ? "" : operation.fullName();
    boolean isLarge = Misuse.hasLargeNumber(sequence);
    return Map.of(
        "steps", env.api().stepsOf(sequence),
        "avoid", isLarge ? name + WITH_LARGE_NUMBERS : name,
        "may_run_long", Misuse.mayRunLong(sequence));
  }
}
