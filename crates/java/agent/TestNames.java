package statewalk.agent;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Collectors;
import statewalk.agent.Stage.Played;

/** Names a test after what it does, such as {@code popReturnsValueAfterPush}. */
final class TestNames {
  private static final int LONG_NAME = 30;

  private TestNames() {}

  /** A tour is about all its calls, and any other test about its last. */
  static String of(List<Played> calls, boolean isTour) {
    if (calls.isEmpty()) {
      return "";
    }
    if (isTour) {
      List<String> names = calls.stream().skip(1).map(TestNames::word).distinct().limit(3).toList();
      return "state" + (names.isEmpty() ? "AtFirst" : "After" + String.join("And", names));
    }
    Played last = calls.get(calls.size() - 1);
    String outcomes =
        calls.stream()
            .filter(call -> word(call).equals(word(last)))
            .map(Goals::outcomeOf)
            .map(outcome -> outcome.replaceFirst("(?<!Throws)Exception$", ""))
            .distinct()
            .sorted()
            .limit(2)
            .collect(Collectors.joining("Or"))
            .replace("OrReturns", "Or")
            .replaceFirst("(Throws.*)OrThrows", "$1Or");
    Played receiver = Stage.find(calls, last.move().receiver());
    boolean isOfView = receiver != null && !receiver.action().creates();
    String name = (isOfView ? word(receiver) : "") + word(last) + outcomes;
    String setting =
        calls.stream()
            .filter(call -> !call.action().creates() && call != receiver)
            .map(TestNames::word)
            .filter(word -> !word.equals(word(last)))
            .distinct()
            .limit(name.length() > LONG_NAME ? 1 : 2)
            .collect(Collectors.joining("And"));
    return Character.toLowerCase(name.charAt(0))
        + name.substring(1)
        + (setting.isEmpty() ? "" : "After" + setting);
  }

  private static String word(Played call) {
    String name = call.move().name();
    return call.action().member() instanceof Constructor<?>
        ? "Constructor"
        : call.action().member() instanceof Field
            ? "Constant" + name
            : Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }
}
