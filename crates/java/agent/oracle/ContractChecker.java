package statewalk.agent.oracle;

import java.io.Serializable;
import java.util.*;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import statewalk.agent.exec.*;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Literal;
import statewalk.agent.model.Value.Variable;
import statewalk.agent.oracle.Laws.Law;
import statewalk.agent.wire.Fault;

/**
 * Checks the objects that a sequence has made against the {@link Laws} and {@link CopyContracts}.
 */
final class ContractChecker {
  private static final int MAX_OBJECTS = 4;

  /** {@code source} is Java in which {@code $0} and so on stand for the operands. */
  record Violation(Fault fault, String source, List<Value> operands) {
    /** The sequence's steps, and then the lines of the check. */
    Map<String, ?> describe(Sequence sequence, ApiModel api) {
      Printer printer = new Printer(api.types);
      var steps = printer.steps(sequence, operands.stream().flatMap(Value::variables).toList());
      Function<MatchResult, String> name =
          found -> printer.print(operands.get(Integer.parseInt(found.group(1))));
      String check =
          Laws.OPERAND.matcher(source).replaceAll(name.andThen(Matcher::quoteReplacement));
      return Map.of("fault", fault.describe(), "steps", steps, "checks", check.lines().toList());
    }
  }

  private final Runner runner;
  private final List<Function<Execution, Violation>> checks = new ArrayList<>();

  ContractChecker(Runner runner) {
    this.runner = runner;
    for (Law law : Laws.all()) {
      if (!callsWhatIsSkipped(law.source(), runner.env.api())) {
        checks.add(execution -> violationOf(law, execution));
      }
    }
    addCheck(Cloneable.class, CopyContracts::ofClone);
    addCheck(Serializable.class, CopyContracts::ofSerialisation);
  }

  private void addCheck(Class<?> type, Function<CopyContracts, Violation> check) {
    checks.add(
        execution ->
            firstAmong(
                objectsOf(execution, type),
                own -> check.apply(new CopyContracts(runner, execution, (Variable) own))));
  }

  /**
   * Runs all checks on the same objects, and returns the violations by the index of their check.
   * That is quick, but one check may change what the next sees, so each needs {@link #confirm}.
   */
  Map<Integer, Violation> suspect(Execution execution) {
    Map<Integer, Violation> found = new LinkedHashMap<>();
    for (int index = 0; index < checks.size(); index++) {
      Violation violation = checks.get(index).apply(execution);
      if (violation != null) {
        found.put(index, violation);
      }
    }
    return found;
  }

  /** Runs one check on fresh objects. Null if it holds. */
  Violation confirm(int check, Sequence sequence) {
    Execution execution = runner.run(sequence);
    return execution.hasReturned() ? checks.get(check).apply(execution) : null;
  }

  int count() {
    return checks.size();
  }

  private static boolean callsWhatIsSkipped(String source, ApiModel api) {
    return Pattern.compile("\\.(\\w+)\\((\\)?)")
        .matcher(source)
        .results()
        .anyMatch(
            call ->
                !api.allows(
                    call.group(1), call.group(1) + (call.group(2).isEmpty() ? "(Object)" : "()")));
  }

  private Violation violationOf(Law law, Execution execution) {
    List<Value> objects = objectsOf(execution, law.type());
    List<List<Value>> tuples =
        law.call() == null
            ? Tuples.product(
                Collections.nCopies(law.operands(), objects), MAX_OBJECTS, Integer.MAX_VALUE)
            : objects.contains(execution.last().receiver())
                ? operandsAfter(law, execution)
                : List.of();
    return firstAmong(tuples, operands -> violationOf(law, operands, execution));
  }

  private Violation violationOf(Law law, List<Value> operands, Execution execution) {
    if (law.type() == Comparable.class && !areComparable(operands)) {
      return null;
    }
    return runner.guarded(
        () -> {
          List<Object> made = new ArrayList<>();
          Collections.addAll(made, Value.evaluateAll(operands, execution));
          made.add(execution.lastResult());
          return law.check().holds(made.toArray())
              ? null
              : new Violation(faultOf(law, made.get(0), execution.last()), law.source(), operands);
        },
        null);
  }

  /**
   * Any method of a collection may break one of its invariants. Each is a finding of its own, so
   * that one which was accepted hides no other.
   */
  private static Fault faultOf(Law law, Object object, Statement last) {
    boolean isInvariant =
        law.call() == null
            && (Collection.class.isAssignableFrom(law.type()) || law.type() == Map.class);
    String after = isInvariant ? " after " + last.signature() : "";
    return Fault.ofContract(object, law.message() + after);
  }

  /** The receiver of the last call, with its arguments, or those of the latest comparisons. */
  private static List<List<Value>> operandsAfter(Law law, Execution execution) {
    Statement last = execution.last();
    if (!last.operation().name().equals(law.call())) {
      return List.of();
    }
    int wanted = law.operands() - 1;
    List<Value> arguments = ((Invocation) last.value()).arguments();
    List<List<Value>> choices = new ArrayList<>(List.of(List.of(last.receiver())));
    if (law.call().equals("compare")) {
      List<Value> compared = new ArrayList<>();
      for (Statement earlier : execution.statements) {
        if (earlier.signature().equals(last.signature())) {
          compared.addAll(0, ((Invocation) earlier.value()).arguments());
        }
      }
      // A comparator need not order values of different types.
      compared.removeIf(own -> !Overloads.typeOf(own).equals(Overloads.typeOf(arguments.get(0))));
      choices.addAll(Collections.nCopies(wanted, compared));
    } else if (arguments.size() == wanted
        && arguments.stream().allMatch(Literal.class::isInstance)
        && last.operation().parameters.stream().noneMatch(type -> type.raw().isPrimitive())) {
      arguments.forEach(argument -> choices.add(List.of(argument)));
    } else {
      return List.of();
    }
    return Tuples.product(choices, MAX_OBJECTS, Integer.MAX_VALUE);
  }

  /** Whether the calls of compareTo would compile. */
  private boolean areComparable(List<Value> operands) {
    Types types = runner.env.api().types;
    for (Value own : operands) {
      Concrete wanted = types.inside(own.type()).resolve(Comparable.class.getTypeParameters()[0]);
      if (!own.type().isRaw()
          && !operands.stream().allMatch(other -> types.isAssignable(other.type(), wanted))) {
        return false;
      }
    }
    return true;
  }

  /**
   * The latest variables of that static type, whose objects the class under test is responsible
   * for.
   */
  private List<Value> objectsOf(Execution execution, Class<?> type) {
    List<Value> objects = new ArrayList<>();
    for (int index = execution.statements.size() - 1; index >= 0; index--) {
      Variable variable = execution.statements.get(index).variable();
      Object object = execution.results.get(index);
      if (object != null
          && objects.size() < MAX_OBJECTS
          && variable.type().is(type)
          && !Literal.canHold(object)
          && !(execution.statements.get(index).value() instanceof Stub)
          && belongsToTheClass(object, execution.statements.get(index))
          && !Misuse.isStale(variable, execution.sequence())) {
        objects.add(0, variable);
      }
    }
    return objects;
  }

  /** Whether it is of the class, or is a hidden one that the class has given out. */
  private boolean belongsToTheClass(Object object, Statement source) {
    ApiModel api = runner.env.api();
    Operation operation = source.operation();
    return api.subject.raw().isInstance(object)
        || api.ownCode.includes(object.getClass().getName())
        || (api.isResponsibleFor(object.getClass())
            && operation != null
            && api.ownCode.includes(operation.member.getDeclaringClass().getName()));
  }

  private static <T> Violation firstAmong(List<T> candidates, Function<T, Violation> check) {
    return candidates.stream().map(check).filter(Objects::nonNull).findFirst().orElse(null);
  }
}
