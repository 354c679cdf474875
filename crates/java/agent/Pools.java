package statewalk.agent;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import statewalk.agent.Types.Concrete;

/** The few values that each type is given. They are the same everywhere, so put meets get. */
final class Pools {
  private static final int DEEPEST = 3;
  private static final int MOST_BUILT = 3;
  private static final int MOST_CONSTANTS = 8;
  private static final int MOST_GENERATED = 16;

  private record Generated(Concrete type, Value value) {}

  private record Wish(Concrete type, int depth) {}

  private final Concrete subject;
  private final Types types;

  /** Makes a value on trial. Gives its fingerprint, unless that fails. */
  private final Function<Value, OptionalLong> trial;

  private final List<Generated> generated = new ArrayList<>();
  private final Map<Wish, List<Value>> known = new HashMap<>();

  Pools(Concrete subject, Types types, Function<Value, OptionalLong> trial) {
    this.subject = subject;
    this.types = types;
    this.trial = trial;
  }

  /** A method that returns an array or a list gives its elements as well as the whole. */
  void addGenerator(Method method) {
    String source = types.name(method.getDeclaringClass()) + "." + method.getName() + "()";
    Concrete type = types.resolve(method.getGenericReturnType());
    generated.add(new Generated(type, Value.made(source, () -> method.invoke(null))));
    for (int place = 0;
        place < MOST_GENERATED && (type.raw().isArray() || type.raw() == List.class);
        place++) {
      int index = place;
      Value element =
          type.raw().isArray()
              ? Value.made(source + "[" + index + "]", () -> Array.get(method.invoke(null), index))
              : Value.made(
                  source + ".get(" + index + ")", () -> ((List<?>) method.invoke(null)).get(index));
      if (trial.apply(element).isPresent()) {
        generated.add(new Generated(type.argument(0), element));
      }
    }
  }

  /** The values for a parameter, null included. Empty if only null could be given. */
  List<Value> forParameter(Parameter parameter, Types context) {
    Concrete type = context.resolve(parameter.getParameterizedType());
    List<Value> values = new ArrayList<>(of(type, 0));
    if (type.raw() == String.class && parameter.getType() != String.class) {
      // An element type needs to be told apart, and no more.
      values.removeIf(value -> value.source().equals("\"\"") || value.source().equals("\"1\""));
    }
    if (!values.isEmpty() && !type.raw().isPrimitive()) {
      values.add(Value.NULL);
    }
    return values;
  }

  List<Value> likeTheSubject() {
    return plain(subject, 0).stream().limit(2).toList();
  }

  /** The Java that uses a constructor, factory or constant to make a {@code type}. */
  String creation(Member member, Concrete type, List<Value> arguments) {
    if (member instanceof Constructor<?>) {
      if (Members.isInner(type.raw())) {
        // Reflection takes the outer object as a first argument, and Java does not.
        String inner = type.raw().getSimpleName() + types.angled(type.arguments());
        String rest = Value.join(arguments.subList(1, arguments.size()));
        return "(" + arguments.get(0).source() + ").new " + inner + "(" + rest + ")";
      }
      return "new " + types.name(type) + "(" + Value.join(arguments) + ")";
    }
    String owner = types.name(member.getDeclaringClass()) + ".";
    if (!(member instanceof Method factory)) {
      return owner + member.getName();
    }
    Types context = contextOf(factory, type);
    List<Concrete> chosen = Stream.of(factory.getTypeParameters()).map(context::resolve).toList();
    return owner + types.angled(chosen) + member.getName() + "(" + Value.join(arguments) + ")";
  }

  Types contextOf(Member creator, Concrete type) {
    return creator instanceof Method factory
        ? types.returning(factory.getGenericReturnType(), type)
        : types.inside(type);
  }

  private List<Value> of(Concrete type, int depth) {
    Wish wish = new Wish(type, depth);
    if (!known.containsKey(wish)) {
      Stream<Value> supplied =
          generated.stream().filter(each -> fits(each.type(), type)).map(Generated::value);
      List<Value> values = Stream.concat(supplied, ownValues(type, depth).stream()).toList();
      known.put(wish, values);
    }
    return known.get(wish);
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
    List<Value> values = Literals.of(type.boxed());
    if (!values.isEmpty() || depth > DEEPEST) {
      return values;
    } else if (type.raw() == Object.class) {
      return anything(depth);
    }
    Function<Concrete, List<Value>> inner = part -> plain(part, depth + 1);
    values = new Containers(types, inner).of(type);
    if (values.isEmpty() && ClassFinder.isPublic(type.raw())) {
      values = Lambdas.of(type, types, inner);
    }
    return values.isEmpty() ? built(type, depth) : values;
  }

  /** For Object: what the class's own type variables stand for, so that get finds what put left. */
  private List<Value> anything(int depth) {
    List<Concrete> choices = new ArrayList<>(types.inside(subject).choices());
    choices.removeIf(choice -> choice.raw() == Object.class || choice.raw() == subject.raw());
    Stream<Concrete> kinds =
        choices.isEmpty() ? Stream.of(Concrete.of(String.class)) : choices.stream().limit(2);
    return kinds.flatMap(kind -> plain(kind, depth + 1).stream().limit(2)).toList();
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
            || Shape.isJdkData(raw);
    if (!isHarmless || !ClassFinder.isPublic(raw)) {
      return values;
    }
    Set<Long> distinct = new HashSet<>();
    int most = raw.isEnum() ? MOST_CONSTANTS : MOST_BUILT;
    for (Member creator : Members.creators(raw)) {
      ((AccessibleObject) creator).trySetAccessible();
      for (List<Value> arguments :
          values.size() < most ? plainArguments(creator, type, depth) : List.<List<Value>>of()) {
        Value value =
            Value.made(
                creation(creator, type, arguments),
                () -> Members.use(creator, null, Value.makeAll(arguments)));
        OptionalLong fingerprint = values.size() < most ? trial.apply(value) : OptionalLong.empty();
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

  private List<List<Value>> plainArguments(Member creator, Concrete type, int depth) {
    Types context = contextOf(creator, type);
    Parameter[] parameters =
        creator instanceof Executable executable ? executable.getParameters() : new Parameter[0];
    return Tuples.of(
        Stream.of(parameters)
            .map(each -> plain(context.resolve(each.getParameterizedType()), depth + 1))
            .toList());
  }
}
