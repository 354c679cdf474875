package arguments;

import java.util.HashMap;
import java.util.Map;

public class Cache<K, V> {
  private final Map<K, V> map = new HashMap<>();

  public void put(K key, V value) {
    map.put(key, value);
  }

  public void get(K key) {
    assert map.get(key) == null : "hit";
  }
}
