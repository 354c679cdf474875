package statewalk.agent;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import statewalk.agent.Answer.Ending;

/** Runs sequences for a baseline, and says in words what the last call did. */
final class Witness {
  private static final int MOST_TEXTS = 8;

  /** A sequence that takes this long is not repeated, nor kept if it has an extreme argument. */
  private static final long SLOW_NANOS = 100_000_000;

  /** There are several texts if the runs differed. */
  record Testimony(Answer answer, List<String> texts) {}

  private final Prober prober;
  private final Watchdog watchdog;
  private final Wording wording = new Wording();

  Witness(Prober prober, Watchdog watchdog) {
    this.prober = prober;
    this.watchdog = watchdog;
  }

  Testimony testify(int[] sequence, int runs, boolean readsState) {
    long started = System.nanoTime();
    Testimony first = run(sequence, readsState);
    if (first.answer().ending() == Ending.EXHAUSTED) {
      return first;
    }
    if (System.nanoTime() - started > SLOW_NANOS && isExtreme(sequence)) {
      started = System.nanoTime();
      run(sequence, readsState);
      if (System.nanoTime() - started > SLOW_NANOS) {
        return without(Ending.EXHAUSTED, "takes too long");
      }
    }
    Set<String> texts = new LinkedHashSet<>(first.texts());
    for (int run = 1; run < runs && texts.size() < MOST_TEXTS; run++) {
      texts.addAll(run(sequence, false).texts());
      if (System.nanoTime() - started > 10 * SLOW_NANOS) {
        break;
      }
    }
    return new Testimony(first.answer(), List.copyOf(texts));
  }

  private boolean isExtreme(int[] sequence) {
    for (int id : sequence) {
      if (prober.catalog().call(id).has(Value.Nature.EXTREME)) {
        return true;
      }
    }
    return false;
  }

  private Testimony run(int[] sequence, boolean readsState) {
    Testimony testimony;
    do {
      try {
        testimony = runOnce(sequence, readsState);
      } catch (OutOfMemoryError full) {
        testimony = without(Ending.EXHAUSTED, "runs out of memory");
      } catch (Exception | LinkageError | AssertionError badArgument) {
        testimony = without(Ending.DIVERGED, "cannot be called");
      }
    } while (prober.restore());
    return testimony;
  }

  private Testimony runOnce(int[] sequence, boolean readsState) throws Exception {
    Object subject = null;
    for (int place = 0; ; place++) {
      Call call = prober.catalog().call(sequence[place]);
      boolean creates = call.operation().creates();
      boolean isLast = place == sequence.length - 1;
      if (!creates && subject == null) {
        return without(Ending.DIVERGED, "cannot be reached");
      }
      watchdog.running(call.operation().mayBlock());
      Object[] arguments = Value.makeAll(call.arguments());
      long before = isLast && readsState ? prober.stateOf(subject) : 0;
      Object result = null;
      Throwable thrown = null;
      try {
        result = Members.use(call.operation().member(), subject, arguments);
      } catch (InvocationTargetException wrapper) {
        thrown = wrapper.getCause();
      }
      if (thrown instanceof OutOfMemoryError full) {
        throw full;
      }
      subject = creates ? result : subject;
      if (isLast) {
        long after = readsState ? prober.stateOf(subject) : 0;
        Ending ending = thrown == null && subject != null ? Ending.RETURNED : Ending.THREW;
        String text = thrown == null ? returned(call, result, subject) : threw(thrown);
        return new Testimony(new Answer(ending, before != after, after, 0, null), List.of(text));
      }
    }
  }

  private String returned(Call call, Object result, Object subject) {
    if (call.operation().member() instanceof Method method
        && method.getReturnType() == void.class) {
      return "returns";
    }
    return "returns " + wording.of(result, subject);
  }

  private static String threw(Throwable thrown) {
    // The JVM reports a failed static initialiser in one way at first, and in another ever after.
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
