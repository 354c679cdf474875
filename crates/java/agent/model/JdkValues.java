package statewalk.agent.model;

import java.util.List;

/**
 * The JDK's everyday types, as Java. The search mutates the literals in these, so one valid example
 * of a type leads to many.
 */
public final class JdkValues {
  private JdkValues() {}

  /** What the exhaustive walk uses. Baselines know calls by this text, so it must not change. */
  public static List<String> pooled(String type) {
    String sources =
        switch (type) {
          case "java.math.BigInteger" -> "$.ONE | $.ZERO | $.valueOf(-1)";
          case "java.math.BigDecimal" -> "$.ONE | $.ZERO | new $(\"-0.50\")";
          case "java.time.Duration" -> "$.ofMillis(1) | $.ZERO";
          case "java.time.Instant" -> "$.EPOCH | $.ofEpochSecond(1)";
          case "java.time.LocalDate" -> "$.of(2000, 1, 1) | $.of(2000, 2, 29)";
          case "java.time.LocalDateTime" -> "$.of(2000, 1, 1, 0, 0)";
          case "java.time.ZoneId" -> "java.time.ZoneOffset.UTC";
          case "java.time.Clock" -> "$.fixed(java.time.Instant.EPOCH, java.time.ZoneOffset.UTC)";
          case "java.util.Date" -> "new $(0)";
          case "java.util.UUID" -> "new $(0, 1) | new $(0, 2)";
          case "java.util.Locale" -> "$.US";
          case "java.util.Currency" -> "$.getInstance(\"EUR\")";
          case "java.util.Random", "java.util.random.RandomGenerator" -> "new java.util.Random(1)";
          case "java.util.regex.Pattern" -> "$.compile(\"a\")";
          case "java.lang.StringBuilder", "java.lang.Appendable" -> "new StringBuilder()";
          case "java.lang.Throwable", "java.lang.Exception", "java.lang.RuntimeException" ->
              "new RuntimeException(\"a\")";
          case "java.nio.charset.Charset" -> "java.nio.charset.StandardCharsets.UTF_8";
          case "java.nio.ByteBuffer", "java.nio.LongBuffer" -> "$.allocate(2)";
          // Relative, so that they lie in the agent's temporary folder.
          case "java.io.File" -> "new $(\"a\")";
          case "java.nio.file.Path" -> "$.of(\"a\")";
          case "java.net.URI" -> "$.create(\"a\")";
          case "java.io.InputStream" -> "new java.io.ByteArrayInputStream(new byte[2])";
          case "java.io.OutputStream" -> "new java.io.ByteArrayOutputStream()";
          case "java.io.Reader" -> "new java.io.StringReader(\"a\")";
          case "java.io.Writer" -> "new java.io.StringWriter()";
          default -> "";
        };
    return split(sources, type);
  }

  /** What the search uses besides. */
  public static List<String> further(String type) {
    String bytes = "\"a b\".getBytes(java.nio.charset.StandardCharsets.ISO_8859_1)";
    String sources =
        switch (type) {
          case "java.math.BigInteger" -> "$.valueOf(10L) | $.ONE.shiftLeft(64) | new $(\"3\")";
          case "java.math.BigDecimal" -> "new $(\"19.99\") | $.valueOf(3L) | $.valueOf(1005L, 3)";
          case "java.math.MathContext" -> "$.DECIMAL64 | new $(2)";
          case "java.lang.Number" -> "1L | 0.5 | 1.0f | new java.math.BigDecimal(\"1.5\")";
          case "java.time.Duration" -> "$.ofSeconds(90L) | $.ofDays(1L)";
          case "java.time.Period" -> "$.ofDays(1) | $.of(1, 2, 3)";
          case "java.time.Instant" ->
              "$.ofEpochMilli(1000000000000L) | $.ofEpochSecond(4200000000L)";
          case "java.time.LocalDate", "java.time.chrono.ChronoLocalDate" ->
              "java.time.LocalDate.of(2020, 12, 31) | java.time.LocalDate.of(2104, 1, 30)";
          case "java.time.LocalTime" -> "$.of(9, 30) | $.MIDNIGHT | $.of(23, 59, 59)";
          case "java.time.LocalDateTime" -> "$.of(2020, 12, 31, 23, 59) | $.of(2104, 2, 29, 9, 0)";
          case "java.time.ZonedDateTime",
                  "java.time.OffsetDateTime",
                  "java.time.temporal.Temporal",
                  "java.time.temporal.TemporalAccessor" ->
              (type.contains("Offset") ? "$" : "java.time.ZonedDateTime")
                  + ".of(2020, 3, 29, 1, 30, 0, 0, java.time.ZoneOffset.ofHours(1))";
          case "java.time.YearMonth" -> "$.of(2020, 2)";
          case "java.time.MonthDay" -> "$.of(2, 29)";
          case "java.time.Year" -> "$.of(2020)";
          case "java.time.ZoneId" -> "$.of(\"Europe/Berlin\")";
          case "java.time.ZoneOffset" -> "$.UTC | $.ofHours(2)";
          case "java.time.temporal.TemporalUnit" -> "java.time.temporal.ChronoUnit.DAYS";
          case "java.time.temporal.TemporalAmount" -> "java.time.Duration.ofDays(1L)";
          case "java.time.format.DateTimeFormatter" -> "$.ISO_LOCAL_DATE";
          case "java.util.Date" -> "new $(1000000000000L)";
          case "java.util.Calendar", "java.util.GregorianCalendar" ->
              "new java.util.GregorianCalendar(2020, 1, 29, 12, 30, 45)";
          case "java.util.TimeZone" -> "$.getTimeZone(\"UTC\") | $.getTimeZone(\"Europe/Berlin\")";
          case "java.util.Locale" -> "$.GERMANY | $.ROOT | $.forLanguageTag(\"tr-TR\")";
          case "java.util.Currency" -> "$.getInstance(\"USD\") | $.getInstance(\"JPY\")";
          case "java.util.OptionalInt", "java.util.OptionalLong", "java.util.OptionalDouble" ->
              "$.of(1) | $.empty()";
          case "java.util.stream.IntStream", "java.util.stream.LongStream" -> "$.range(0, 3)";
          case "java.util.concurrent.atomic.AtomicInteger",
                  "java.util.concurrent.atomic.AtomicLong" ->
              "new $(1)";
          case "java.util.concurrent.atomic.AtomicBoolean" -> "new $(true)";
          case "java.util.Scanner", "java.util.StringTokenizer", "java.io.StringReader" ->
              "new $(\"a b\")";
          case "java.lang.StringBuilder", "java.lang.StringBuffer" -> "new $(\"a\")";
          case "java.lang.Throwable", "java.lang.Exception", "java.io.IOException" ->
              "new java.io.IOException(\"a\", new IllegalStateException(\"b\"))";
          case "java.lang.reflect.Field", "java.lang.reflect.Member" ->
              "Integer.class.getField(\"SIZE\")";
          case "java.lang.reflect.Method" -> "String.class.getMethod(\"length\", new Class[] {})";
          case "java.lang.ClassLoader" -> "$.getPlatformClassLoader()";
          case "java.lang.reflect.Type" -> "String.class | int[].class";
          case "java.nio.charset.Charset" -> "$.forName(\"ISO-8859-1\") | $.forName(\"UTF-16\")";
          case "java.nio.ByteBuffer" -> "$.wrap(" + bytes + ") | $.allocate(64)";
          case "java.nio.CharBuffer" -> "$.wrap(\"a b\".toCharArray())";
          case "java.net.URI" -> "$.create(\"https://example.invalid/a?b=1#c\")";
          case "java.net.URL" -> "java.net.URI.create(\"file:/a\").toURL()";
          case "java.io.InputStream", "java.io.ByteArrayInputStream" ->
              "new java.io.ByteArrayInputStream(" + bytes + ")";
          case "java.io.DataInput", "java.io.DataInputStream" ->
              "new java.io.DataInputStream(new java.io.ByteArrayInputStream(" + bytes + "))";
          case "java.io.DataOutput", "java.io.DataOutputStream" ->
              "new java.io.DataOutputStream(new java.io.ByteArrayOutputStream())";
          case "java.io.BufferedReader", "java.lang.Readable" ->
              "new java.io.BufferedReader(new java.io.StringReader(\"a b\"))";
          case "java.io.ByteArrayOutputStream", "java.io.StringWriter" -> "new $()";
          case "java.io.PrintWriter", "java.io.PrintStream" ->
              "new $(new java.io.ByteArrayOutputStream())";
          case "java.text.ParsePosition", "java.text.FieldPosition" -> "new $(0)";
          case "java.text.Format", "java.text.NumberFormat", "java.text.DecimalFormat" ->
              "new java.text.DecimalFormat(\"0.00\")";
          case "java.text.DateFormat", "java.text.SimpleDateFormat" ->
              "new java.text.SimpleDateFormat(\"yyyy-MM-dd\")";
          case "java.security.MessageDigest" -> "$.getInstance(\"SHA-256\")";
          case "byte[]" -> bytes;
          case "char[]" -> "\"a b\".toCharArray()";
          default -> "";
        };
    return split(sources, type);
  }

  /** {@code $} stands for the type. */
  private static List<String> split(String sources, String type) {
    return sources.isEmpty() ? List.of() : List.of(sources.replace("$", type).split(" \\| "));
  }
}
