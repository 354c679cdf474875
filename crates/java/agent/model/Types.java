package statewalk.agent.model;

import java.lang.invoke.MethodType;
import java.lang.reflect.*;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import statewalk.agent.loading.ClassFinder;

/** Turns generic types into concrete ones, choosing String or Integer where a type is left open. */
public final class Types {
  private static final int MAX_DEPTH = 4;

  /**
   * A type without variables. An array's one argument is its component.
   *
   * @param isWildcard it is only the upper bound of a type argument
   */
  public record Concrete(Class<?> raw, List<Concrete> arguments, boolean isWildcard) {
    Concrete(Class<?> raw, List<Concrete> arguments) {
      this(raw, arguments, false);
    }

    public static Concrete of(Class<?> raw) {
      return new Concrete(raw, raw.isArray() ? List.of(of(raw.componentType())) : List.of());
    }

    /**
     * Written out, since a record's generated methods are linked at run time, which is slow beside
     * a short walk.
     */
    @Override
    public int hashCode() {
      return raw.getName().hashCode();
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Concrete type
          && raw == type.raw
          && isWildcard == type.isWildcard
          && arguments.equals(type.arguments);
    }

    Concrete arrayType() {
      return new Concrete(raw.arrayType(), List.of(this));
    }

    public boolean is(Class<?> parent) {
      return parent.isAssignableFrom(raw);
    }

    /** Whether it is a generic class that is used without arguments. */
    public boolean isRaw() {
      return arguments.isEmpty() && raw.getTypeParameters().length > 0;
    }

    /** Whether code outside its package can name it, and make one. */
    public boolean isDenotable() {
      return !isWildcard && isPublic() && arguments.stream().noneMatch(Concrete::isWildcard);
    }

    /** A type whose values will do for this one. */
    public Concrete withoutWildcards() {
      return arguments.stream().noneMatch(Concrete::isWildcard)
          ? this
          : new Concrete(
              raw, arguments.stream().map(own -> new Concrete(own.raw, own.arguments)).toList());
    }

    private boolean isPublic() {
      return (raw.isArray() || ClassFinder.isPublic(raw))
          && arguments.stream().allMatch(Concrete::isPublic);
    }

    /** A raw type takes strings. */
    public Concrete argument(int index) {
      return index < arguments.size() ? arguments.get(index) : of(String.class);
    }

    public Class<?> boxed() {
      return MethodType.methodType(raw).wrap().returnType();
    }

    public Class<?> unboxed() {
      return MethodType.methodType(raw).unwrap().returnType();
    }
  }

  /** For a variable, the first of these that is within its bounds. */
  private static final List<Class<?>> CHOICES =
      List.of(String.class, Integer.class, DayOfWeek.class);

  private final String homePackage;
  private final Map<TypeVariable<?>, Concrete> bound = new HashMap<>();

  /** Names are written as code in {@code homePackage} would write them. */
  public Types(String homePackage) {
    this.homePackage = homePackage;
  }

  public String homePackage() {
    return homePackage;
  }

  /** The types as the members of {@code owner} see them. */
  public Types inside(Concrete owner) {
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

  /** The same, with these choices for the first variables. */
  Types with(TypeVariable<?>[] variables, List<Concrete> choices) {
    Types inner = new Types(homePackage);
    inner.bound.putAll(bound);
    for (int index = 0; index < Math.min(variables.length, choices.size()); index++) {
      inner.bound.put(variables[index], choices.get(index));
    }
    return inner;
  }

  /** The class with a choice for each of its variables. */
  public Concrete instantiate(Class<?> type) {
    return new Concrete(type, Stream.of(type.getTypeParameters()).map(this::resolve).toList());
  }

  public Concrete resolve(Type type) {
    return resolve(type, MAX_DEPTH, false);
  }

  /** The static type of a call's result, which keeps its wildcards. */
  Concrete resolveResult(Type type) {
    Concrete result = resolve(type, MAX_DEPTH, true);
    return new Concrete(result.raw(), result.arguments());
  }

  /** As overloads are told apart: a variable without a choice stands for its bound. */
  Class<?> erase(Type type) {
    if (type instanceof TypeVariable<?> variable) {
      return bound.containsKey(variable)
          ? bound.get(variable).raw()
          : erase(variable.getBounds()[0]);
    } else if (type instanceof GenericArrayType array) {
      return erase(array.getGenericComponentType()).arrayType();
    }
    return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
  }

  /** Says no when in doubt, since the wildcards of {@code wanted} are not known. */
  public boolean isAssignable(Concrete given, Concrete wanted) {
    if (wanted.raw().isPrimitive() || !wanted.raw().isAssignableFrom(given.boxed())) {
      return given.raw() == wanted.raw();
    } else if (wanted.arguments().isEmpty() || wanted.raw().isArray()) {
      return !wanted.raw().isArray() || isAssignable(given.argument(0), wanted.argument(0));
    }
    Types inner = inside(new Concrete(given.boxed(), given.arguments()));
    return Stream.of(wanted.raw().getTypeParameters())
        .map(inner.bound::get)
        .toList()
        .equals(wanted.arguments());
  }

  /** Whether each of these choices is within the bounds of its variable. */
  boolean allows(TypeVariable<?>[] variables, List<Concrete> choices) {
    Types inner = with(variables, choices);
    for (int index = 0; index < variables.length; index++) {
      for (Type limit : variables[index].getBounds()) {
        if (!choices.get(index).is(inner.erase(limit))) {
          return false;
        }
      }
    }
    return true;
  }

  /** What the variables of the class and of its supertypes stand for. */
  List<Concrete> choices() {
    return bound.values().stream().distinct().sorted(Comparator.comparing(this::name)).toList();
  }

  private Concrete resolve(Type type, int depth, boolean isResult) {
    if (type instanceof ParameterizedType generic) {
      Class<?> raw = (Class<?>) generic.getRawType();
      List<Concrete> arguments = new ArrayList<>();
      for (Type given : depth > 0 ? generic.getActualTypeArguments() : new Type[0]) {
        // A List<Class<Object>> is no List<Class<?>>, so the wildcards within an argument stay.
        Concrete argument =
            resolve(given, depth - 1, isResult || given instanceof ParameterizedType);
        TypeVariable<?> variable = raw.getTypeParameters()[arguments.size()];
        // A wildcard need not repeat the bounds of its variable.
        boolean isTooWide =
            given instanceof WildcardType
                && !isResult
                && (argument.raw() == Enum.class || !argument.is(erase(variable.getBounds()[0])));
        arguments.add(isTooWide ? narrow(argument, variable, depth - 1) : argument);
      }
      return new Concrete(raw, List.copyOf(arguments));
    } else if (type instanceof GenericArrayType array) {
      return resolve(array.getGenericComponentType(), depth, isResult).arrayType();
    } else if (type instanceof WildcardType wildcard) {
      Type[] lower = isResult ? new Type[0] : wildcard.getLowerBounds();
      Type limit = lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0];
      Concrete resolved = resolve(limit, depth, isResult);
      return isResult ? new Concrete(resolved.raw(), resolved.arguments(), true) : resolved;
    } else if (type instanceof TypeVariable<?> variable) {
      return bound.containsKey(variable) ? bound.get(variable) : choose(variable, depth);
    }
    return Concrete.of((Class<?>) type);
  }

  private Concrete narrow(Concrete argument, TypeVariable<?> variable, int depth) {
    return argument.raw() == Enum.class ? Concrete.of(DayOfWeek.class) : choose(variable, depth);
  }

  private Concrete choose(TypeVariable<?> variable, int depth) {
    for (Class<?> simple : CHOICES) {
      if (fits(simple, variable)) {
        return Concrete.of(simple);
      }
    }
    return resolve(variable.getBounds()[0], depth - 1, false);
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

  public String name(Class<?> type) {
    String full = type.getCanonicalName() == null ? type.getName() : type.getCanonicalName();
    String packageName = type.getPackageName();
    boolean isInScope = packageName.equals("java.lang") || packageName.equals(homePackage);
    return isInScope && full.startsWith(packageName + ".")
        ? full.substring(packageName.length() + 1)
        : full;
  }

  public String name(Concrete type) {
    String name =
        type.raw().isArray()
            ? name(type.argument(0)) + "[]"
            : name(type.raw()) + angled(type.arguments());
    return type.isWildcard() ? "? extends " + name : name;
  }

  String angled(List<Concrete> arguments) {
    return arguments.isEmpty()
        ? ""
        : arguments.stream().map(this::name).collect(Collectors.joining(", ", "<", ">"));
  }
}
