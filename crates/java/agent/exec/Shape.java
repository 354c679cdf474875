package statewalk.agent.exec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import statewalk.agent.loading.Loader;
import statewalk.agent.loading.PerClass;
import statewalk.agent.model.Containers;

/**
 * How the objects of one class count towards a state.
 *
 * @param tag stands for the class in a fingerprint
 * @param fields those that count, beside what {@code kind} says of the part that the JDK declares
 */
public record Shape(long tag, Kind kind, List<Field> fields) {
  enum Kind {
    FIELDS,
    /** By its text, since its fields hold caches or spare capacity. */
    TEXT,
    ORDERED_CONTENTS,
    UNORDERED_CONTENTS
  }

  private static final List<String> BY_TEXT =
      List.of(
          "java.math.",
          "java.time.",
          "java.net.UR",
          "java.io.File",
          "java.io.StringWriter",
          "java.io.ByteArrayOutputStream",
          "java.util.regex.Pattern",
          "java.util.Locale",
          "java.util.Currency",
          "java.util.StringJoiner",
          "java.util.BitSet",
          "java.lang.Class",
          "java.lang.String",
          "java.util.concurrent.atomic.LongAdder",
          "sun.nio.fs.UnixPath",
          "sun.nio.cs.");

  /** The JDK's machinery, which is no part of any object's own state. */
  private static final List<String> OPAQUE =
      List.of(
          "java.lang.Enum",
          "java.lang.Thread",
          "java.lang.ClassLoader",
          "java.lang.Module",
          "java.lang.Throwable",
          "java.lang.ref.",
          "java.io.Print",
          "java.util.Random",
          "java.util.SplittableRandom",
          "java.util.Timer",
          "java.util.concurrent.Thread",
          "java.util.concurrent.Executors",
          "java.util.concurrent.ForkJoin",
          "java.util.concurrent.ScheduledThread");

  private static final AtomicInteger LAMBDAS = new AtomicInteger();
  private static final PerClass<Shape> SHAPES = new PerClass<>(Shape::measure);

  public static Shape of(Class<?> type) {
    return SHAPES.get(type);
  }

  private static Shape measure(Class<?> type) {
    // A lambda's name holds an address.
    boolean isNamed = !type.isHidden() && !Proxy.isProxyClass(type);
    long tag =
        isNamed
            ? Fingerprinter.ofText(type.getName())
            : type.isHidden() ? LAMBDAS.incrementAndGet() : 0;
    List<Field> fields = new ArrayList<>();
    Class<?> level = type;
    for (; !Loader.isJdk(level); level = level.getSuperclass()) {
      fields.addAll(instanceFields(level));
    }
    Kind kind = kindOf(level);
    boolean byFields =
        kind == Kind.FIELDS && !startsWithAny(level, OPAQUE) && !Containers.isCollection(level);
    for (; level != null; level = level.getSuperclass()) {
      for (Field field : startsWithAny(level, OPAQUE) ? List.<Field>of() : instanceFields(level)) {
        // These two say how a collection behaves, which its contents do not.
        boolean isSetting = List.of("comparator", "accessOrder").contains(field.getName());
        if (byFields || (isSetting && Containers.isCollection(level))) {
          fields.add(field);
        }
      }
    }
    fields.removeIf(field -> field.getName().equals("modCount"));
    return new Shape(tag, kind, List.copyOf(fields));
  }

  private static Kind kindOf(Class<?> jdkClass) {
    if (Containers.isCollection(jdkClass) && !Modifier.isAbstract(jdkClass.getModifiers())) {
      boolean isOrdered =
          Stream.of(
                      List.class,
                      SortedSet.class,
                      SortedMap.class,
                      LinkedHashSet.class,
                      LinkedHashMap.class)
                  .anyMatch(ordered -> ordered.isAssignableFrom(jdkClass))
              || jdkClass.getNestHost() == LinkedHashMap.class
              // A wrapper may wrap something ordered.
              || jdkClass.getNestHost() == Collections.class
              || jdkClass.getSimpleName().startsWith("CopyOnWrite")
              || (Queue.class.isAssignableFrom(jdkClass)
                  && !jdkClass.getName().contains("Priority"));
      return isOrdered ? Kind.ORDERED_CONTENTS : Kind.UNORDERED_CONTENTS;
    }
    return startsWithAny(jdkClass, BY_TEXT) && printsItself(jdkClass) ? Kind.TEXT : Kind.FIELDS;
  }

  public static boolean printsItself(Class<?> type) {
    try {
      return type.getMethod("toString").getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException | LinkageError unknown) {
      return false;
    }
  }

  /** Those that can be read, by name. */
  static List<Field> instanceFields(Class<?> type) {
    return Stream.of(declaredFields(type))
        .filter(field -> !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible())
        .sorted(Comparator.comparing(Field::getName))
        .toList();
  }

  static Field[] declaredFields(Class<?> type) {
    try {
      return type.getDeclaredFields();
    } catch (LinkageError optionalDependency) {
      return new Field[0];
    }
  }

  public static Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private static boolean startsWithAny(Class<?> type, List<String> prefixes) {
    return prefixes.stream().anyMatch(type.getName()::startsWith);
  }
}
