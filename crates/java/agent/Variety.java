package statewalk.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import statewalk.agent.Types.Concrete;

/** More values than a walk can afford, with which a search can fill a structure or be parsed. */
final class Variety {
  private static final List<String> WORDS =
      List.of("c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "aa", "ab", "abc", "ba");
  private static final List<String> TEXTS =
      List.of("", " ", "A", "a b", " a, b,,c ", "\"a\" 'b'", "a\tb\n", "-1", "0.5", "1/2", "1 2/3");

  private Variety() {}

  /** Values of the same kind as the first of the pool. */
  static List<Value> beyond(List<Value> pool, Concrete type) {
    Stream<Object> more =
        switch (pool.get(0).source()) {
          case "\"a\"" -> Stream.concat(WORDS.stream(), TEXTS.stream());
          case "1" -> Stream.of(3, 4, 5, 6, 7, 8, 10, 16, 64, 100, -2, -3);
          case "1L" -> Stream.of(3L, 4L, 10L, 64L, 100L, 1000L, -2L);
          case "1.0" -> Stream.of(2.0, 0.75, 0.3, -2.5, 100.0, 1e10, Double.POSITIVE_INFINITY);
          case "1.0f" -> Stream.of(2f, 0.75f, -2.5f, 100f);
          case "'a'" -> Stream.of('b', 'A', ',', '"', '\'', '\n');
          default -> Stream.empty();
        };
    List<Value> values = new ArrayList<>();
    more.forEach(value -> values.add(Value.constant(Expectations.literal(value), value)));
    if (pool.get(0).source().equals("new java.util.ArrayList<String>(java.util.List.of(\"a\"))")) {
      List<String> five = List.of("c", "a", "e", "b", "d");
      String items = String.join(", ", five.stream().map(Expectations::literal).toList());
      String source = "new java.util.ArrayList<String>(java.util.List.of(" + items + "))";
      values.add(Value.made(source, () -> new ArrayList<>(five)));
    } else if (type.raw() == char[].class) {
      for (String text : TEXTS) {
        values.add(Value.made(Expectations.literal(text) + ".toCharArray()", text::toCharArray));
      }
    }
    return values;
  }
}
