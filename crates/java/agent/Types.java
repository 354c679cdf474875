package statewalk.agent;

import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns generic types into concrete ones, choosing String or Integer where a type is left open. */
final class Types {
  private static final int DEEPEST = 4;

  /** A type without variables or wildcards. An array's one argument is its component. */
  record Concrete(Class<?> raw, List<Concrete> arguments) {
    static Concrete of(Class<?> raw) {
      return new Concrete(raw, raw.isArray() ? List.of(of(raw.componentType())) : List.of());
    }

    /** A raw type takes strings. */
    Concrete argument(int index) {
      return index < arguments.size() ? arguments.get(index) : of(String.class);
    }

    Class<?> boxed() {
      return MethodType.methodType(raw).wrap().returnType();
    }
  }

  private final String homePackage;
  private final Map<TypeVariable<?>, Concrete> bound = new HashMap<>();

  private Types(String homePackage) {
    this.homePackage = homePackage;
  }

  /** Names are written as code in {@code homePackage} would write them. */
  static Types seenFrom(String homePackage) {
    return new Types(homePackage);
  }

  /** The types as the members of {@code owner} see them. */
  Types inside(Concrete owner) {
    Types inner = new Types(homePackage);
    inner.bind(owner);
    return inner;
  }

  /** The same, with a factory's own variables chosen so that it returns {@code wanted}. */
  Types returning(Type declared, Concrete wanted) {
    Types inner = inside(wanted);
    if (declared instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      for (int index = 0; index < Math.min(arguments.length, wanted.arguments().size()); index++) {
        if (arguments[index] instanceof TypeVariable<?> variable
            && fits(wanted.argument(index).raw(), variable)) {
          inner.bound.put(variable, wanted.argument(index));
        }
      }
    }
    return inner;
  }

  /** The class with a choice for each of its variables. */
  Concrete instantiate(Class<?> type) {
    return new Concrete(type, Stream.of(type.getTypeParameters()).map(this::resolve).toList());
  }

  Concrete resolve(Type type) {
    return resolve(type, DEEPEST);
  }

  /** What the variables of the class and of its supertypes stand for. */
  List<Concrete> choices() {
    return bound.values().stream()
        .distinct()
        .sorted((one, other) -> name(one).compareTo(name(other)))
        .toList();
  }

  private Concrete resolve(Type type, int depth) {
    if (type instanceof ParameterizedType generic) {
      Stream<Type> arguments =
          depth > 0 ? Stream.of(generic.getActualTypeArguments()) : Stream.empty();
      return new Concrete(
          (Class<?>) generic.getRawType(),
          arguments.map(each -> resolve(each, depth - 1)).toList());
    } else if (type instanceof GenericArrayType array) {
      Concrete component = resolve(array.getGenericComponentType(), depth);
      return new Concrete(component.raw().arrayType(), List.of(component));
    } else if (type instanceof WildcardType wildcard) {
      Type[] lower = wildcard.getLowerBounds();
      return resolve(lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0], depth);
    } else if (type instanceof TypeVariable<?> variable) {
      return bound.containsKey(variable) ? bound.get(variable) : choose(variable, depth);
    }
    return Concrete.of((Class<?>) type);
  }

  private Concrete choose(TypeVariable<?> variable, int depth) {
    for (Class<?> simple : List.of(String.class, Integer.class)) {
      if (fits(simple, variable)) {
        return Concrete.of(simple);
      }
    }
    return resolve(variable.getBounds()[0], depth - 1);
  }

  private static boolean fits(Class<?> choice, TypeVariable<?> variable) {
    return Stream.of(variable.getBounds())
        .map(limit -> limit instanceof ParameterizedType generic ? generic.getRawType() : limit)
        .allMatch(limit -> limit instanceof Class<?> raw && raw.isAssignableFrom(choice));
  }

  private void bind(Concrete owner) {
    TypeVariable<?>[] variables = owner.raw().getTypeParameters();
    for (int index = 0; index < Math.min(variables.length, owner.arguments().size()); index++) {
      bound.putIfAbsent(variables[index], owner.argument(index));
    }
    List<Type> parents = new ArrayList<>(List.of(owner.raw().getGenericInterfaces()));
    if (owner.raw().getGenericSuperclass() != null) {
      parents.add(owner.raw().getGenericSuperclass());
    }
    parents.forEach(parent -> bind(resolve(parent)));
  }

  String name(Class<?> type) {
    String full = type.getCanonicalName() == null ? type.getName() : type.getCanonicalName();
    String place = type.getPackageName();
    boolean isInScope = place.equals("java.lang") || place.equals(homePackage);
    return isInScope && full.startsWith(place + ".") ? full.substring(place.length() + 1) : full;
  }

  String name(Concrete type) {
    return type.raw().isArray()
        ? name(type.argument(0)) + "[]"
        : name(type.raw()) + angled(type.arguments());
  }

  String angled(List<Concrete> arguments) {
    return arguments.isEmpty()
        ? ""
        : arguments.stream().map(this::name).collect(Collectors.joining(", ", "<", ">"));
  }
}
