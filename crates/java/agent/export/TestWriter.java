package statewalk.agent.export;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import statewalk.agent.baseline.Observers;
import statewalk.agent.exec.*;
import statewalk.agent.loading.ClassFinder;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Value.Variable;
import statewalk.agent.search.Goals;

/** Runs the sequence of one test, and writes it as statements that assert what happened. */
final class TestWriter {
  private static final int MAX_OBSERVED = 2;

  private final Runner runner;
  private final Goals goals;
  private final Observers observers;
  private final AssertionWriter assertions;
  private final ApiModel api;

  /** Of the test that is being written. */
  private final List<Map<String, String>> lines = new ArrayList<>();

  private final List<Variable> declared = new ArrayList<>();
  private Printer printer;

  TestWriter(Runner runner, Goals goals) {
    this.runner = runner;
    this.goals = goals;
    api = runner.env.api();
    observers = new Observers(runner);
    assertions = new AssertionWriter(api.types);
  }

  /**
   * The test's name and lines. A line has its {@code code}, and the {@code bare} statement that is
   * left if what it asserts turns out to vary.
   */
  Map<String, ?> write(Sequence whole, boolean isTour) {
    Sequence fit = whole.first(goals.countAssertableStatements(whole));
    String name = TestNames.of(runner.run(fit), isTour);
    Sequence sequence = observed(fit);
    lines.clear();
    declared.clear();
    printer = new Printer(api.types);
    Execution execution = runner.begin();
    for (int index = 0; index < sequence.size() && execution.hasReturned(); index++) {
      runner.perform(execution, sequence.get(index));
      if (execution.hasReturned()) {
        writeStatement(
            execution, sequence.uses(sequence.get(index).variable()), sequence.size() == index + 1);
      } else if (execution.ending == Execution.Ending.THREW && sequence.size() == index + 1) {
        writeThrowing(execution);
      }
    }
    return Map.of("name", name, "lines", List.copyOf(lines));
  }

  /** Adds observers after each change. A run of calls to one method gets them only at its end. */
  private Sequence observed(Sequence sequence) {
    Sequence done = Sequence.EMPTY;
    for (int index = 0; index < sequence.size(); index++) {
      Statement statement = sequence.get(index);
      done = observers.withOutputs(done.plus(statement));
      boolean isLast = index + 1 == sequence.size();
      if (isLast
          || (statement.receiver() != null
              && !statement.signature().equals(sequence.get(index + 1).signature()))) {
        for (Statement observer : observers.after(done, MAX_OBSERVED)) {
          done = done.plus(observer);
        }
      }
    }
    return done;
  }

  private void writeThrowing(Execution execution) {
    Class<?> type = execution.thrown.getClass();
    while (!ClassFinder.isPublic(type)) {
      type = type.getSuperclass();
    }
    String call = printer.print(execution.last().value());
    line("assertThrows(" + api.types.name(type) + ".class, () -> " + call + ");", "");
  }

  private void writeStatement(Execution execution, boolean isUsed, boolean isLast) {
    Statement statement = execution.last();
    boolean assertsNothing =
        isLast && lines.stream().noneMatch(line -> line.get("code").startsWith("assert"));
    if (isUsed || !Printer.isCall(statement.operation())) {
      String declaration = printer.declare(statement);
      String name = printer.print(statement.variable());
      line(declaration, declaration);
      String assertion =
          statement.receiver() != null || !isUsed ? assertion(execution, name) : null;
      line(assertion == null && assertsNothing ? "assertNotNull(" + name + ");" : assertion, "");
      declared.add(statement.variable());
      return;
    }
    String call = printer.print(statement.value());
    Class<?> type = statement.variable().type().raw();
    if (type == void.class) {
      line(assertsNothing ? "assertDoesNotThrow(() -> " + call + ");" : call + ";", call + ";");
    } else {
      String assertion = assertion(execution, call);
      String weak = type.isPrimitive() ? call + ";" : "assertNotNull(" + call + ");";
      line(assertion == null ? weak : assertion, call + ";");
    }
  }

  /** Null if nothing lasting can be said of the last result. */
  private String assertion(Execution execution, String expression) {
    Object result = execution.lastResult();
    for (Variable variable : Value.Literal.canHold(result) ? List.<Variable>of() : declared) {
      if (result != null && execution.find(variable.id()) == result) {
        return "assertSame(" + printer.print(variable) + ", " + expression + ");";
      }
    }
    // Such a result would fit several of the overloads of assertEquals.
    Operation operation = execution.last().operation();
    boolean isOpen =
        operation != null
            && operation.typeArguments.isEmpty()
            && operation.member instanceof Method method
            && method.getGenericReturnType() instanceof TypeVariable<?> variable
            && variable.getGenericDeclaration() instanceof Method;
    return runner.guarded(
        () -> {
          String exact =
              assertions.of(
                  isOpen ? "(Object) " + expression : expression,
                  execution.last().variable().type(),
                  result);
          return exact != null || !api.allows("toString", "toString()")
              ? exact
              : assertions.ofText(expression, result);
        },
        null);
  }

  private void line(String code, String bare) {
    if (code != null) {
      lines.add(Map.of("code", code, "bare", bare));
    }
  }

  /** Names a test after what it does, such as {@code popReturnsValueAfterPush}. */
  private static final class TestNames {
    private static final int LONG_NAME = 30;

    private TestNames() {}

    /** A tour is about all its calls, and any other test about its last. */
    static String of(Execution execution, boolean isTour) {
      List<Statement> calls = new ArrayList<>(execution.statements);
      calls.removeIf(statement -> statement.operation() == null);
      if (calls.isEmpty()) {
        return "";
      }
      if (isTour) {
        List<String> names =
            calls.stream().skip(1).map(TestNames::word).distinct().limit(3).toList();
        return "state" + (names.isEmpty() ? "AtFirst" : "After" + String.join("And", names));
      }
      Statement last = calls.get(calls.size() - 1);
      String outcomes =
          calls.stream()
              .filter(call -> word(call).equals(word(last)))
              .map(
                  call ->
                      Goals.outcomeOf(
                          call.operation(),
                          execution.find(call.variable().id()),
                          call == last ? execution.thrown : null))
              .map(outcome -> outcome.replaceFirst("(?<!Throws)Exception$", ""))
              .distinct()
              .sorted()
              .limit(2)
              .collect(Collectors.joining("Or"))
              .replace("OrReturns", "Or")
              .replaceFirst("(Throws.*)OrThrows", "$1Or");
      Statement receiver =
          calls.stream()
              .filter(call -> call.variable().equals(last.receiver()))
              .findFirst()
              .orElse(null);
      boolean isOfView = receiver != null && receiver.receiver() != null;
      String name = (isOfView ? word(receiver) : "") + word(last) + outcomes;
      String setting =
          calls.stream()
              .filter(call -> call.receiver() != null && call != receiver)
              .map(TestNames::word)
              .filter(word -> !word.equals(word(last)))
              .distinct()
              .limit(name.length() > LONG_NAME ? 1 : 2)
              .collect(Collectors.joining("And"));
      return Character.toLowerCase(name.charAt(0))
          + name.substring(1)
          + (setting.isEmpty() ? "" : "After" + setting);
    }

    private static String word(Statement call) {
      String name = call.operation().name();
      if (Printer.isCall(call.operation())) {
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
      }
      return call.operation().member instanceof Field ? "Constant" + name : "Constructor";
    }
  }
}
