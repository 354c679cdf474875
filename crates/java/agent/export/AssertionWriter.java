package statewalk.agent.export;

import java.lang.reflect.Array;
import java.time.Year;
import java.util.StringJoiner;
import statewalk.agent.exec.*;
import statewalk.agent.loading.ClassFinder;
import statewalk.agent.model.*;
import statewalk.agent.model.Types.Concrete;

/** Writes the JUnit assertion that expects a value. */
final class AssertionWriter {
  private static final int MAX_TEXT = 200;
  private static final int MAX_ARRAY = 20;

  private final Types types;
  private final Timestamps timestamps = new Timestamps();
  private final String thisYear = "(?s)(.*\\D)?" + Year.now() + "(\\D.*|\\d{4})?";

  AssertionWriter(Types types) {
    this.types = types;
  }

  /** Null if nothing lasting can be said of the value, beyond that there is one. */
  String of(String expression, Concrete type, Object value) {
    if (value == null) {
      return "assertNull(" + expression + ");";
    } else if (value instanceof Boolean truth && type.boxed() == Boolean.class) {
      return (truth ? "assertTrue(" : "assertFalse(") + expression + ");";
    } else if (value.getClass().isArray()) {
      String items = type.raw().isArray() ? items(value) : null;
      String array = "new " + types.name(type.raw()) + " {" + items + "}";
      return items == null ? null : "assertArrayEquals(" + array + ", " + expression + ");";
    } else if (isPlain(value)) {
      return source(value) == null
          ? null
          : "assertEquals(" + source(value) + ", " + expression + ");";
    }
    return null;
  }

  /** Null for an object that does not print itself, or prints what does not last. */
  String ofText(String expression, Object value) {
    try {
      boolean prints = !isPlain(value) && Shape.printsItself(value.getClass());
      String text = prints && !timestamps.isNow(value) ? value.toString() : null;
      return text == null ? null : of(expression + ".toString()", Concrete.of(String.class), text);
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError unprintable) {
      return null;
    }
  }

  private String items(Object array) {
    StringJoiner items = new StringJoiner(", ");
    for (int index = 0; index < Array.getLength(array); index++) {
      Object item = Array.get(array, index);
      String source = item == null ? "null" : isPlain(item) ? source(item) : null;
      if (source == null || index >= MAX_ARRAY) {
        return null;
      }
      items.add(source);
    }
    return items.toString();
  }

  private static boolean isPlain(Object value) {
    return value instanceof Enum<?> || Literals.source(value) != null;
  }

  private String source(Object value) {
    if (isOfThePresent(value) || (value instanceof String text && text.length() > MAX_TEXT)) {
      return null;
    } else if (value instanceof Enum<?> constant) {
      Class<?> type = constant.getDeclaringClass();
      return ClassFinder.isPublic(type) ? types.name(type) + "." + constant.name() : null;
    }
    return Literals.source(value);
  }

  /**
   * Validation shifts the clock of the user's classes but not the JDK's, so it would miss these.
   */
  private boolean isOfThePresent(Object value) {
    return timestamps.isNow(value) || value.toString().matches(thisYear);
  }
}
