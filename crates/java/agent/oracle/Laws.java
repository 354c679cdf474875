package statewalk.agent.oracle;

import java.util.*;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The contracts of Java's own interfaces, each as a check and as the Java that shows a violation.
 */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class Laws {
  /** Takes the objects, and then any arguments. A check that throws has found no violation. */
  public interface Check {
    boolean holds(Object[] operands) throws Exception;
  }

  /**
   * One law of a type.
   *
   * @param call a method's name, if it is about the arguments of such calls; otherwise null
   * @param source lines of Java, in which {@code $0} and so on stand for the operands
   * @param operands how many of those there are
   */
  public record Law(
      Class<?> type, String call, String message, String source, int operands, Check check) {}

  static final Pattern OPERAND = Pattern.compile("(?<![\\w\"])\\$(\\d)");
  private static final int MAX_ELEMENTS = 1000;

  public static final List<Law> EQUALITY =
      List.of(
          one(Object.class, "equals is not reflexive", "assert $0.equals($0);", a -> a.equals(a)),
          one(
              Object.class,
              "equals(null) is true",
              "assert !$0.equals(null);",
              a -> !a.equals(null)),
          one(
              Object.class,
              "hashCode changes by itself",
              "assert $0.hashCode() == $0.hashCode();",
              a -> a.hashCode() == a.hashCode()),
          among(
              Object.class,
              "equals is not symmetric",
              "assert $0.equals($1) == $1.equals($0);",
              o -> o[0].equals(o[1]) == o[1].equals(o[0])),
          among(
              Object.class,
              "equal objects have different values of hashCode",
              "assert !$0.equals($1) || $0.hashCode() == $1.hashCode();",
              o -> !o[0].equals(o[1]) || o[0].hashCode() == o[1].hashCode()));

  private Laws() {}

  /** All laws, with those that are simplest to understand first. */
  static List<Law> all() {
    Law transitive =
        among(
            Object.class,
            "equals is not transitive",
            "assert !$0.equals($1) || !$1.equals($2) || $0.equals($2);",
            o -> !o[0].equals(o[1]) || !o[1].equals(o[2]) || o[0].equals(o[2]));
    Law prints =
        one(
            Object.class,
            "toString returns null",
            "assert $0.toString() != null;",
            a -> a.toString() != null);
    List<Law> ofObjects = List.of(transitive, prints);
    return Stream.of(EQUALITY, ofObjects, ofOrder(), ofIteration(), ofCollections(), ofMaps())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Law> ofOrder() {
    Comparator natural = Comparator.naturalOrder();
    return List.of(
        among(
            Comparable.class,
            "compareTo is not antisymmetric",
            "assert Integer.signum($0.compareTo($1)) == -Integer.signum($1.compareTo($0));",
            o -> isAntisymmetric(natural, o[0], o[1])),
        among(
            Comparable.class,
            "compareTo is not transitive",
            "assert $0.compareTo($1) > 0 || $1.compareTo($2) > 0 || $0.compareTo($2) <= 0;",
            o -> isTransitive(natural, o[0], o[1], o[2])),
        after(
            Comparator.class,
            "compare",
            "compare is not antisymmetric",
            "assert Integer.signum($0.compare($1, $2)) == -Integer.signum($0.compare($2, $1));",
            o -> isAntisymmetric((Comparator) o[0], o[1], o[2])),
        after(
            Comparator.class,
            "compare",
            "compare is not transitive",
            "assert $0.compare($1, $2) > 0 || $0.compare($2, $3) > 0 || $0.compare($1, $3) <= 0;",
            o -> isTransitive((Comparator) o[0], o[1], o[2], o[3])));
  }

  private static List<Law> ofIteration() {
    List<Law> laws = new ArrayList<>();
    for (Class<?> type : List.of(Iterable.class, Iterator.class)) {
      String start = type == Iterable.class ? "var it = $0.iterator();\n" : "var it = $0;\n";
      Function<Object, Iterator> open =
          own -> type == Iterable.class ? ((Iterable) own).iterator() : (Iterator) own;
      laws.add(
          one(
              type,
              "hasNext changes its answer when it is asked again",
              start + "assert it.hasNext() == it.hasNext();",
              a -> isSteady(open.apply(a))));
      laws.add(
          one(
              type,
              "next throws although hasNext is true",
              start + "while (it.hasNext()) it.next();",
              a -> deliversWhatItPromises(open.apply(a))));
      laws.add(
          one(
              type,
              "next returns although hasNext is false",
              start
                  + "while (it.hasNext()) it.next();\n"
                  + "try { it.next(); assert false; } catch (java.util.NoSuchElementException"
                  + " expected) {}",
              a -> refusesAtItsEnd(open.apply(a))));
    }
    return laws;
  }

  private static List<Law> ofCollections() {
    return List.of(
        one(
            Collection.class,
            "isEmpty disagrees with size",
            "assert $0.isEmpty() == ($0.size() == 0);",
            a -> a.isEmpty() == (a.size() == 0)),
        one(
            Collection.class,
            "size is not the number of elements",
            "int count = 0;\nfor (var each : $0) count++;\nassert count == $0.size();",
            a -> elementsOf(a.iterator()).size() == a.size()),
        one(
            Collection.class,
            "contains misses an element",
            "for (var each : $0.toArray()) assert $0.contains(each);",
            a -> Stream.of(a.toArray()).allMatch(a::contains)),
        one(
            List.class,
            "get disagrees with the iterator",
            "int count = 0;\n"
                + "for (var each : $0.toArray()) assert java.util.Objects.equals(each,"
                + " $0.get(count++));",
            Laws::isIndexedInOrder),
        one(
            List.class,
            "it does not equal a list of the same elements",
            "var copy = new java.util.ArrayList<>($0);\n"
                + "assert $0.equals(copy) && $0.hashCode() == copy.hashCode();",
            a -> isLike(a, new ArrayList(a))),
        one(
            Set.class,
            "a set holds an element twice",
            "assert new java.util.HashSet<>($0).size() == $0.toArray().length;",
            a -> new HashSet(a).size() == a.toArray().length),
        one(
            Queue.class,
            "poll does not give what peek showed",
            "assert java.util.Objects.equals($0.peek(), $0.poll());",
            a -> Objects.equals(a.peek(), a.poll())),
        after(
            Collection.class,
            "add",
            "it does not contain what was just added",
            "assert $0.contains($1);",
            o -> !o[2].equals(true) || ((Collection) o[0]).contains(o[1])),
        after(
            Set.class,
            "remove",
            "it still contains what was just removed",
            "assert !$0.contains($1);",
            o -> !((Set) o[0]).contains(o[1])),
        after(
            Collection.class,
            "clear",
            "it is not empty after clear",
            "assert $0.isEmpty();",
            o -> ((Collection) o[0]).isEmpty()));
  }

  private static List<Law> ofMaps() {
    return List.of(
        one(
            Map.class,
            "size disagrees with isEmpty or with the keys",
            "assert $0.isEmpty() == ($0.size() == 0) && $0.keySet().toArray().length == $0.size();",
            a -> a.isEmpty() == (a.size() == 0) && a.keySet().toArray().length == a.size()),
        one(
            Map.class,
            "containsKey misses a key",
            "for (var each : $0.keySet().toArray()) assert $0.containsKey(each);",
            a -> Stream.of(a.keySet().toArray()).allMatch(a::containsKey)),
        after(
            Map.class,
            "put",
            "get does not give what was just put",
            "assert java.util.Objects.equals($0.get($1), $2);",
            o -> Objects.equals(((Map) o[0]).get(o[1]), o[2])),
        after(
            Map.class,
            "remove",
            "it still has the key that was just removed",
            "assert !$0.containsKey($1);",
            o -> !((Map) o[0]).containsKey(o[1])),
        after(
            Map.class,
            "clear",
            "it is not empty after clear",
            "assert $0.isEmpty();",
            o -> ((Map) o[0]).isEmpty()));
  }

  private static <T> Law one(Class<T> type, String message, String source, Predicate<T> holds) {
    return among(type, message, source, operands -> holds.test(type.cast(operands[0])));
  }

  /** Its operands are objects of the type. */
  private static Law among(Class<?> type, String message, String source, Check check) {
    return after(type, null, message, source, check);
  }

  /** Its operands are the receiver, the arguments and the result of the last call. */
  private static Law after(Class<?> type, String call, String message, String source, Check check) {
    long operands = OPERAND.matcher(source).results().map(it -> it.group()).distinct().count();
    return new Law(type, call, message, source, (int) operands, check);
  }

  private static boolean isAntisymmetric(Comparator order, Object one, Object other) {
    return Integer.signum(order.compare(one, other)) == -Integer.signum(order.compare(other, one));
  }

  private static boolean isTransitive(Comparator order, Object low, Object middle, Object high) {
    return order.compare(low, middle) > 0
        || order.compare(middle, high) > 0
        || order.compare(low, high) <= 0;
  }

  private static boolean isSteady(Iterator iterator) {
    return iterator.hasNext() == iterator.hasNext();
  }

  private static boolean deliversWhatItPromises(Iterator iterator) {
    try {
      elementsOf(iterator);
      return true;
    } catch (NoSuchElementException broken) {
      return false;
    }
  }

  /** Any exception ends the check, and is judged when the search calls {@code next} itself. */
  private static boolean refusesAtItsEnd(Iterator iterator) {
    elementsOf(iterator);
    iterator.next();
    return false;
  }

  private static boolean isIndexedInOrder(List list) {
    int index = 0;
    for (Object each : list.toArray()) {
      if (!Objects.equals(each, list.get(index++))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isLike(Object own, Object copy) {
    return own.equals(copy) && own.hashCode() == copy.hashCode();
  }

  /** Throws if there seems to be no end. */
  private static List<Object> elementsOf(Iterator iterator) {
    List<Object> elements = new ArrayList<>();
    while (iterator.hasNext()) {
      elements.add(iterator.next());
      Objects.checkIndex(elements.size(), MAX_ELEMENTS);
    }
    return elements;
  }
}
