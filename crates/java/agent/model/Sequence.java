package statewalk.agent.model;

import java.util.*;
import java.util.function.Function;
import java.util.function.Predicate;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Items;
import statewalk.agent.model.Value.Variable;

/** An immutable list of statements, each of which may use the results of earlier ones. */
public final class Sequence {
  public static final Sequence EMPTY = new Sequence(List.of());

  private static int lastId;

  /**
   * A statement's variable has an id, and not an index, so other statements can be added or
   * removed.
   */
  public record Statement(Variable variable, Value value, int weight) {
    public Statement(Variable variable, Value value) {
      this(variable, value, 20 + weightOf(value));
    }

    public static Statement of(Value value) {
      return declaring(value.type(), value);
    }

    public static Statement declaring(Concrete type, Value value) {
      return new Statement(new Variable(++lastId, type), value);
    }

    /** Null if it only declares a value. */
    public Operation operation() {
      return value instanceof Invocation call ? call.operation() : null;
    }

    public String signature() {
      return operation() == null ? "new()" : operation().signature;
    }

    /** Null unless it calls a method of an earlier result. */
    public Variable receiver() {
      return value instanceof Invocation call && call.receiver() instanceof Variable own
          ? own
          : null;
    }

    boolean uses(Variable other) {
      return value.has(part -> part instanceof Variable own && own.id() == other.id());
    }
  }

  /**
   * An argument, or a part of one.
   *
   * @param wanted the type that another value must have to stand there, or null if none may
   * @param whole the expression that it is a direct part of
   */
  public record Slot(
      int statement, Value value, Concrete wanted, Value whole, Function<Value, Sequence> filler) {
    public Sequence fill(Value other) {
      return filler.apply(other);
    }

    public Sequence fillConstant(Object constant) {
      return fill(new Value.Literal(constant));
    }
  }

  public final List<Statement> statements;

  public Sequence(List<Statement> statements) {
    this.statements = statements;
  }

  public int size() {
    return statements.size();
  }

  public Statement get(int index) {
    return statements.get(index);
  }

  public Statement last() {
    return get(size() - 1);
  }

  public Sequence first(int count) {
    return count == size() ? this : new Sequence(List.copyOf(statements.subList(0, count)));
  }

  public Sequence plus(Statement statement) {
    return replaced(size(), size(), List.of(statement));
  }

  public Sequence replaced(int from, int to, List<Statement> others) {
    List<Statement> all = new ArrayList<>(statements.subList(0, from));
    all.addAll(others);
    all.addAll(statements.subList(to, size()));
    return new Sequence(all);
  }

  /** The sequence without this statement, and without those that need its result. */
  public Sequence without(int index) {
    Set<Integer> gone = new HashSet<>(Set.of(get(index).variable().id()));
    List<Statement> rest = new ArrayList<>(statements.subList(0, index));
    for (Statement later : statements.subList(index + 1, size())) {
      if (later.value().has(part -> part instanceof Variable own && gone.contains(own.id()))) {
        gone.add(later.variable().id());
      } else {
        rest.add(later);
      }
    }
    return new Sequence(rest);
  }

  /** Without the statement, and with this value wherever its result was used. */
  public Sequence inlined(int index, Value value) {
    return replaced(index, index + 1, List.of())
        .substituted(Map.of(get(index).variable().id(), value));
  }

  /** Appends the other's statements, with new variables. */
  public Sequence then(Sequence other) {
    Map<Integer, Value> renamed = new HashMap<>();
    for (Statement old : other.statements) {
      renamed.put(old.variable().id(), new Variable(++lastId, old.variable().type()));
    }
    return replaced(size(), size(), other.substituted(renamed).statements);
  }

  /** All before the last call runs twice, and that call takes its arguments from the second run. */
  public Sequence withTwinArguments() {
    int count = size() - 1;
    Sequence both = first(count).then(first(count));
    Map<Integer, Value> twins = new HashMap<>();
    for (int index = 0; index < count; index++) {
      twins.put(get(index).variable().id(), both.get(count + index).variable());
    }
    Invocation call = (Invocation) last().value();
    List<Value> arguments = call.arguments().stream().map(own -> substituted(own, twins)).toList();
    return both.plus(Statement.of(new Invocation(call.operation(), call.receiver(), arguments)));
  }

  public boolean has(Predicate<Value> test) {
    for (Statement statement : statements) {
      if (statement.value().has(test)) {
        return true;
      }
    }
    return false;
  }

  public boolean uses(Variable variable) {
    return statements.stream().anyMatch(statement -> statement.uses(variable));
  }

  public List<Slot> slots() {
    List<Slot> slots = new ArrayList<>();
    for (int index = 0; index < size(); index++) {
      int position = index;
      Variable variable = get(index).variable();
      addSlots(
          index,
          get(index).value(),
          value -> replaced(position, position + 1, List.of(new Statement(variable, value))),
          slots);
    }
    return slots;
  }

  /** How hard the sequence is to read. Shrinking minimises this. */
  public int weight() {
    int weight = 0;
    for (Statement statement : statements) {
      weight += statement.weight();
    }
    return weight;
  }

  public static int weightOf(Value value) {
    int weight = value.isNull() ? 30 : value instanceof Value.Literal ? 1 : 6;
    if (value.constant() instanceof String text) {
      weight += text.isEmpty() ? 3 : text.length() + text.replace("a", "").length();
    } else if (value.constant() instanceof Character letter) {
      weight += letter == 'a' ? 0 : 1;
    } else if (value.constant() instanceof Number number) {
      double size = Math.abs(number.doubleValue());
      weight +=
          size == 1 ? 0 : size < 4 ? 1 + (int) size : 3 + Math.min(Math.getExponent(size), 64);
      weight += (value.isNegative() ? 4 : 0) + (size == Math.rint(size) ? 0 : 2);
    }
    for (Value part : value.parts()) {
      weight += weightOf(part);
    }
    return weight;
  }

  private Sequence substituted(Map<Integer, Value> values) {
    List<Statement> all = new ArrayList<>();
    for (Statement old : statements) {
      Variable variable = (Variable) substituted(old.variable(), values);
      all.add(new Statement(variable, substituted(old.value(), values)));
    }
    return new Sequence(all);
  }

  private static Value substituted(Value value, Map<Integer, Value> values) {
    if (value instanceof Variable variable) {
      return values.getOrDefault(variable.id(), variable);
    }
    return value.has(Variable.class::isInstance)
        ? value.with(value.parts().stream().map(part -> substituted(part, values)).toList())
        : value;
  }

  private static void addSlots(
      int statement, Value whole, Function<Value, Sequence> filler, List<Slot> slots) {
    // A file's name stays, so that it lies in the temporary folder.
    List<Value> parts = whole.parts();
    boolean isFixed = whole instanceof Invocation call && Literals.isFile(call.operation().owner);
    for (int index = 0; index < parts.size() && !isFixed; index++) {
      int position = index;
      Function<Value, Sequence> inner =
          value -> {
            List<Value> others = new ArrayList<>(parts);
            others.set(position, value);
            return filler.apply(whole.with(others));
          };
      slots.add(new Slot(statement, parts.get(index), wantedIn(whole, index), whole, inner));
      addSlots(statement, parts.get(index), inner, slots);
    }
  }

  private static Concrete wantedIn(Value whole, int index) {
    Value part = whole.parts().get(index);
    if (whole instanceof Items) {
      return whole.type().argument(0);
    } else if (whole instanceof Invocation call && index < call.arguments().size()) {
      // The compiler infers the types of the JDK's containers from what they are given.
      Class<?> owner = call.operation().owner.raw();
      boolean isInferred = Loader.isJdk(owner) && owner.getTypeParameters().length > 0;
      return !isInferred || call.receiver() != null
          ? call.operation().parameters.get(index)
          : ownTypeOf(part);
    }
    return whole instanceof Stub ? ownTypeOf(part) : null;
  }

  /** Null for one of the JDK's generic types, whose arguments are known only from its place. */
  private static Concrete ownTypeOf(Value part) {
    Class<?> type = part.isNull() ? List.class : part.type().raw();
    return Loader.isJdk(type) && type.getTypeParameters().length > 0 ? null : part.type();
  }
}
