package statewalk.agent.model;

import java.lang.reflect.*;
import java.util.*;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import statewalk.agent.loading.Loader;
import statewalk.agent.loading.PerClass;

/** A class's public members, always in one order: by name, parameter count and signature. */
public final class Members {
  private static final Comparator<Executable> ORDER =
      Comparator.comparing(Executable::getName)
          .thenComparingInt(Executable::getParameterCount)
          .thenComparing(member -> signature(member, Class::getSimpleName))
          .thenComparing(Executable::toString);

  private static final PerClass<Map<String, List<Executable>>> OVERLOADS =
      new PerClass<>(Members::groupByName);

  private Members() {}

  /**
   * The members that make an object of the type: constructors, then static factories, then
   * constants.
   */
  static List<Member> creators(Class<?> type) {
    List<Member> creators = new ArrayList<>();
    if (!Modifier.isAbstract(type.getModifiers())) {
      Stream.of(type.getConstructors())
          .filter(made -> !made.isSynthetic())
          .sorted(ORDER)
          .forEach(creators::add);
    }
    if (!type.isEnum()) {
      staticMethods(type).stream()
          .filter(method -> type.isAssignableFrom(method.getReturnType()))
          .forEach(creators::add);
    }
    constants(type).stream()
        .filter(field -> type.isAssignableFrom(field.getType()))
        .forEach(creators::add);
    return creators;
  }

  static List<Field> constants(Class<?> type) {
    return Stream.of(type.getFields())
        .filter(
            field ->
                Modifier.isStatic(field.getModifiers()) && Modifier.isFinal(field.getModifiers()))
        .sorted(Comparator.comparing(Field::getName))
        .toList();
  }

  static List<Method> sorted(Method[] methods) {
    return Stream.of(methods).sorted(ORDER).toList();
  }

  public static List<Method> staticMethods(Class<?> type) {
    return Stream.of(type.getMethods())
        .filter(method -> Modifier.isStatic(method.getModifiers()) && !method.isSynthetic())
        .sorted(ORDER)
        .toList();
  }

  public static List<Method> instanceMethods(Class<?> type) {
    Map<String, Method> bySignature = new LinkedHashMap<>();
    List<Method> all = new ArrayList<>(sorted(type.getMethods()));
    all.removeIf(method -> Modifier.isStatic(method.getModifiers()));
    for (Method method : all) {
      if (!method.isSynthetic() || isOnlyWayIn(method, all)) {
        bySignature.merge(signature(method, Class::getName), method, Members::narrower);
      }
    }
    return List.copyOf(bySignature.values());
  }

  /** An interface has a method once for each supertype that declares it. */
  private static Method narrower(Method one, Method other) {
    return other.getReturnType().isAssignableFrom(one.getReturnType()) ? one : other;
  }

  /** A public method of a package-private superclass shows only as the compiler's bridge to it. */
  private static boolean isOnlyWayIn(Method bridge, List<Method> all) {
    Class<?> parent = bridge.getDeclaringClass().getSuperclass();
    try {
      Method hidden =
          parent == null ? null : parent.getMethod(bridge.getName(), bridge.getParameterTypes());
      return hidden != null
          && !Modifier.isPublic(hidden.getDeclaringClass().getModifiers())
          && !Modifier.isAbstract(hidden.getModifiers())
          && !hidden.isSynthetic()
          && all.stream().noneMatch(other -> !other.isSynthetic() && areAlike(other, bridge));
    } catch (NoSuchMethodException generic) {
      return false;
    }
  }

  /** Whether Object has a public method with this name and these parameters. */
  public static boolean isLikeObjects(Method method) {
    return Stream.of(Object.class.getMethods()).anyMatch(own -> areAlike(own, method));
  }

  /** Whether they have the same name and parameters. */
  public static boolean areAlike(Method one, Method other) {
    return one.getName().equals(other.getName())
        && Arrays.equals(one.getParameterTypes(), other.getParameterTypes());
  }

  /**
   * What the compiler could take a call of this name for: the constructors, if it is null. Tests
   * lie in the class's package, so more than the public ones count.
   */
  static List<Executable> overloads(Class<?> type, String name) {
    return OVERLOADS.get(type).getOrDefault(name == null ? "" : name, List.of());
  }

  private static Map<String, List<Executable>> groupByName(Class<?> type) {
    List<Executable> all = new ArrayList<>(List.of(type.getMethods()));
    all.addAll(List.of(type.getConstructors()));
    if (type.isInterface()) {
      all.addAll(List.of(Object.class.getMethods()));
    }
    // Of two with the same parameters, the compiler sees the one with the narrowest result.
    all.sort(Comparator.comparing(Executable::isSynthetic));
    List<Method> usable = instanceMethods(type);
    all.removeIf(member -> member.isSynthetic() && !usable.contains(member));
    all.addAll(0, usable);
    for (Class<?> own = type; own != null && !Loader.isJdk(own); own = own.getSuperclass()) {
      try {
        Stream.<Executable[]>of(
                own.getDeclaredMethods(),
                own == type ? own.getDeclaredConstructors() : new Executable[0])
            .flatMap(Stream::of)
            .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PRIVATE)) == 0)
            .filter(member -> !member.isSynthetic())
            .forEach(all::add);
      } catch (LinkageError optionalDependency) {
        // Then a test could not be compiled against them either.
      }
    }
    return all.stream()
        .distinct()
        .collect(Collectors.groupingBy(member -> member instanceof Method ? member.getName() : ""));
  }

  /** Whether its constructors take an outer object first. */
  public static boolean isInner(Class<?> type) {
    return type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
  }

  static String name(Member member) {
    return member instanceof Constructor<?>
        ? member.getDeclaringClass().getSimpleName()
        : member.getName();
  }

  /** Such as {@code push(int)}, or a constant's name. */
  public static String signature(Member member, Function<Class<?>, String> typeName) {
    if (!(member instanceof Executable executable)) {
      return name(member);
    }
    return Stream.of(executable.getParameterTypes())
        .map(typeName)
        .collect(Collectors.joining(", ", name(member) + "(", ")"));
  }
}
