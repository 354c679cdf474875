package statewalk.agent;

import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import statewalk.agent.Value.Nature;

/**
 * An operation with one list of arguments.
 *
 * @param source a whole expression for a creator, and {@code name(arguments)} for a method
 */
record Call(Operation operation, List<Value> arguments, String source) {
  /**
   * A constant, constructor, factory or method.
   *
   * @param kind {@code constant}, {@code creator} or {@code method}
   * @param mayBlock it declares InterruptedException, and so waits by design
   */
  record Operation(int index, Member member, String signature, String kind, boolean mayBlock) {
    boolean creates() {
      return !kind.equals("method");
    }

    Map<String, ?> describe() {
      Class<?> type = member instanceof Method method ? method.getReturnType() : Object.class;
      String returns = type == void.class ? "nothing" : type == boolean.class ? "truth" : "value";
      return Map.of("signature", signature, "kind", kind, "returns", returns);
    }
  }

  /** Casts come and go with overloads. */
  private static final Pattern CAST = Pattern.compile("^(\\([\\w.<>\\[\\], ?$]+\\) (?!->))+");

  /** Such as {@code push(int) 1} or {@code new()}, which a subclass has too. */
  String key() {
    String signature = operation.signature();
    StringJoiner key = new StringJoiner(", ", " ", "").setEmptyValue("");
    for (Value argument : arguments) {
      key.add(CAST.matcher(argument.source()).replaceFirst("").replaceFirst("^\\((-.*)\\)$", "$1"));
    }
    return operation.member() instanceof Constructor<?>
        ? "new" + signature.substring(signature.indexOf('(')) + key
        : signature + key;
  }

  boolean has(Nature nature) {
    for (Value argument : arguments) {
      if (argument.nature() == nature) {
        return true;
      }
    }
    return false;
  }

  Map<String, ?> describe() {
    boolean isAwkward = !arguments.stream().allMatch(Value::isPlain);
    return Map.of(
        "operation", operation.index(),
        "label", source,
        "key", key(),
        "has_arguments", !arguments.isEmpty(),
        "is_awkward", isAwkward,
        "is_extreme", has(Nature.EXTREME));
  }
}
