package statewalk.agent.baseline;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import statewalk.agent.exec.*;
import statewalk.agent.model.*;
import statewalk.agent.model.Alphabet.Call;
import statewalk.agent.walk.Prober;
import statewalk.agent.wire.Answer;
import statewalk.agent.wire.Answer.Ending;

/** Runs sequences for a baseline, and describes in words what the last call did. */
public final class BaselineExecutor {
  private static final int MAX_TEXTS = 8;

  /** The comparison of two builds knows this text. */
  private static final String REFUSED = "is refused by the sandbox";

  /** A sequence that takes this long is not repeated, nor kept if it has an extreme argument. */
  private static final long SLOW_NANOS = 100_000_000;

  /** There are several texts if the runs differed. */
  public record Outcome(Answer answer, List<String> texts) {}

  /** One run. */
  private interface Attempt {
    Outcome make(boolean isFirst) throws Exception;
  }

  private final Prober prober;
  private final Environment env;
  private final ValueFormatter formatter;

  public BaselineExecutor(Prober prober) {
    this.prober = prober;
    env = prober.env;
    formatter = new ValueFormatter(env.comparesBuilds());
  }

  public Outcome execute(int[] route, int runs, boolean readsState) {
    boolean isExtreme = env.alphabet().sequenceOf(route).has(Value::isExtreme);
    return execute(isFirst -> ofRoute(route, readsState && isFirst), runs, isExtreme);
  }

  /** Runs a sequence of the search, which is given as source. */
  public Outcome execute(String source, int runs) {
    Attempt attempt =
        isFirst -> {
          try {
            return ofSequence(env.api().parser.sequence(source));
          } catch (Parser.Unreadable outdated) {
            return without(Ending.THREW, "no longer compiles");
          }
        };
    return execute(attempt, runs, false);
  }

  private Outcome execute(Attempt attempt, int runs, boolean isExtreme) {
    long started = System.nanoTime();
    Outcome first = run(attempt, true);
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
    return new Outcome(first.answer(), List.copyOf(texts));
  }

  private Outcome run(Attempt attempt, boolean isFirst) {
    Outcome outcome;
    do {
      try {
        outcome = attempt.make(isFirst);
      } catch (OutOfMemoryError full) {
        outcome = without(Ending.EXHAUSTED, "runs out of memory");
      } catch (Exception | LinkageError | AssertionError badArgument) {
        outcome = without(Ending.DIVERGED, "cannot be called");
      }
    } while (env.restore());
    return outcome;
  }

  private Outcome ofSequence(Sequence sequence) {
    if (sequence.has(env.api()::isSkipped)) {
      return without(Ending.DIVERGED, "is skipped");
    }
    long refusals = env.sideEffects.refusals();
    Execution execution = new Runner(env).run(sequence);
    if (execution.thrown instanceof OutOfMemoryError full) {
      throw full;
    } else if (execution.ending == Execution.Ending.VOID) {
      boolean isRefused =
          env.sideEffects.refusals() > refusals || SideEffects.caused(execution.thrown);
      return without(Ending.DIVERGED, isRefused ? REFUSED : "is given up");
    } else if (execution.hasReturned()) {
      Operation last = sequence.last().operation();
      return without(
          Ending.RETURNED, returned(last, execution.lastResult(), execution.lastReceiver()));
    }
    boolean isItsOwn =
        execution.ending == Execution.Ending.THREW
            && execution.statements.size() == sequence.size();
    String text = threw(execution.thrown) + (isItsOwn ? "" : " before the last call");
    return without(Ending.THREW, text);
  }

  private Outcome ofRoute(int[] sequence, boolean readsState) throws Exception {
    Object subject = null;
    for (int position = 0; ; position++) {
      Call call = env.alphabet().call(sequence[position]);
      boolean creates = call.creates();
      boolean isLast = position == sequence.length - 1;
      if (!creates && subject == null) {
        return without(Ending.DIVERGED, "cannot be reached");
      }
      env.watchdog.running(call.operation().mayBlock);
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
      } else if (env.sideEffects.wasRefused(call.signature())) {
        return without(Ending.DIVERGED, REFUSED);
      }
      subject = creates ? result : subject;
      if (isLast) {
        long after = readsState ? prober.stateOf(subject) : 0;
        Ending ending = thrown == null && subject != null ? Ending.RETURNED : Ending.THREW;
        String text = thrown == null ? returned(call.operation(), result, subject) : threw(thrown);
        return new Outcome(new Answer(ending, before != after, after, 0, null), List.of(text));
      }
    }
  }

  private String returned(Operation operation, Object result, Object subject) {
    String callbacks = formatter.ofCallbacks(Callbacks.latest());
    boolean isVoid = operation.result.raw() == void.class;
    return (isVoid ? "returns" : "returns " + formatter.of(result, subject)) + callbacks;
  }

  private static String threw(Throwable thrown) {
    // Which of its subclasses the JVM uses may depend on what has run before.
    Class<?> type = thrown instanceof LinkageError ? LinkageError.class : thrown.getClass();
    while (!Modifier.isPublic(type.getModifiers())) {
      type = type.getSuperclass();
    }
    return "throws " + type.getName();
  }

  private static Outcome without(Ending ending, String why) {
    return new Outcome(new Answer(ending, false, 0, 0, null), List.of(why));
  }
}
