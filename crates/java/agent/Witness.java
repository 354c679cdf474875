package statewalk.agent;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import statewalk.agent.Answer.Ending;

/** Runs sequences for a baseline, and says in words what the last call did. */
final class Witness {
  private static final int MAX_TEXTS = 8;

  /** A sequence that takes this long is not repeated, nor kept if it has an extreme argument. */
  private static final long SLOW_NANOS = 100_000_000;

  /** There are several texts if the runs differed. */
  record Testimony(Answer answer, List<String> texts) {}

  /** One run. */
  private interface Attempt {
    Testimony make(boolean isFirst) throws Exception;
  }

  private final Prober prober;
  private final World world;
  private final Wording wording = new Wording();

  Witness(Prober prober) {
    this.prober = prober;
    world = prober.world;
  }

  Testimony testify(int[] route, int runs, boolean readsState) {
    boolean isExtreme = prober.catalog().sequenceOf(route).has(Value::isExtreme);
    return testify(isFirst -> ofRoute(route, readsState && isFirst), runs, isExtreme);
  }

  /** For a sequence that the search has found. */
  Testimony testify(String source, int runs) {
    Attempt attempt =
        isFirst -> {
          try {
            return ofSequence(world.api().parser.sequence(source));
          } catch (Parser.Unreadable outdated) {
            return without(Ending.THREW, "no longer compiles");
          }
        };
    return testify(attempt, runs, false);
  }

  private Testimony testify(Attempt attempt, int runs, boolean isExtreme) {
    long started = System.nanoTime();
    Testimony first = run(attempt, true);
    if (first.answer().ending() == Ending.EXHAUSTED) {
      return first;
    }
    if (System.nanoTime() - started > SLOW_NANOS && isExtreme) {
      started = System.nanoTime();
      run(attempt, true);
      if (System.nanoTime() - started > SLOW_NANOS) {
        return without(Ending.EXHAUSTED, "takes too long");
      }
    }
    Set<String> texts = new LinkedHashSet<>(first.texts());
    for (int run = 1; run < runs && texts.size() < MAX_TEXTS; run++) {
      texts.addAll(run(attempt, false).texts());
      if (System.nanoTime() - started > 10 * SLOW_NANOS) {
        break;
      }
    }
    return new Testimony(first.answer(), List.copyOf(texts));
  }

  private Testimony run(Attempt attempt, boolean isFirst) {
    Testimony testimony;
    do {
      try {
        testimony = attempt.make(isFirst);
      } catch (OutOfMemoryError full) {
        testimony = without(Ending.EXHAUSTED, "runs out of memory");
      } catch (Exception | LinkageError | AssertionError badArgument) {
        testimony = without(Ending.DIVERGED, "cannot be called");
      }
    } while (world.restore());
    return testimony;
  }

  private Testimony ofSequence(Sequence sequence) {
    if (sequence.has(world.api()::isSkipped)) {
      return without(Ending.DIVERGED, "is skipped");
    }
    Execution execution = new Runner(world).run(sequence);
    if (execution.thrown instanceof OutOfMemoryError full) {
      throw full;
    } else if (execution.ending == Execution.Ending.VOID) {
      return without(Ending.DIVERGED, "is refused");
    } else if (execution.hasReturned()) {
      Value.Variable receiver = sequence.last().receiver();
      Object subject = receiver == null ? null : execution.find(receiver.id());
      return without(
          Ending.RETURNED, returned(sequence.last().operation(), execution.lastResult(), subject));
    }
    boolean isItsOwn =
        execution.ending == Execution.Ending.THREW
            && execution.statements.size() == sequence.size();
    String text = threw(execution.thrown) + (isItsOwn ? "" : " before the last call");
    return without(Ending.THREW, text);
  }

  private Testimony ofRoute(int[] sequence, boolean readsState) throws Exception {
    Object subject = null;
    for (int place = 0; ; place++) {
      Call call = prober.catalog().call(sequence[place]);
      boolean creates = call.creates();
      boolean isLast = place == sequence.length - 1;
      if (!creates && subject == null) {
        return without(Ending.DIVERGED, "cannot be reached");
      }
      world.watchdog.running(call.mayBlock());
      Object[] arguments = call.makeArguments();
      long before = isLast && readsState ? prober.stateOf(subject) : 0;
      Object result = null;
      Throwable thrown = null;
      try {
        result = call.operation().invoke(subject, arguments);
      } catch (InvocationTargetException wrapper) {
        thrown = wrapper.getCause();
      }
      if (thrown instanceof OutOfMemoryError full) {
        throw full;
      } else if (world.sideEffects.wasRefused(call.signature())) {
        return without(Ending.DIVERGED, "is refused");
      }
      subject = creates ? result : subject;
      if (isLast) {
        long after = readsState ? prober.stateOf(subject) : 0;
        Ending ending = thrown == null && subject != null ? Ending.RETURNED : Ending.THREW;
        String text = thrown == null ? returned(call.operation(), result, subject) : threw(thrown);
        return new Testimony(new Answer(ending, before != after, after, 0, null), List.of(text));
      }
    }
  }

  private String returned(Operation operation, Object result, Object subject) {
    return operation.result.raw() == void.class
        ? "returns"
        : "returns " + wording.of(result, subject);
  }

  private static String threw(Throwable thrown) {
    // Which of its subclasses the JVM uses may depend on what has run before.
    Class<?> type = thrown instanceof LinkageError ? LinkageError.class : thrown.getClass();
    while (!Modifier.isPublic(type.getModifiers())) {
      type = type.getSuperclass();
    }
    return "throws " + type.getName();
  }

  private static Testimony without(Ending ending, String why) {
    return new Testimony(new Answer(ending, false, 0, 0, null), List.of(why));
  }
}
