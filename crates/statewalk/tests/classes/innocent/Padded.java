package innocent;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** It may hold nulls, and leaves the checking of its arguments to its list. */
public class Padded {
  private final List<String> items = new ArrayList<>(List.of("a"));

  public void pad() {
    items.add(null);
  }

  public List<String> sorted(Comparator<String> order) {
    return items.stream().sorted(order).toList();
  }

  public void insert(int index, Collection<String> more) {
    items.addAll(index, more);
  }
}
