package statewalk.agent;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/**
 * An argument: the Java that makes it, and a way to make it afresh for each call.
 *
 * @param whole the number, if it is an integer that a primitive parameter takes; otherwise null
 */
record Value(String source, Callable<Object> maker, Nature nature, Long whole) {
  /** From the least to the most likely to be at fault when a call fails. */
  enum Nature {
    PLAIN,
    NEGATIVE,
    NULL,
    /** So large that it may rightly use up the heap or the time. */
    EXTREME
  }

  static final Value NULL = new Value("null", () -> null, Nature.NULL, null);

  static Value constant(String source, Object value) {
    return made(source, () -> value);
  }

  static Value made(String source, Callable<Object> maker) {
    return new Value(source, maker, Nature.PLAIN, null);
  }

  boolean isPlain() {
    return nature == Nature.PLAIN;
  }

  Value written(String otherwise) {
    return new Value(otherwise, maker, nature, whole);
  }

  static Object[] makeAll(List<Value> values) throws Exception {
    Object[] made = new Object[values.size()];
    for (int index = 0; index < made.length; index++) {
      made[index] = values.get(index).maker().call();
    }
    return made;
  }

  static String join(List<Value> values) {
    return values.stream().map(Value::source).collect(Collectors.joining(", "));
  }
}
