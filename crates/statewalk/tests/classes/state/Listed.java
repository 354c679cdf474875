package state;

import java.util.ArrayList;
import java.util.List;

public class Listed {
  private final List<String> items = new ArrayList<>();

  public void add() {
    if (items.size() < 2) {
      items.add("x");
    }
  }

  public void clear() {
    items.clear();
  }
}
