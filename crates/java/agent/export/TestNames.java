package statewalk.agent.export;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import statewalk.agent.exec.*;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Items;
import statewalk.agent.search.Goals;

/**
 * Names a test for the call that it checks, that call's arguments and outcome, and the calls before
 * it: {@code popReturnsValueAfterPush}, or {@code pushWithNullThrowsNullPointer}.
 */
final class TestNames {
  private static final int LONG_NAME = 30;
  private static final int MAX_ARGUMENTS = 2;

  private TestNames() {}

  /** {@code changed} are the observers whose answers the last call has changed. */
  static String of(Execution execution, List<Statement> changed) {
    List<Statement> calls = new ArrayList<>(execution.statements);
    calls.removeIf(statement -> statement.operation() == null);
    if (calls.isEmpty()) {
      return "";
    }
    Statement last = calls.remove(calls.size() - 1);
    Statement receiver =
        calls.stream()
            .filter(call -> call.variable().equals(last.receiver()))
            .findFirst()
            .orElse(null);
    boolean isOfView = receiver != null && receiver.receiver() != null;
    String name =
        (isOfView ? word(receiver) : "")
            + word(last)
            + arguments(last)
            + outcome(execution, last, changed);
    List<String> before =
        calls.stream()
            .filter(call -> call.receiver() != null && call != receiver)
            .map(TestNames::word)
            .distinct()
            .toList();
    // The latest calls have most to do with the state that the last one meets.
    int named = Math.min(before.size(), name.length() > LONG_NAME ? 1 : 2);
    String setting = String.join("And", before.subList(before.size() - named, before.size()));
    return Character.toLowerCase(name.charAt(0))
        + name.substring(1)
        + (setting.isEmpty() ? "" : "After" + setting);
  }

  private static String outcome(Execution execution, Statement call, List<Statement> changed) {
    Object result = execution.find(call.variable().id());
    boolean returnsItself = result != null && result == execution.lastReceiver();
    boolean saysNothing = returnsItself || call.variable().type().raw() == void.class;
    if (execution.hasReturned() && saysNothing && !changed.isEmpty()) {
      return "Changes" + word(changed.get(0)).replaceFirst("^(Get|Is|To)(?=\\p{Lu})", "");
    } else if (execution.hasReturned() && returnsItself) {
      return "ReturnsItself";
    }
    return Goals.outcomeOf(call.operation(), result, execution.thrown)
        .replaceFirst("(?<!Throws)Exception$", "");
  }

  /** The unusual arguments. With none, the types that tell the method from its overloads. */
  private static String arguments(Statement call) {
    List<Value> all = call.value() instanceof Invocation made ? made.arguments() : List.of();
    List<String> unusual =
        all.stream().map(TestNames::peculiarity).filter(word -> !word.isEmpty()).toList();
    String words =
        (unusual.isEmpty() ? typesOfOverload(call.operation()) : unusual.stream())
            .distinct()
            .limit(MAX_ARGUMENTS)
            .collect(Collectors.joining("And"));
    return words.isEmpty() ? "" : "With" + words;
  }

  private static String peculiarity(Value argument) {
    Object constant = argument.constant();
    if (argument.isNull()) {
      return "Null";
    } else if (constant instanceof Boolean truth) {
      return truth ? "True" : "False";
    } else if ("".equals(constant) || (argument instanceof Items && argument.parts().isEmpty())) {
      return "Empty";
    } else if (constant instanceof Number number && Double.isNaN(number.doubleValue())) {
      return "NaN";
    }
    return argument.isExtreme() ? "Extreme" : argument.isNegative() ? "Negative" : "";
  }

  private static Stream<String> typesOfOverload(Operation operation) {
    if (!(operation.member instanceof Method method)) {
      return Stream.of();
    }
    long namesakes =
        Arrays.stream(operation.owner.raw().getMethods())
            .filter(other -> !other.isBridge() && other.getName().equals(method.getName()))
            .count();
    return Arrays.stream(method.getParameterTypes())
        .filter(type -> namesakes > 1)
        .map(type -> capitalised(type.getSimpleName().replace("[]", "Array")));
  }

  private static String word(Statement call) {
    String name = call.operation().name();
    if (Printer.isCall(call.operation())) {
      return capitalised(name);
    }
    return call.operation().member instanceof Field ? "Constant" + name : "Constructor";
  }

  private static String capitalised(String name) {
    return Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }
}
