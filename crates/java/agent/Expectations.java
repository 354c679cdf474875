package statewalk.agent;

import java.lang.reflect.Array;
import java.time.LocalDate;
import java.util.Locale;
import java.util.StringJoiner;
import statewalk.agent.Types.Concrete;

/** Words a value as the JUnit assertion that expects it. */
final class Expectations {
  private static final int LONGEST_TEXT = 200;
  private static final int LONGEST_ARRAY = 20;

  private final Types types;
  private final Timestamps timestamps = new Timestamps();
  private final LocalDate today = LocalDate.now();

  Expectations(Types types) {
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
      if (source == null || index >= LONGEST_ARRAY) {
        return null;
      }
      items.add(source);
    }
    return items.toString();
  }

  private static boolean isPlain(Object value) {
    return value instanceof Enum<?> || literal(value) != null;
  }

  private String source(Object value) {
    if (isOfThePresent(value) || (value instanceof String text && text.length() > LONGEST_TEXT)) {
      return null;
    } else if (value instanceof Enum<?> constant) {
      Class<?> type = constant.getDeclaringClass();
      return ClassFinder.isPublic(type) ? types.name(type) + "." + constant.name() : null;
    }
    return literal(value);
  }

  /** A second run shows a clock and a day, but not a month or a year. */
  private boolean isOfThePresent(Object value) {
    String text = value.toString().toUpperCase(Locale.ROOT);
    String year = String.valueOf(today.getYear());
    if (timestamps.isNow(value) || text.matches("(?s)(.*\\D)?" + year + "(\\D.*|\\d{4})?")) {
      return true;
    }
    int month = today.getMonthValue();
    return Branches.mayReadClock()
        && (text.contains(year)
            || text.contains(today.getMonth().name().substring(0, 3))
            || text.matches("0?(" + month + "|" + (month - 1) + ")")
            || (value instanceof Number number && Math.abs(number.doubleValue()) > 20));
  }

  /** Null for what Java has no literal for. */
  static String literal(Object value) {
    if (value instanceof String text) {
      return quoted(text, '"');
    } else if (value instanceof Character letter) {
      return quoted(letter.toString(), '\'');
    } else if (value instanceof Integer number) {
      return number == Integer.MAX_VALUE
          ? "Integer.MAX_VALUE"
          : number == Integer.MIN_VALUE ? "Integer.MIN_VALUE" : number.toString();
    } else if (value instanceof Double number) {
      return real(number, "Double", number.toString());
    } else if (value instanceof Float number) {
      return real(number, "Float", number + "f");
    } else if (value instanceof Byte || value instanceof Short) {
      return (value instanceof Byte ? "(byte) " : "(short) ") + value;
    }
    return value instanceof Long ? value + "L" : value instanceof Boolean ? value.toString() : null;
  }

  private static String real(double number, String box, String finite) {
    String special =
        Double.isNaN(number) ? "NaN" : (number > 0 ? "POSI" : "NEGA") + "TIVE_INFINITY";
    return Double.isFinite(number) ? finite : box + "." + special;
  }

  /** In ASCII, so that it means the same in any encoding. */
  private static String quoted(String text, char quote) {
    StringBuilder quoted = new StringBuilder().append(quote);
    for (char letter : text.toCharArray()) {
      int named = "\n\r\t".indexOf(letter);
      if (letter == quote || letter == '\\') {
        quoted.append('\\').append(letter);
      } else if (named >= 0) {
        quoted.append('\\').append("nrt".charAt(named));
      } else if (letter < ' ' || letter > '~') {
        quoted.append(String.format("\\u%04x", (int) letter));
      } else {
        quoted.append(letter);
      }
    }
    return quoted.append(quote).toString();
  }
}
