package statewalk.agent.model;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Literal;

/** Primitives and strings: their fixed pools, the plainest first, and how Java writes them. */
public final class Literals {
  private Literals() {}

  /** Empty for a type that has no pool here. */
  public static List<Value> of(Class<?> boxed) {
    Stream<?> values =
        switch (boxed.getName()) {
          case "java.lang.Boolean" -> Stream.of(true, false);
          case "java.lang.Character" -> Stream.of('a', '0', ' ');
          case "java.lang.Byte" -> wholes(boxed, Byte.MAX_VALUE);
          case "java.lang.Short" -> wholes(boxed, Short.MAX_VALUE);
          case "java.lang.Integer", "java.lang.Number" -> wholes(Integer.class, Integer.MAX_VALUE);
          case "java.lang.Long" -> wholes(boxed, Long.MAX_VALUE);
          case "java.lang.Float" -> Stream.of(1f, 0f, 0.5f, -1f, Float.MAX_VALUE, Float.NaN);
          case "java.lang.Double" -> Stream.of(1d, 0d, 0.5d, -1d, Double.MAX_VALUE, Double.NaN);
          case "java.lang.String",
                  "java.lang.CharSequence",
                  "java.lang.Comparable",
                  "java.io.Serializable" ->
              Stream.of("a", "b", "", "1");
          default -> Stream.empty();
        };
    return values.<Value>map(Literal::new).toList();
  }

  static boolean isFile(Concrete type) {
    return type.raw() == File.class || type.raw() == Path.class;
  }

  /** As a cast would. */
  public static Object convert(Number number, Class<?> box) {
    return switch (box.getSimpleName()) {
      case "Character" -> (char) number.intValue();
      case "Byte" -> number.byteValue();
      case "Short" -> number.shortValue();
      case "Long" -> number.longValue();
      case "Float" -> number.floatValue();
      case "Double" -> number.doubleValue();
      default -> number.intValue();
    };
  }

  /** Null for what Java has no literal for. */
  public static String source(Object value) {
    if (value instanceof String text) {
      return quoted(text, '"');
    } else if (value instanceof Character letter) {
      return quoted(letter.toString(), '\'');
    } else if (!(value instanceof Number number && Literal.canHold(value))) {
      return value instanceof Boolean ? value.toString() : null;
    } else if (nameOf(number) != null) {
      return value.getClass().getSimpleName() + "." + nameOf(number);
    } else if (value instanceof Byte || value instanceof Short) {
      return (value instanceof Byte ? "(byte) " : "(short) ") + value;
    }
    return value + (value instanceof Long ? "L" : value instanceof Float ? "f" : "");
  }

  /** Null unless its class has a constant for it. */
  private static String nameOf(Number number) {
    double real = number.doubleValue();
    if (!Double.isFinite(real)) {
      return Double.isNaN(real) ? "NaN" : (real > 0 ? "POSI" : "NEGA") + "TIVE_INFINITY";
    }
    List<Value> pool = Math.abs(real) < Byte.MAX_VALUE ? List.of() : of(number.getClass());
    boolean isLimit = pool.stream().anyMatch(value -> value.constant().equals(number));
    return !isLimit ? null : real > 0 ? "MAX_VALUE" : "MIN_VALUE";
  }

  private static Stream<Object> wholes(Class<?> box, long max) {
    return Stream.of(1L, 0L, 2L, -1L, max, -max - 1).map(number -> convert(number, box));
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
