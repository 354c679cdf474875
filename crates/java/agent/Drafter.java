package statewalk.agent;

import java.lang.reflect.Method;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import statewalk.agent.Sequence.Statement;
import statewalk.agent.Value.Variable;

/** Runs the sequence of one test, and writes it as statements that assert what happened. */
final class Drafter {
  private static final int MAX_OBSERVED = 2;

  private final Runner runner;
  private final Goals goals;
  private final Observers observers;
  private final Expectations expectations;
  private final ApiModel api;

  /** Of the test that is being written. */
  private final List<Map<String, String>> lines = new ArrayList<>();

  private final List<Variable> declared = new ArrayList<>();
  private Printer printer;

  Drafter(Runner runner, Goals goals) {
    this.runner = runner;
    this.goals = goals;
    api = runner.world.api();
    observers = new Observers(runner);
    expectations = new Expectations(api.types);
  }

  /**
   * The test's name and lines. A line has its {@code code}, and the {@code bare} statement that is
   * left if what it asserts turns out to vary.
   */
  Map<String, ?> draft(Sequence whole, boolean isTour) {
    Sequence fit = whole.first(goals.countFitStatements(whole));
    String name = TestNames.of(runner.run(fit), isTour);
    Sequence sequence = observed(fit);
    lines.clear();
    declared.clear();
    printer = new Printer(api.types);
    Execution execution = runner.begin();
    for (int index = 0; index < sequence.size() && execution.hasReturned(); index++) {
      runner.perform(execution, sequence.get(index));
      Branches.report(null);
      if (execution.hasReturned()) {
        state(
            execution, sequence.uses(sequence.get(index).variable()), sequence.size() == index + 1);
      } else if (execution.ending == Execution.Ending.THREW && sequence.size() == index + 1) {
        stateThrowing(execution);
      }
    }
    return Map.of("name", name, "lines", List.copyOf(lines));
  }

  /** With observers after each change. Of a run of calls to one method, only the end gets them. */
  private Sequence observed(Sequence sequence) {
    Sequence done = Sequence.EMPTY;
    for (int index = 0; index < sequence.size(); index++) {
      Statement statement = sequence.get(index);
      done = observers.withOutputs(done.plus(statement));
      boolean isLast = index + 1 == sequence.size();
      if (isLast
          || (statement.receiver() != null
              && !Steps.signatureOf(statement)
                  .equals(Steps.signatureOf(sequence.get(index + 1))))) {
        for (Statement look : observers.after(done, MAX_OBSERVED)) {
          done = done.plus(look);
        }
      }
    }
    return done;
  }

  private void stateThrowing(Execution execution) {
    Class<?> type = execution.thrown.getClass();
    while (!ClassFinder.isPublic(type)) {
      type = type.getSuperclass();
    }
    String call = printer.print(execution.last().value());
    line("assertThrows(" + api.types.name(type) + ".class, () -> " + call + ");", "");
  }

  private void state(Execution execution, boolean isUsed, boolean isLast) {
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
              expectations.of(
                  isOpen ? "(Object) " + expression : expression,
                  execution.last().variable().type(),
                  result);
          return exact != null || !api.allows("toString", "toString()")
              ? exact
              : expectations.ofText(expression, result);
        },
        null);
  }

  private void line(String code, String bare) {
    if (code != null) {
      lines.add(Map.of("code", code, "bare", bare));
    }
  }
}
