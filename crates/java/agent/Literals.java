package statewalk.agent;

import static statewalk.agent.Value.constant;
import static statewalk.agent.Value.made;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import statewalk.agent.Value.Nature;

/** The fixed pools of primitives, strings and the JDK's common values. The plainest come first. */
final class Literals {
  private Literals() {}

  /** Empty for a type that has no pool here. */
  static List<Value> of(Class<?> boxed) {
    return switch (boxed.getName()) {
      case "java.lang.Boolean" -> List.of(constant("true", true), constant("false", false));
      case "java.lang.Character" ->
          List.of(constant("'a'", 'a'), constant("'0'", '0'), constant("' '", ' '));
      case "java.lang.Byte" ->
          wholes("(byte) ", "", "Byte", Byte.MAX_VALUE, number -> (byte) number);
      case "java.lang.Short" ->
          wholes("(short) ", "", "Short", Short.MAX_VALUE, number -> (short) number);
      case "java.lang.Integer", "java.lang.Number" ->
          wholes("", "", "Integer", Integer.MAX_VALUE, number -> (int) number);
      case "java.lang.Long" -> wholes("", "L", "Long", Long.MAX_VALUE, number -> number);
      case "java.lang.Float" -> reals("f", "Float", 1f, 0f, 0.5f, -1f, Float.MAX_VALUE, Float.NaN);
      case "java.lang.Double" ->
          reals("", "Double", 1d, 0d, 0.5d, -1d, Double.MAX_VALUE, Double.NaN);
      case "java.lang.String",
              "java.lang.CharSequence",
              "java.lang.Comparable",
              "java.io.Serializable" ->
          List.of(
              constant("\"a\"", "a"),
              constant("\"b\"", "b"),
              constant("\"\"", ""),
              constant("\"1\"", "1"));
      default -> ofLibrary(boxed.getName());
    };
  }

  private static List<Value> ofLibrary(String name) {
    return switch (name) {
      case "java.math.BigInteger" ->
          List.of(
              constant("java.math.BigInteger.ONE", BigInteger.ONE),
              constant("java.math.BigInteger.ZERO", BigInteger.ZERO),
              constant("java.math.BigInteger.valueOf(-1)", BigInteger.valueOf(-1)));
      case "java.math.BigDecimal" ->
          List.of(
              constant("java.math.BigDecimal.ONE", BigDecimal.ONE),
              constant("java.math.BigDecimal.ZERO", BigDecimal.ZERO),
              constant("new java.math.BigDecimal(\"-0.50\")", new BigDecimal("-0.50")));
      case "java.time.Duration" ->
          List.of(
              constant("java.time.Duration.ofMillis(1)", Duration.ofMillis(1)),
              constant("java.time.Duration.ZERO", Duration.ZERO));
      case "java.time.Instant" ->
          List.of(
              constant("java.time.Instant.EPOCH", Instant.EPOCH),
              constant("java.time.Instant.ofEpochSecond(1)", Instant.ofEpochSecond(1)));
      case "java.time.LocalDate" ->
          List.of(
              constant("java.time.LocalDate.of(2000, 1, 1)", LocalDate.of(2000, 1, 1)),
              constant("java.time.LocalDate.of(2000, 2, 29)", LocalDate.of(2000, 2, 29)));
      case "java.time.LocalDateTime" ->
          List.of(
              constant(
                  "java.time.LocalDateTime.of(2000, 1, 1, 0, 0)",
                  LocalDateTime.of(2000, 1, 1, 0, 0)));
      case "java.time.ZoneId" -> List.of(constant("java.time.ZoneOffset.UTC", ZoneOffset.UTC));
      case "java.time.Clock" ->
          List.of(
              constant(
                  "java.time.Clock.fixed(java.time.Instant.EPOCH, java.time.ZoneOffset.UTC)",
                  Clock.fixed(Instant.EPOCH, ZoneOffset.UTC)));
      case "java.util.Date" -> List.of(made("new java.util.Date(0)", () -> new Date(0)));
      case "java.util.UUID" ->
          List.of(
              constant("new java.util.UUID(0, 1)", new UUID(0, 1)),
              constant("new java.util.UUID(0, 2)", new UUID(0, 2)));
      case "java.util.Locale" -> List.of(constant("java.util.Locale.US", Locale.US));
      case "java.util.Currency" ->
          List.of(constant("java.util.Currency.getInstance(\"EUR\")", Currency.getInstance("EUR")));
      case "java.util.Random", "java.util.random.RandomGenerator" ->
          List.of(made("new java.util.Random(1)", () -> new Random(1)));
      case "java.util.regex.Pattern" ->
          List.of(constant("java.util.regex.Pattern.compile(\"a\")", Pattern.compile("a")));
      case "java.lang.Class" -> List.of(constant("String.class", String.class));
      case "java.lang.StringBuilder", "java.lang.Appendable" ->
          List.of(made("new StringBuilder()", StringBuilder::new));
      case "java.lang.Throwable", "java.lang.Exception", "java.lang.RuntimeException" ->
          List.of(made("new RuntimeException(\"a\")", () -> new RuntimeException("a")));
      case "java.nio.charset.Charset" ->
          List.of(constant("java.nio.charset.StandardCharsets.UTF_8", StandardCharsets.UTF_8));
      case "java.nio.ByteBuffer" ->
          List.of(made("java.nio.ByteBuffer.allocate(2)", () -> ByteBuffer.allocate(2)));
      case "java.nio.LongBuffer" ->
          List.of(made("java.nio.LongBuffer.allocate(2)", () -> LongBuffer.allocate(2)));
        // Relative, so that they lie in the agent's temporary folder.
      case "java.io.File" -> List.of(constant("new java.io.File(\"a\")", new File("a")));
      case "java.nio.file.Path" -> List.of(constant("java.nio.file.Path.of(\"a\")", Path.of("a")));
      case "java.net.URI" -> List.of(constant("java.net.URI.create(\"a\")", URI.create("a")));
      case "java.io.InputStream" ->
          List.of(
              made(
                  "new java.io.ByteArrayInputStream(new byte[2])",
                  () -> new ByteArrayInputStream(new byte[2])));
      case "java.io.OutputStream" ->
          List.of(made("new java.io.ByteArrayOutputStream()", ByteArrayOutputStream::new));
      case "java.io.Reader" ->
          List.of(made("new java.io.StringReader(\"a\")", () -> new StringReader("a")));
      case "java.io.Writer" -> List.of(made("new java.io.StringWriter()", StringWriter::new));
      default -> List.of();
    };
  }

  private static List<Value> wholes(
      String cast, String suffix, String box, long most, LongFunction<Object> convert) {
    return List.of(
        whole(cast + 1 + suffix, 1, Nature.PLAIN, convert),
        whole(cast + 0 + suffix, 0, Nature.PLAIN, convert),
        whole(cast + 2 + suffix, 2, Nature.PLAIN, convert),
        whole(cast + -1 + suffix, -1, Nature.NEGATIVE, convert),
        whole(box + ".MAX_VALUE", most, Nature.EXTREME, convert),
        whole(box + ".MIN_VALUE", -most - 1, Nature.EXTREME, convert));
  }

  private static Value whole(
      String source, long number, Nature nature, LongFunction<Object> convert) {
    Object boxed = convert.apply(number);
    return new Value(source, () -> boxed, nature, number);
  }

  private static List<Value> reals(
      String suffix,
      String box,
      Object one,
      Object zero,
      Object half,
      Object negative,
      Object most,
      Object nan) {
    return List.of(
        constant(one + suffix, one),
        constant(zero + suffix, zero),
        constant(half + suffix, half),
        new Value(negative + suffix, () -> negative, Nature.NEGATIVE, null),
        new Value(box + ".MAX_VALUE", () -> most, Nature.EXTREME, null),
        new Value(box + ".NaN", () -> nan, Nature.EXTREME, null));
  }
}
