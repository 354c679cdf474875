package faults;

import java.util.ArrayList;
import java.util.List;

public class Blunders {
  private String name = "a";
  private int[] slots = {1};
  private final List<String> items = new ArrayList<>(List.of("a"));

  public void clear() {
    name = null;
    slots = new int[0];
    items.clear();
  }

  public int jvmNull() {
    return name.length();
  }

  public int jvmIndex() {
    return slots[0];
  }

  public Object jdkNull() {
    return new StringBuilder(name);
  }

  public String jdkIndex() {
    return items.get(0);
  }
}
