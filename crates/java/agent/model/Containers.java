package statewalk.agent.model;

import java.util.*;
import java.util.stream.Stream;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Items;

/** Puts values into arrays, collections and their kin. */
public final class Containers {
  /** The first that fits is used. */
  private static final List<Class<?>> KINDS =
      List.of(
          ArrayList.class,
          LinkedHashSet.class,
          TreeSet.class,
          ArrayDeque.class,
          LinkedList.class,
          LinkedHashMap.class,
          TreeMap.class);

  private final Types types;
  private final Map<List<Object>, Operation> operations = new HashMap<>();

  public Containers(Types types) {
    this.types = types;
  }

  /** That of its elements, or those of its keys and values. Empty if it is no container. */
  public static List<Concrete> contentsOf(Concrete type) {
    Class<?> raw = type.raw();
    Class<?> kind = kindFor(raw);
    if (raw == Map.Entry.class || (kind != null && type.is(Map.class))) {
      return List.of(type.argument(0), type.argument(1));
    }
    boolean isOther = List.of(Optional.class, Iterator.class, Stream.class).contains(raw);
    return raw.isArray() || kind != null || isOther ? List.of(type.argument(0)) : List.of();
  }

  /** How many elements or pairs it is given in the exhaustive walk, the plainest first. */
  static List<Integer> sizesOf(Concrete type) {
    boolean isSingle = type.raw() == Optional.class || type.is(Map.class);
    return type.raw() == Map.Entry.class ? List.of(1) : isSingle ? List.of(1, 0) : List.of(1, 0, 2);
  }

  public static boolean canHold(Concrete type, int size) {
    boolean isSingle =
        type.raw() == Optional.class || (type.is(Map.class) && !mayBeSorted(type.argument(0)));
    return type.raw() == Map.Entry.class ? size == 1 : !isSingle || size <= 1;
  }

  /** What is given for an Object is mostly a string. */
  private static boolean mayBeSorted(Concrete key) {
    return key.is(Comparable.class) || key.raw() == Object.class;
  }

  /** A map's items are its keys and values in turn. */
  public Value holding(Concrete type, List<Value> items) {
    Class<?> raw = type.raw();
    List<Concrete> contents = contentsOf(type);
    Value list = Items.listOf(contents.get(0), items);
    if (raw.isArray()) {
      return new Items(type, items);
    } else if (raw == Optional.class) {
      return call(Concrete.of(raw), items.isEmpty() ? "empty" : "of", null, items);
    } else if (raw == Map.Entry.class) {
      return call(Concrete.of(Map.class), "entry", null, items);
    } else if (raw == Iterator.class || raw == Stream.class) {
      return call(list.type(), raw == Stream.class ? "stream" : "iterator", list, List.of());
    }
    Value source = type.is(Map.class) ? call(Concrete.of(Map.class), "of", null, items) : list;
    if (type.is(Map.class) && items.size() > 2 && kindFor(raw) != TreeMap.class) {
      // Map.of has another order in each JVM.
      source = call(new Concrete(TreeMap.class, contents), null, null, List.of(source));
    }
    Concrete copy = new Concrete(kindFor(raw), contents);
    return call(copy, null, null, items.isEmpty() ? List.of() : List.of(source));
  }

  private static Class<?> kindFor(Class<?> wanted) {
    boolean isContainer = isCollection(wanted) || wanted == Iterable.class;
    for (Class<?> kind : isContainer ? KINDS : List.<Class<?>>of()) {
      if (wanted.isAssignableFrom(kind)) {
        return kind;
      }
    }
    return null;
  }

  /** The name is null for a constructor, which copies a collection or a map. */
  private Value call(Concrete owner, String name, Value receiver, List<Value> arguments) {
    Class<?> given = owner.is(Map.class) ? Map.class : Collection.class;
    int arity = arguments.size();
    Operation operation =
        operations.computeIfAbsent(
            List.of(owner, String.valueOf(name), arity),
            key -> Operation.find(owner, name, Collections.nCopies(arity, given), types));
    return new Invocation(operation, receiver, arguments);
  }

  public static boolean isCollection(Class<?> type) {
    return Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
  }

  /** Whether the class, with those nested in it, holds nothing but data. */
  public static boolean isJdkData(Class<?> type) {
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
}
