package statewalk.agent.baseline;

import java.io.ByteArrayOutputStream;
import java.util.*;
import statewalk.agent.exec.*;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Variable;

/** Finds the calls that show what a statement has done, and themselves change nothing. */
public final class Observers {
  private static final int MAX_TRIED = 24;

  /** The arguments that a call may fill or change. */
  private static final List<Class<?>> OUTPUTS =
      List.of(Appendable.class, ByteArrayOutputStream.class, Collection.class, Map.class);

  private final Runner runner;
  private final ApiModel api;
  private final ValueFormatter formatter = new ValueFormatter(false);

  public Observers(Runner runner) {
    this.runner = runner;
    api = runner.env.api();
  }

  /**
   * Gives a variable to each argument that the last statement changes, so that it can be observed.
   */
  public Sequence withOutputs(Sequence sequence) {
    Statement last = sequence.last();
    List<Value> arguments = last.value() instanceof Invocation call ? call.arguments() : List.of();
    for (int index = 0; index < arguments.size(); index++) {
      Value argument = arguments.get(index);
      if (!argument.isNull() && !(argument instanceof Variable) && isOutput(argument.type())) {
        Statement declaration = Statement.of(argument);
        List<Value> parts = new ArrayList<>(sequence.last().value().parts());
        parts.set(index, declaration.variable());
        Statement call = new Statement(last.variable(), last.value().with(parts));
        Sequence declared =
            sequence.replaced(sequence.size() - 1, sequence.size(), List.of(declaration, call));
        sequence = isChanged(declaration.variable(), declared) ? declared : sequence;
      }
    }
    return sequence;
  }

  /** The observers whose results the last statement has changed, the most informative first. */
  public List<Statement> after(Sequence sequence, int max) {
    Statement last = sequence.last();
    Set<Variable> objects = new LinkedHashSet<>();
    sequence.statements.stream()
        .map(Statement::variable)
        .filter(own -> own.type().is(api.subject.raw()))
        .limit(1)
        .forEach(objects::add);
    last.value().variables().forEach(objects::add);
    objects.add(last.variable());
    Sequence before = sequence.first(sequence.size() - 1);
    List<Statement> found = new ArrayList<>();
    for (Variable object : objects) {
      boolean isNew = object.equals(last.variable());
      List<Statement> candidates =
          isNew && Loader.isJdk(object.type().raw()) ? List.of() : candidatesFor(object);
      if (candidates.isEmpty() || !(isNew || isChanged(object, sequence))) {
        continue;
      }
      for (Statement observer : candidates) {
        String answer = found.size() < max ? answerOf(sequence, object, observer) : null;
        if (answer != null && (isNew || !answer.equals(answerOf(before, object, observer)))) {
          found.add(observer);
        }
      }
    }
    return found;
  }

  private static boolean isOutput(Concrete type) {
    return type.raw().isArray()
        || (Loader.isJdk(type.raw())
            && !type.raw().isInterface()
            && OUTPUTS.stream().anyMatch(type::is));
  }

  private boolean isChanged(Variable object, Sequence sequence) {
    return changes(sequence.last(), object, runner.run(sequence.first(sequence.size() - 1)));
  }

  /** Runs one more statement. False if it does not return, or an earlier one did not. */
  private boolean changes(Statement statement, Variable object, Execution execution) {
    long before = stateOf(object, execution);
    if (execution.hasReturned()) {
      runner.perform(execution, statement);
    }
    return execution.hasReturned() && stateOf(object, execution) != before;
  }

  /** Null if it throws, changes the object, or says nothing that lasts. */
  private String answerOf(Sequence sequence, Variable object, Statement observer) {
    Execution execution = runner.run(sequence);
    if (changes(observer, object, execution) || !execution.hasReturned()) {
      return null;
    }
    String answer =
        runner.guarded(
            () -> formatter.of(execution.lastResult(), execution.find(object.id())), null);
    return answer == null || answer.matches("(?s)this|some .*|.*<\\*>.*") ? null : answer;
  }

  private long stateOf(Variable object, Execution execution) {
    return runner.guarded(() -> runner.env.fingerprinter.ofState(execution.find(object.id())), 0L);
  }

  private List<Statement> candidatesFor(Variable object) {
    Concrete type = object.type();
    if (type.raw().isArray()) {
      Concrete arrays = Concrete.of(Arrays.class);
      Operation print = Operation.find(arrays, "toString", List.of(type.raw()), api.types);
      return List.of(Statement.of(new Invocation(print, null, List.of(object))));
    } else if (isOutput(type)) {
      Operation print = Operation.find(type, "toString", List.of(), api.types);
      return List.of(Statement.of(new Invocation(print, object, List.of())));
    }
    return api.methodsOf(type).stream()
        .filter(method -> method.parameters.isEmpty() && method.result.raw() != void.class)
        .filter(method -> !method.name().matches("hashCode|clone|stream|spliterator"))
        .sorted(Comparator.comparingInt(Observers::rankOf))
        .limit(MAX_TRIED)
        .map(method -> Statement.of(new Invocation(method, object, List.of())))
        .toList();
  }

  private static int rankOf(Operation method) {
    Class<?> type = method.result.raw();
    return method.name().matches("toString|size")
        ? 0
        : type == boolean.class ? 2 : type.isPrimitive() || type == String.class ? 1 : 3;
  }
}
