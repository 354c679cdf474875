package statewalk.agent;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A class's public members, always in one order: by name, parameter count and signature. */
final class Members {
  private static final Comparator<Executable> ORDER =
      Comparator.comparing(Executable::getName)
          .thenComparingInt(Executable::getParameterCount)
          .thenComparing(member -> signature(member, Class::getSimpleName))
          .thenComparing(Executable::toString);

  private Members() {}

  /** All that makes one: constructors, then static factories, then constants. */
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
    Stream.of(type.getFields())
        .filter(
            field ->
                Modifier.isStatic(field.getModifiers()) && Modifier.isFinal(field.getModifiers()))
        .filter(field -> type.isAssignableFrom(field.getType()))
        .sorted(Comparator.comparing(Field::getName))
        .forEach(creators::add);
    return creators;
  }

  static List<Method> staticMethods(Class<?> type) {
    return Stream.of(type.getMethods())
        .filter(method -> Modifier.isStatic(method.getModifiers()) && !method.isSynthetic())
        .sorted(ORDER)
        .toList();
  }

  static List<Method> instanceMethods(Class<?> type) {
    Map<String, Method> bySignature = new LinkedHashMap<>();
    List<Method> all =
        Stream.of(type.getMethods())
            .filter(method -> !Modifier.isStatic(method.getModifiers()))
            .sorted(ORDER)
            .toList();
    for (Method method : all) {
      if (!method.isSynthetic() || isOnlyWayIn(method, all)) {
        bySignature.putIfAbsent(signature(method, Class::getName), method);
      }
    }
    return List.copyOf(bySignature.values());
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
          && all.stream()
              .noneMatch(
                  other ->
                      !other.isSynthetic()
                          && signature(other, Class::getName)
                              .equals(signature(bridge, Class::getName)));
    } catch (NoSuchMethodException generic) {
      return false;
    }
  }

  /** Whether Object has a public method with this name and these parameters. */
  static boolean isLikeObjects(Method method) {
    return Stream.of(Object.class.getMethods())
        .anyMatch(
            own ->
                own.getName().equals(method.getName())
                    && Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
  }

  /** Whether its constructors take an outer object first. */
  static boolean isInner(Class<?> type) {
    return type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
  }

  static String name(Member member) {
    return member instanceof Constructor<?>
        ? member.getDeclaringClass().getSimpleName()
        : member.getName();
  }

  /** Such as {@code push(int)}, or a constant's name. */
  static String signature(Member member, Function<Class<?>, String> typeName) {
    if (!(member instanceof Executable executable)) {
      return name(member);
    }
    return Stream.of(executable.getParameterTypes())
        .map(typeName)
        .collect(Collectors.joining(", ", name(member) + "(", ")"));
  }

  /** What the member itself throws comes wrapped in an {@link InvocationTargetException}. */
  static Object use(Member member, Object receiver, Object[] arguments)
      throws ReflectiveOperationException {
    if (member instanceof Method method) {
      return method.invoke(receiver, arguments);
    }
    return member instanceof Constructor<?> constructor
        ? constructor.newInstance(arguments)
        : ((Field) member).get(null);
  }
}
