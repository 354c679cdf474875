package state;

import java.util.ArrayList;
import java.util.List;

public class StaticList {
  private static final List<String> NAMES = new ArrayList<>();
  private int added;

  public void add() {
    NAMES.add("x");
    added++;
    assert NAMES.size() == added;
  }
}
