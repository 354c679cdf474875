package state;

import java.util.HashMap;
import java.util.Map;

/** "Aa" and "BB" share a bucket, so the order of the puts shows in the table. */
public class Mapped {
  private final Map<String, Integer> map = new HashMap<>();

  public void putOne() {
    map.put("Aa", 1);
  }

  public void putOther() {
    map.put("BB", 1);
  }

  public void wipe() {
    map.clear();
  }
}
