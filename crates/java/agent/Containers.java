package statewalk.agent;

import static statewalk.agent.Value.made;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import statewalk.agent.Types.Concrete;

/** Arrays, collections and their kin, with one element, with none and with two. */
final class Containers {
  /** A class that a collection can be copied into. */
  private record Kind<T>(Class<?> type, Function<T, Object> copy) {}

  private static final List<Kind<List<Object>>> COLLECTIONS =
      List.of(
          new Kind<>(ArrayList.class, ArrayList::new),
          new Kind<>(LinkedHashSet.class, LinkedHashSet::new),
          new Kind<>(TreeSet.class, TreeSet::new),
          new Kind<>(ArrayDeque.class, ArrayDeque::new),
          new Kind<>(LinkedList.class, LinkedList::new));
  private static final List<Kind<Map<Object, Object>>> MAPS =
      List.of(
          new Kind<>(LinkedHashMap.class, LinkedHashMap::new),
          new Kind<>(TreeMap.class, TreeMap::new));

  private final Types types;
  private final Function<Concrete, List<Value>> plainValues;

  Containers(Types types, Function<Concrete, List<Value>> plainValues) {
    this.types = types;
    this.plainValues = plainValues;
  }

  /** Empty for a type that is no container. */
  List<Value> of(Concrete type) {
    Class<?> raw = type.raw();
    if (raw.isArray()) {
      return fillings(type).map(items -> array(raw.componentType(), items)).toList();
    } else if (raw == Optional.class) {
      Stream<Value> present =
          plainValues.apply(type.argument(0)).stream().limit(1).map(Containers::optional);
      return Stream.concat(present, Stream.of(made("java.util.Optional.empty()", Optional::empty)))
          .toList();
    } else if (raw == java.util.Iterator.class) {
      return fillings(type)
          .map(items -> made(list(items) + ".iterator()", () -> make(items).iterator()))
          .toList();
    } else if (raw == Stream.class) {
      return fillings(type)
          .map(items -> made(list(items) + ".stream()", () -> make(items).stream()))
          .toList();
    } else if (raw == Map.Entry.class) {
      Stream<List<Value>> pairs = pairs(type).filter(pair -> !pair.isEmpty());
      return pairs
          .map(
              pair ->
                  made("java.util.Map.entry(" + Value.join(pair) + ")", () -> entry(make(pair))))
          .toList();
    } else if (Shape.isCollection(raw) || raw == Iterable.class) {
      return collections(type);
    }
    return List.of();
  }

  private List<Value> collections(Concrete type) {
    for (Kind<List<Object>> kind : COLLECTIONS) {
      if (type.raw().isAssignableFrom(kind.type())) {
        return fillings(type)
            .map(
                items ->
                    made(
                        copying(kind, type, 1, items.isEmpty() ? "" : list(items)),
                        () -> kind.copy().apply(make(items))))
            .toList();
      }
    }
    for (Kind<Map<Object, Object>> kind : MAPS) {
      if (type.raw().isAssignableFrom(kind.type())) {
        return pairs(type)
            .map(
                pair -> {
                  String source =
                      copying(
                          kind,
                          type,
                          2,
                          pair.isEmpty() ? "" : "java.util.Map.of(" + Value.join(pair) + ")");
                  return made(source, () -> kind.copy().apply(map(make(pair))));
                })
            .toList();
      }
    }
    return List.of();
  }

  private String copying(Kind<?> kind, Concrete type, int variables, String contents) {
    List<Concrete> arguments = Stream.of(0, 1).limit(variables).map(type::argument).toList();
    return "new " + types.name(kind.type()) + types.angled(arguments) + "(" + contents + ")";
  }

  private Stream<List<Value>> fillings(Concrete type) {
    List<Value> items = plainValues.apply(type.argument(0));
    return Stream.of(1, 0, 2)
        .filter(size -> size <= items.size())
        .map(size -> items.subList(0, size));
  }

  private Stream<List<Value>> pairs(Concrete type) {
    List<Value> keys = plainValues.apply(type.argument(0));
    List<Value> values = plainValues.apply(type.argument(1));
    boolean canFill = !keys.isEmpty() && !values.isEmpty();
    return canFill
        ? Stream.of(List.of(keys.get(0), values.get(0)), List.of())
        : Stream.of(List.of());
  }

  private Value array(Class<?> component, List<Value> items) {
    String source = "new " + types.name(component) + "[] {" + Value.join(items) + "}";
    return made(
        source,
        () -> {
          Object array = Array.newInstance(component, items.size());
          for (int index = 0; index < items.size(); index++) {
            Array.set(array, index, items.get(index).maker().call());
          }
          return array;
        });
  }

  private static Value optional(Value item) {
    return made(
        "java.util.Optional.of(" + item.source() + ")", () -> Optional.of(item.maker().call()));
  }

  private static String list(List<Value> items) {
    return "java.util.List.of(" + Value.join(items) + ")";
  }

  private static List<Object> make(List<Value> items) throws Exception {
    return List.of(Value.makeAll(items));
  }

  private static Object entry(List<Object> pair) {
    return Map.entry(pair.get(0), pair.get(1));
  }

  private static Map<Object, Object> map(List<Object> pair) {
    return pair.isEmpty() ? new HashMap<>() : Map.of(pair.get(0), pair.get(1));
  }
}
