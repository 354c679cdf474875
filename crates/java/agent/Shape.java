package statewalk.agent;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * How the objects of one class count towards a state.
 *
 * @param tag stands for the class in a fingerprint
 * @param fields those that count, beside what {@code kind} says of the part that the JDK declares
 */
record Shape(long tag, Kind kind, List<Field> fields) {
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
  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return measure(type);
        }
      };

  static Shape of(Class<?> type) {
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
    boolean byFields = kind == Kind.FIELDS && !startsWithAny(level, OPAQUE) && !isCollection(level);
    for (; level != null; level = level.getSuperclass()) {
      for (Field field : startsWithAny(level, OPAQUE) ? List.<Field>of() : instanceFields(level)) {
        // These two say how a collection behaves, which its contents do not.
        boolean isSetting = List.of("comparator", "accessOrder").contains(field.getName());
        if (byFields || (isSetting && isCollection(level))) {
          fields.add(field);
        }
      }
    }
    fields.removeIf(field -> field.getName().equals("modCount"));
    return new Shape(tag, kind, List.copyOf(fields));
  }

  private static Kind kindOf(Class<?> jdkClass) {
    if (isCollection(jdkClass) && !Modifier.isAbstract(jdkClass.getModifiers())) {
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

  static boolean printsItself(Class<?> type) {
    try {
      return type.getMethod("toString").getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException | LinkageError unknown) {
      return false;
    }
  }

  static boolean isCollection(Class<?> type) {
    return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
  }

  /** Whether the class, with those nested in it, holds nothing but data. */
  static boolean isJdkData(Class<?> type) {
    return isCollection(type)
        || Set.of(
                Collections.class,
                Arrays.class,
                BitSet.class,
                Date.class,
                Random.class,
                StringJoiner.class)
            .contains(type)
        || type.getName().equals("java.util.ImmutableCollections")
        || type.getName().equals("java.util.Optional");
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

  static Object read(Field field, Object owner) {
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
