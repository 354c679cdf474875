package statewalk.agent.search;

import java.lang.reflect.Constructor;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.stream.BaseStream;
import statewalk.agent.exec.Environment;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Literal;
import statewalk.agent.model.Value.Variable;

/**
 * Makes random calls and arguments. Its methods take the statements before the insertion point, and
 * may use their results or add to them.
 */
final class Generator {
  private static final int MAX_DEPTH = 4;

  /** The most objects that are made for the arguments of one call. */
  private static final int FUEL = 24;

  private static final int MAX_PROVEN = 12;
  private static final List<Class<?>> ANYTHING =
      List.of(
          Integer.class,
          Long.class,
          Double.class,
          Boolean.class,
          Character.class,
          int[].class,
          Object[].class);
  private static final List<Class<?>> SOME_CLASSES =
      List.of(
          Integer.class,
          int.class,
          Object.class,
          String[].class,
          List.class,
          Thread.State.class,
          Map.Entry.class);

  /** The operations that have returned an object whose methods are worth calling. */
  final Set<Member> givingOwnObjects = new HashSet<>();

  private final ApiModel api;
  private final Random random;
  private final PrimitiveGenerator primitives;
  private final Containers containers;
  private final Set<String> testedTypes;
  private final Value stringBuilder;

  /**
   * By wanted type: expressions that made an object without an exception, which random ones seldom
   * do.
   */
  private final Map<Concrete, List<Value>> proven = new HashMap<>();

  private final Map<Concrete, List<Value>> examples = new HashMap<>();
  private int fuel;

  Generator(Environment env, Random random, PrimitiveGenerator primitives) {
    this.random = random;
    this.primitives = primitives;
    api = env.api();
    containers = new Containers(api.types);
    testedTypes = env.instrumenter.own.testedTypes;
    stringBuilder = api.parser.expression("new StringBuilder(\"a\")");
  }

  /** The receiver is null if the operation has none. */
  Statement call(Operation operation, Value receiver, List<Statement> before) {
    fuel = FUEL;
    return Statement.of(invocation(operation, receiver, before, 0));
  }

  /** A call on one of the objects. Null if there is none. */
  Statement anyCall(List<Statement> before) {
    List<Variable> objects =
        before.stream().filter(this::isFollowed).map(Statement::variable).toList();
    List<Variable> own =
        objects.stream().filter(each -> each.type().is(api.subject.raw())).toList();
    if (objects.isEmpty()) {
      return null;
    }
    int choice = random.nextInt(10);
    Variable receiver =
        choice < 5 && !own.isEmpty()
            ? pick(own)
            : choice < 8 ? objects.get(objects.size() - 1) : pick(objects);
    return call(pick(api.methodsOf(receiver.type())), receiver, before);
  }

  /** A new object of the class under test, or null if none could be generated. */
  Variable subject(List<Statement> before) {
    fuel = FUEL;
    Value value = object(api.subject, before, 0);
    return value == null ? null : declare(api.subject, value, before);
  }

  Value argument(Concrete type, List<Statement> before) {
    fuel = FUEL;
    return argument(type, false, before, 0);
  }

  /** Remembers the objects of a statement that has returned, for reuse. */
  void learnFrom(Statement statement) {
    for (Sequence.Slot slot : new Sequence(List.of(statement)).slots()) {
      keep(slot.wanted(), slot.value());
    }
    keep(
        api.types.isAssignable(statement.variable().type(), api.subject) ? api.subject : null,
        statement.value());
  }

  private void keep(Concrete wanted, Value value) {
    if (wanted != null
        && value instanceof Invocation
        && Containers.contentsOf(wanted).isEmpty()
        && !value.has(part -> part instanceof Variable || part.isExtreme())) {
      List<Value> known = proven.computeIfAbsent(wanted, type -> new ArrayList<>());
      known.add(value);
      if (known.size() > MAX_PROVEN) {
        List<Value> two = List.of(pick(known), pick(known));
        known.remove(Collections.max(two, Comparator.comparingInt(Sequence::weightOf)));
      }
    }
  }

  private boolean isFollowed(Statement statement) {
    Concrete type = statement.variable().type();
    boolean mayBeTheUsers =
        !Loader.isJdk(type.raw())
            || type.raw() == api.subject.raw()
            || (Modifier.isAbstract(type.raw().getModifiers())
                && !type.is(BaseStream.class)
                && !type.is(Spliterator.class));
    return mayBeTheUsers
        && (statement.operation() == null
            || !Loader.isJdk(type.raw())
            || givingOwnObjects.contains(statement.operation().member))
        && !api.methodsOf(type).isEmpty();
  }

  private Invocation invocation(
      Operation operation, Value receiver, List<Statement> before, int depth) {
    List<Value> arguments = new ArrayList<>();
    boolean compares = operation.signature.equals("equals(Object)");
    for (Concrete type : operation.parameters) {
      // No Java expression gives an inner object a null outer one.
      boolean isOuter =
          arguments.isEmpty()
              && operation.member instanceof Constructor
              && Members.isInner(operation.owner.raw());
      Concrete wanted = compares && random.nextInt(4) > 0 ? operation.owner : type;
      Value value = argument(wanted.isDenotable() ? wanted : type, isOuter, before, depth);
      arguments.add(value);
    }
    return new Invocation(operation, receiver, arguments);
  }

  private Value argument(Concrete wanted, boolean isNeeded, List<Statement> before, int depth) {
    Concrete type = wanted.withoutWildcards();
    if (!type.raw().isPrimitive() && !isNeeded && random.nextInt(depth == 0 ? 25 : 100) == 0) {
      return Value.NULL;
    }
    Value earlier =
        random.nextInt(Literals.of(type.boxed()).isEmpty() ? 2 : 4) == 0
            ? reused(type, before)
            : null;
    Value value = earlier != null ? earlier : make(type, before, depth);
    return value == null ? Value.NULL : value;
  }

  /** An earlier result, or an earlier argument, so that get finds what put left. */
  private Value reused(Concrete type, List<Statement> before) {
    List<Value> candidates = new ArrayList<>();
    for (Statement statement : before) {
      List<Value> values = new ArrayList<>(statement.value().parts());
      values.removeIf(value -> value.isNull() || value instanceof Variable);
      values.add(statement.variable());
      for (Value value : values) {
        Concrete own = value.type();
        // An object that is put into itself makes a cycle.
        boolean isApt = type.raw() != Object.class || !Literals.of(own.boxed()).isEmpty();
        // The type of one of the JDK's containers is only inferred from its place.
        boolean isTyped =
            value instanceof Variable || !Loader.isJdk(own.raw()) || own.arguments().isEmpty();
        if (isApt
            && isTyped
            && own.raw() != void.class
            && !own.is(BaseStream.class)
            && api.types.isAssignable(own, type)) {
          candidates.add(value);
        }
      }
    }
    return candidates.isEmpty() ? null : pick(candidates);
  }

  /** Generates a value of the type, or returns null if it cannot. */
  private Value make(Concrete type, List<Statement> before, int depth) {
    Class<?> raw = type.raw();
    Object literal = primitives.any(type.boxed());
    if (literal != null) {
      return new Literal(literal);
    } else if (raw == Class.class) {
      return classLiteral(type);
    } else if (raw == CharSequence.class && random.nextInt(3) == 0) {
      // Code that takes any text often has a quicker way for strings.
      return stringBuilder.with(List.of(new Literal(primitives.any(String.class))));
    } else if (raw.isAssignableFrom(String.class) || raw == Number.class) {
      return anything(type, before, depth);
    }
    List<Value> known = examplesOf(type);
    if (!Containers.contentsOf(type).isEmpty() && (known.isEmpty() || random.nextBoolean())) {
      return container(type, before, depth);
    } else if (!known.isEmpty()
        && (Loader.isJdk(raw) && raw != api.subject.raw() || random.nextInt(3) == 0)) {
      List<Value> own = proven.get(type);
      return pick(own != null && random.nextBoolean() ? own : known);
    }
    Value value = object(type, before, depth);
    if (value == null || depth > 0 || random.nextInt(4) > 0 || Loader.isJdk(raw) || raw.isEnum()) {
      return value;
    }
    // Many objects are of use only once their setters were called.
    Variable variable = declare(type, value, before);
    List<Operation> methods = api.methodsOf(type);
    for (int calls = methods.isEmpty() ? 0 : random.nextInt(4); calls > 0; calls--) {
      before.add(Statement.of(invocation(pick(methods), variable, before, 1)));
    }
    return variable;
  }

  private Value object(Concrete type, List<Statement> before, int depth) {
    List<Value> known = proven.getOrDefault(type, List.of());
    boolean isSpent = --fuel < 0 || depth >= MAX_DEPTH;
    if (!known.isEmpty() && (isSpent || random.nextInt(3) > 0)) {
      return pick(known);
    }
    List<Operation> producers = api.producersOf(type);
    List<Value> supplied = type.equals(api.subject) ? examplesOf(type) : List.of();
    boolean canStub =
        Stub.canImplement(type.raw())
            && type.isDenotable()
            && (type.raw().isInterface() || !Loader.isJdk(type.raw()));
    if (!supplied.isEmpty() && (producers.isEmpty() || random.nextBoolean())) {
      return pick(supplied);
    } else if (canStub
        && (producers.isEmpty() || (Stub.isFunctional(type.raw()) && random.nextBoolean()))) {
      return depth > MAX_DEPTH ? null : stub(type, depth);
    } else if (producers.isEmpty()) {
      return null;
    }
    Operation producer = pick(producers);
    for (int tries = 0; tries < depth + (isSpent ? 8 : 0); tries++) {
      Operation other = pick(producers);
      producer = needsOf(other) < needsOf(producer) ? other : producer;
    }
    if (isSpent && needsOf(producer) > 0) {
      return null;
    }
    Value receiver = producer.hasReceiver() ? configured(producer.owner, before, depth + 1) : null;
    return producer.hasReceiver() && receiver == null
        ? null
        : invocation(producer, receiver, before, depth + 1);
  }

  /** How many further objects the producer needs. */
  private static long needsOf(Operation producer) {
    return (producer.hasReceiver() ? 1 : 0)
        + producer.parameters.stream().filter(type -> !Loader.isJdk(type.raw())).count();
  }

  /** A builder, after a chain of those of its methods that return it. */
  private Value configured(Concrete type, List<Statement> before, int depth) {
    Value builder = object(type, before, depth);
    List<Operation> fluent =
        api.methodsOf(type).stream().filter(method -> method.result.equals(type)).toList();
    int share = random.nextInt(4);
    for (Operation method :
        builder == null || !builder.type().equals(type) ? List.<Operation>of() : fluent) {
      // At times all of them, since each may be required.
      if (share == 0 ? fluent.size() <= FUEL : random.nextInt(fluent.size()) < share) {
        builder = invocation(method, builder, before, depth);
      }
    }
    return builder == null || !builder.type().equals(type) ? null : builder;
  }

  private Value stub(Concrete type, int depth) {
    return Stub.answering(
        type,
        api.types,
        result -> {
          // An answer is made anew for each call, so it can have no variables.
          Value answer =
              result.isDenotable() && (fuel > 0 || result.raw().isPrimitive())
                  ? make(result, new ArrayList<>(), depth + 2)
                  : null;
          return answer == null ? Value.NULL : answer;
        });
  }

  private Value container(Concrete type, List<Statement> before, int depth) {
    int size = random.nextInt(random.nextInt(8) == 0 ? 10 : 4);
    size = Containers.canHold(type, size) ? size : 1;
    List<Value> items = new ArrayList<>();
    for (int index = 0; index < (depth > MAX_DEPTH ? 0 : size); index++) {
      for (Concrete content : Containers.contentsOf(type)) {
        items.add(argument(content, !type.raw().isArray(), before, depth + 1));
      }
    }
    // The JDK's factories refuse null.
    boolean isFilled = type.raw().isArray() || items.stream().noneMatch(Value::isNull);
    return (isFilled && !items.isEmpty()) || Containers.canHold(type, 0)
        ? containers.holding(type, isFilled ? items : List.of())
        : null;
  }

  /** Mostly what the exhaustive walk gives, so that the elements of one collection are alike. */
  private Value anything(Concrete type, List<Statement> before, int depth) {
    List<Class<?>> kinds = new ArrayList<>(ANYTHING);
    // To find a class may load it, which adds to them.
    for (String name : List.copyOf(testedTypes)) {
      kinds.add(api.parser.find(name));
    }
    Class<?> kind = random.nextInt(4) == 0 && depth < MAX_DEPTH ? pick(kinds) : null;
    if (kind != null
        && kind != type.raw()
        && kind != Object.class
        && type.raw().isAssignableFrom(kind)
        && type.arguments().isEmpty()) {
      Concrete concrete = kind.isArray() ? Concrete.of(kind) : api.types.instantiate(kind);
      return concrete.isDenotable() ? make(concrete, before, depth + 1) : null;
    }
    List<Value> pool =
        api.pools.plain(type).isEmpty() ? Literals.of(String.class) : api.pools.plain(type);
    Value usual =
        pick(random.nextInt(4) == 0 && !examplesOf(type).isEmpty() ? examplesOf(type) : pool);
    return usual.constant() == null || random.nextBoolean()
        ? usual
        : new Literal(primitives.any(usual.constant().getClass()));
  }

  /** The parameter may be exactly {@code Class<X>}, so only an unbounded one gets others. */
  private Value classLiteral(Concrete type) {
    boolean isOpen = type.arguments().isEmpty() || type.argument(0).raw() == Object.class;
    return isOpen && random.nextBoolean()
        ? new Literal(pick(SOME_CLASSES))
        : pick(api.pools.plain(type));
  }

  /** The JDK's everyday values, comparators, and what --generators supplies. */
  private List<Value> examplesOf(Concrete type) {
    return examples.computeIfAbsent(
        type,
        wanted -> {
          List<String> sources = new ArrayList<>(JdkValues.pooled(wanted.raw().getTypeName()));
          sources.addAll(JdkValues.further(wanted.raw().getTypeName()));
          List<Value> values =
              new ArrayList<>(sources.stream().map(api.parser::expression).toList());
          values.addAll(
              wanted.raw() == Comparator.class
                  ? api.pools.plain(wanted)
                  : api.pools.supplied(wanted));
          return values;
        });
  }

  private static Variable declare(Concrete type, Value value, List<Statement> before) {
    Statement declaration = Statement.declaring(type, value);
    before.add(declaration);
    return declaration.variable();
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
