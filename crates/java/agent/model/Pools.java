package statewalk.agent.model;

import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.Function;
import java.util.stream.Stream;
import statewalk.agent.loading.*;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Element;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Literal;

/**
 * The few fixed values that the exhaustive walk passes for each type. They are the same for every
 * method, so that {@code get} is given the keys that {@code put} was.
 */
public final class Pools {
  private static final int MAX_DEPTH = 3;
  private static final int MAX_BUILT = 3;
  private static final int MAX_CONSTANTS = 8;
  private static final int MAX_GENERATED = 16;
  private static final int MAX_LAMBDAS = 2;

  private record PoolKey(Concrete type, int depth) {}

  private final Concrete subject;
  private final Types types;
  private final Parser parser;
  private final Containers containers;

  /** Tries to make a value, and returns its fingerprint unless that fails. */
  private final Function<Value, OptionalLong> trial;

  private final List<Value> generated = new ArrayList<>();
  private final Map<PoolKey, List<Value>> known = new HashMap<>();

  Pools(Concrete subject, Types types, Parser parser, Function<Value, OptionalLong> trial) {
    this.subject = subject;
    this.types = types;
    this.parser = parser;
    this.trial = trial;
    containers = new Containers(types);
  }

  /** A method that returns an array or a list gives its elements as well as the whole. */
  void addGenerator(Method method) {
    Operation supplier =
        new Operation(method, Concrete.of(method.getDeclaringClass()), List.of(), types);
    Value whole = new Invocation(supplier, null, List.of());
    Concrete type = whole.type();
    generated.add(whole);
    boolean hasElements = type.raw().isArray() || type.raw() == List.class;
    for (int index = 0; hasElements && index < MAX_GENERATED; index++) {
      Value element = type.raw().isArray() ? new Element(whole, index) : itemOf(whole, index);
      if (trial.apply(element).isPresent()) {
        generated.add(element);
      }
    }
  }

  /** The values for a parameter, null included. Empty if only null could be given. */
  List<Value> forParameter(Operation operation, int index) {
    Concrete type = operation.parameters.get(index);
    List<Value> values = new ArrayList<>(of(type, 0));
    if (type.raw() == String.class
        && operation.declaredParameters()[index].getType() != String.class) {
      // Two distinct elements are enough for a type variable.
      values.removeIf(value -> "".equals(value.constant()) || "1".equals(value.constant()));
    }
    if (!values.isEmpty() && !type.raw().isPrimitive()) {
      values.add(Value.NULL);
    }
    return values;
  }

  /** The values that --generators supplies. */
  public List<Value> supplied(Concrete type) {
    return generated.stream().filter(each -> fits(each.type(), type)).toList();
  }

  /** The pool without null, negative and extreme values. */
  public List<Value> plain(Concrete type) {
    try {
      return plain(type, 0);
    } catch (LinkageError | TypeNotPresentException optionalDependency) {
      return List.of();
    }
  }

  /** The constructor, factory or constant as it makes a {@code type}. */
  Operation creator(Member member, Concrete type) {
    if (!(member instanceof Method factory)) {
      return new Operation(member, type, List.of(), types);
    }
    Types context = types.returning(factory.getGenericReturnType(), type);
    List<Concrete> chosen = Stream.of(factory.getTypeParameters()).map(context::resolve).toList();
    return new Operation(member, Concrete.of(factory.getDeclaringClass()), chosen, types);
  }

  private Value itemOf(Value list, int index) {
    Operation get = Operation.find(list.type(), "get", List.of(int.class), types);
    return new Invocation(get, list, List.of(new Literal(index)));
  }

  private List<Value> of(Concrete wanted, int depth) {
    Concrete type = wanted.withoutWildcards();
    PoolKey key = new PoolKey(type, depth);
    if (!known.containsKey(key)) {
      known.put(
          key, Stream.concat(supplied(type).stream(), ownValues(type, depth).stream()).toList());
    }
    return known.get(key);
  }

  private static boolean fits(Concrete given, Concrete wanted) {
    boolean isRaw = given.arguments().isEmpty() || wanted.arguments().isEmpty();
    return wanted.boxed().isAssignableFrom(given.boxed())
        && wanted.raw() != Object.class
        && (isRaw || given.arguments().equals(wanted.arguments()));
  }

  private List<Value> plain(Concrete type, int depth) {
    return of(type, depth).stream().filter(Value::isPlain).toList();
  }

  private List<Value> ownValues(Concrete type, int depth) {
    List<Value> values = new ArrayList<>(Literals.of(type.boxed()));
    JdkValues.pooled(type.raw().getName()).forEach(source -> values.add(parser.expression(source)));
    if (type.raw() == Class.class) {
      Class<?> bound = type.argument(0).raw();
      values.add(new Literal(bound.isAssignableFrom(String.class) ? String.class : bound));
    }
    if (!values.isEmpty() || depth > MAX_DEPTH) {
      return values;
    } else if (type.raw() == Object.class) {
      return anything(depth);
    } else if (!Containers.contentsOf(type).isEmpty()) {
      return filled(type, depth);
    }
    boolean isFunctional = ClassFinder.isPublic(type.raw()) && Stub.isFunctional(type.raw());
    List<Value> lambdas = isFunctional ? lambdas(type, depth) : List.of();
    return lambdas.isEmpty() ? built(type, depth) : lambdas;
  }

  /** For Object: what the class's own type variables stand for, so that get finds what put left. */
  private List<Value> anything(int depth) {
    List<Concrete> choices = new ArrayList<>(types.inside(subject).choices());
    choices.removeIf(choice -> choice.raw() == Object.class || choice.raw() == subject.raw());
    Stream<Concrete> kinds =
        choices.isEmpty() ? Stream.of(Concrete.of(String.class)) : choices.stream().limit(2);
    return kinds.flatMap(kind -> plain(kind, depth + 1).stream().limit(2)).toList();
  }

  private List<Value> filled(Concrete type, int depth) {
    List<List<Value>> pools =
        Containers.contentsOf(type).stream().map(part -> plain(part, depth + 1)).toList();
    List<Value> values = new ArrayList<>();
    for (int size : Containers.sizesOf(type)) {
      if (pools.stream().allMatch(pool -> pool.size() >= size)) {
        List<Value> items = pools.stream().flatMap(pool -> pool.stream().limit(size)).toList();
        values.add(containers.holding(type, items));
      }
    }
    return values;
  }

  private List<Value> lambdas(Concrete type, int depth) {
    if (type.raw() == Comparator.class) {
      // A comparator with one answer but 0 would break its contract, and be blamed on the class.
      return type.argument(0).is(Comparable.class)
          ? Stream.of("natural", "reverse")
              .map(order -> parser.expression("java.util.Comparator." + order + "Order()"))
              .toList()
          : List.of(new Stub(type, types, List.of(new Literal(0))));
    }
    Method method = Stub.openMethods(type.raw()).get(0);
    Concrete returned = types.inside(type).resolve(method.getGenericReturnType());
    if (returned.raw() == void.class) {
      return List.of(new Stub(type, types, List.of()));
    }
    return plain(returned, depth + 1).stream()
        .limit(MAX_LAMBDAS)
        .<Value>map(answer -> new Stub(type, types, List.of(answer)))
        .toList();
  }

  /** A few distinct objects, by the type's own constructors, factories and constants. */
  private List<Value> built(Concrete type, int depth) {
    Class<?> raw = type.raw();
    List<Value> values = new ArrayList<>();
    // Making the JDK's other objects could open sockets or start threads.
    boolean isHarmless =
        !Loader.isJdk(raw)
            || raw.isEnum()
            || raw == subject.raw()
            || raw.getName().startsWith("java.time.")
            || Containers.isJdkData(raw);
    if (!isHarmless || !ClassFinder.isPublic(raw)) {
      return values;
    }
    Set<Long> distinct = new HashSet<>();
    int max = raw.isEnum() ? MAX_CONSTANTS : MAX_BUILT;
    for (Member member : Members.creators(raw)) {
      Operation creator = creator(member, type);
      for (List<Value> arguments :
          values.size() < max ? plainArguments(creator, depth) : List.<List<Value>>of()) {
        Value value = new Invocation(creator, null, arguments);
        OptionalLong fingerprint = values.size() < max ? trial.apply(value) : OptionalLong.empty();
        if (fingerprint.isPresent() && distinct.add(fingerprint.getAsLong())) {
          values.add(value);
        }
      }
    }
    for (Class<?> variant :
        raw.isSealed() && !raw.isEnum() ? raw.getPermittedSubclasses() : new Class<?>[0]) {
      plain(types.instantiate(variant), depth + 1).stream().limit(1).forEach(values::add);
    }
    return values;
  }

  private List<List<Value>> plainArguments(Operation creator, int depth) {
    return Tuples.of(creator.parameters.stream().map(type -> plain(type, depth + 1)).toList());
  }
}
