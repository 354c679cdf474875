package statewalk.agent.search;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import statewalk.agent.loading.Instrumenter;
import statewalk.agent.loading.Instrumenter.Constants;
import statewalk.agent.model.*;

/** Makes and mutates numbers, letters and strings, with the constants of the bytecode. */
final class PrimitiveGenerator {
  static final int MAX_TEXT = 300;

  /** Longer than the usual first size of a buffer. */
  static final int LONG_TEXT = 65;

  private static final List<Number> BOUNDARIES =
      List.of(
          127,
          128,
          255,
          256,
          32_767,
          65_536,
          Integer.MAX_VALUE,
          Integer.MIN_VALUE,
          1L << 32,
          Long.MAX_VALUE,
          Long.MIN_VALUE,
          100,
          1000);
  private static final List<Number> REALS =
      List.of(
          0.5,
          0.1,
          0.75,
          -0.0,
          1e-9,
          1e10,
          2.5,
          Double.NaN,
          Double.POSITIVE_INFINITY,
          Double.NEGATIVE_INFINITY,
          Double.MAX_VALUE,
          Double.MIN_VALUE);
  private static final String LETTERS =
      "abzAZ019 \t\n\r.,;:-+_/\\\"'@#$%&*=?!<>()[]{}\0\u00e9\u00df\u0130\u4e2d\ud83d\ude00";

  /** What ordinary code validates or parses. */
  private static final List<String> FORMATS =
      List.of(
          "a b",
          "Ab Cd",
          "a,b,c",
          "a=b",
          "ABC",
          "A-1",
          "a.b",
          "a/b",
          "-1",
          "1.5",
          "1e3",
          "0x1F",
          "12345",
          "true",
          "a@example.com",
          "2020-02-29",
          "12:30",
          "EUR",
          "en_US",
          "UTF-8",
          "https://example.invalid/a?b=1",
          "{\"a\":[1]}",
          "<a b=\"c\">d</a>",
          "\ud83d\ude00");

  private final Random random;
  private final Constants own;
  private final Constants others;

  PrimitiveGenerator(Random random, Instrumenter instrumenter) {
    this.random = random;
    own = instrumenter.own;
    others = instrumenter.others;
  }

  /** Adds a returned string to the dictionary, since a class can often parse what it prints. */
  void learn(Object result) {
    if (result instanceof String text && text.length() <= MAX_TEXT) {
      others.add(text);
    }
  }

  /** A random value. Null unless the class is String or the box of a primitive. */
  Object any(Class<?> box) {
    if (box == String.class) {
      return text();
    } else if (box == Boolean.class) {
      return random.nextBoolean();
    } else if (box == Character.class) {
      return letter();
    }
    boolean isNumber =
        Number.class.isAssignableFrom(box) && Types.Concrete.of(box).unboxed() != box;
    return isNumber
        ? Literals.convert(number(box == Double.class || box == Float.class), box)
        : null;
  }

  Object mutate(Object literal) {
    if (literal instanceof String text) {
      String changed = mutateText(text);
      return changed.substring(0, Math.min(changed.length(), MAX_TEXT));
    } else if (!(literal instanceof Number) || random.nextInt(3) == 0) {
      return any(literal.getClass());
    }
    Number number = (Number) literal;
    boolean isReal = literal instanceof Double || literal instanceof Float;
    int step = 1 + random.nextInt(random.nextBoolean() ? 1 : 16);
    double real = number.doubleValue();
    long whole = number.longValue();
    Number changed =
        switch (random.nextInt(7)) {
          case 0, 1 -> isReal ? (Number) (real + step * 0.25) : (Number) (whole + step);
          case 2, 3 -> isReal ? (Number) (real - step * 0.25) : (Number) (whole - step);
          case 4 -> isReal ? (Number) (-real) : (Number) (-whole);
          case 5 -> isReal ? (Number) (real / (step + 1)) : (Number) (whole / (step + 1));
          default ->
              isReal ? (Number) (real * 10) : (Number) (whole ^ 1L << random.nextInt(step * 4));
        };
    return Literals.convert(changed, literal.getClass());
  }

  /** Its start, its end, or all of it. */
  String partOf(String text) {
    int cut = random.nextInt(text.length() + 1);
    return random.nextBoolean() ? text.substring(0, cut) : text.substring(cut);
  }

  private Number number(boolean isReal) {
    int choice = random.nextInt(20);
    Constants constants = random.nextInt(4) > 0 ? own : others;
    if (choice < 4 && !constants.numbers.isEmpty()) {
      Number constant = pick(constants.numbers);
      boolean isWhole = constant instanceof Integer || constant instanceof Long;
      return isWhole && choice < 2
          ? (Number) (constant.longValue() + (choice == 0 ? 1 : -1))
          : constant;
    } else if (choice < 8 && isReal) {
      return pick(REALS);
    }
    return choice == 8
        ? pick(BOUNDARIES)
        : choice == 9 ? -1 - random.nextInt(3) : random.nextInt(choice < 17 ? 4 : 14);
  }

  private char letter() {
    Number constant = own.numbers.isEmpty() ? 0 : pick(own.numbers);
    boolean isLetter =
        constant instanceof Integer code && code >= '\t' && code <= Character.MAX_VALUE;
    int choice = random.nextInt(5);
    return choice < 2 && isLetter
        ? (char) constant.intValue()
        : choice == 2
            ? (char) (' ' + random.nextInt(95))
            : LETTERS.charAt(random.nextInt(LETTERS.length()));
  }

  private String text() {
    return switch (random.nextInt(8)) {
      case 0, 1 -> String.valueOf((char) ('a' + random.nextInt(random.nextBoolean() ? 2 : 12)));
      case 2 -> random.nextBoolean() ? "" : "1";
      case 3 -> random.nextInt(8) == 0 ? "a".repeat(LONG_TEXT) : pick(FORMATS);
      case 4, 5 -> token();
      default -> token() + token() + (random.nextBoolean() ? token() : "");
    };
  }

  /**
   * Most of a class's strings are messages, which are of little use, so short ones are preferred.
   */
  private String token() {
    List<String> constants = random.nextInt(3) > 0 ? own.strings : others.strings;
    int choice = random.nextInt(8);
    if (choice < 4 && !constants.isEmpty()) {
      String one = pick(constants);
      String other = pick(constants);
      String shorter = one.length() <= other.length() ? one : other;
      return shorter.substring(0, Math.min(shorter.length(), MAX_TEXT / 4));
    }
    return choice == 4
        ? String.valueOf(number(false))
        : choice == 5 ? "a" : String.valueOf(letter());
  }

  private String mutateText(String text) {
    int from = random.nextInt(text.length() + 1);
    int to = Math.min(text.length(), from + 1 + random.nextInt(random.nextBoolean() ? 1 : 6));
    String head = text.substring(0, from);
    String middle = text.substring(from, to);
    String tail = text.substring(to);
    return switch (random.nextInt(13)) {
      case 0 -> text();
      case 1, 2 -> text + token();
      case 3 -> token() + text;
      case 4, 5 -> head + token() + middle + tail;
      case 6 -> head + letter() + text.substring(Math.min(text.length(), from + 1));
      case 7 -> head + token() + tail;
      case 8 -> head + tail;
      case 9 -> head;
      case 10 -> head + middle.repeat(2 + random.nextInt(random.nextBoolean() ? 2 : 20)) + tail;
      case 11 -> text + text;
      default ->
          random.nextBoolean()
              ? head + middle.toUpperCase(Locale.ROOT) + tail
              : text.toLowerCase(Locale.ROOT);
    };
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
