package faults;

import java.util.ArrayList;
import java.util.List;

public class Hoards {
  private final List<long[]> hoard = new ArrayList<>();
  private boolean armed;

  public void arm() {
    armed = true;
  }

  public void fire() {
    while (armed) {
      hoard.add(new long[1000]);
    }
  }

  public void later() {
    assert !armed;
  }
}
