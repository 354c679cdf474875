package statewalk.agent.export;

import java.lang.reflect.Method;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import statewalk.agent.baseline.Observers;
import statewalk.agent.exec.*;
import statewalk.agent.loading.ClassFinder;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Value.Variable;
import statewalk.agent.search.Goals;

/**
 * Runs the sequence of one test, and writes it as statements. It asserts what the last call returns
 * and changes. The calls before it only set the scene, and have tests of their own.
 */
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
  Map<String, ?> write(Sequence whole) {
    Sequence sequence = whole.first(goals.countAssertableStatements(whole));
    if (sequence.size() == 0) {
      return Map.of();
    }
    sequence = observers.withOutputs(sequence);
    int checked = sequence.size() - 1;
    List<Statement> changed = observers.after(sequence, MAX_OBSERVED);
    String name = TestNames.of(runner.run(sequence), changed);
    for (Statement observer : changed) {
      sequence = sequence.plus(observer);
    }
    lines.clear();
    declared.clear();
    printer = new Printer(api.types);
    Execution execution = runner.begin();
    for (int index = 0; index < sequence.size() && execution.hasReturned(); index++) {
      runner.perform(execution, sequence.get(index));
      boolean isUsed = sequence.uses(sequence.get(index).variable());
      boolean isLast = sequence.size() == index + 1;
      if (execution.hasReturned() && index < checked) {
        writeSetUp(execution.last(), isUsed);
      } else if (execution.hasReturned()) {
        writeStatement(execution, isUsed, isLast);
      } else if (execution.ending == Execution.Ending.THREW && isLast) {
        writeThrowing(execution);
      }
    }
    return Map.of("name", name, "lines", List.copyOf(lines));
  }

  /** The last call's signature, and those of the observers whose answers it changes. */
  List<String> effectOf(Sequence sequence) {
    List<Statement> changed = observers.after(sequence, MAX_OBSERVED);
    return Stream.concat(Stream.of(sequence.last()), changed.stream())
        .map(Statement::signature)
        .toList();
  }

  private void writeSetUp(Statement statement, boolean isUsed) {
    boolean isDeclared = isUsed || !Printer.isCall(statement.operation());
    String code = isDeclared ? printer.declare(statement) : printer.print(statement.value()) + ";";
    line(code, code);
    if (isDeclared) {
      declared.add(statement.variable());
    }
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
}
