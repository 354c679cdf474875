package statewalk.agent.model;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Chooses the lists of arguments that an operation is called with. */
public final class Tuples {
  private static final int MAX_PRODUCT = 40;
  private static final int MAX_SAMPLE = 16;

  private Tuples() {}

  /**
   * Every combination, if there are few. Otherwise some of the plainest, and then each value once,
   * beside the first values of the other pools.
   */
  static List<List<Value>> of(List<List<Value>> pools) {
    if (pools.stream().mapToDouble(List::size).reduce(1, (product, size) -> product * size)
        <= MAX_PRODUCT) {
      return product(pools, Integer.MAX_VALUE, MAX_PRODUCT);
    }
    Set<List<Value>> tuples = new LinkedHashSet<>(product(pools, 2, MAX_SAMPLE));
    List<Value> firsts = pools.stream().map(pool -> pool.get(0)).toList();
    for (int position = 0; position < pools.size(); position++) {
      for (Value value : pools.get(position)) {
        List<Value> varied = new ArrayList<>(firsts);
        varied.set(position, value);
        tuples.add(varied);
      }
    }
    return List.copyOf(tuples);
  }

  /** The first {@code max} combinations of the first {@code valuesEach} of each pool. */
  public static <T> List<List<T>> product(List<List<T>> pools, int valuesEach, int max) {
    List<List<T>> tuples = List.of(List.of());
    for (List<T> pool : pools) {
      List<List<T>> longer = new ArrayList<>();
      for (List<T> tuple : tuples) {
        for (T value : pool.subList(0, Math.min(pool.size(), valuesEach))) {
          List<T> next = new ArrayList<>(tuple);
          next.add(value);
          longer.add(next);
        }
      }
      tuples = longer.subList(0, Math.min(longer.size(), max));
    }
    return tuples;
  }
}
