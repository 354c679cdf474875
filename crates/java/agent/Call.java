package statewalk.agent;

import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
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
        "has_arguments", !arguments.isEmpty(),
        "is_awkward", isAwkward,
        "is_extreme", has(Nature.EXTREME));
  }
}
