package innocent;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

public class Identified {
  private final Object lock = new Object();
  private final Set<Object> tokens = new HashSet<>(List.of(new Object(), new Object()));

  public int id() {
    return System.identityHashCode(this);
  }

  @Override
  public String toString() {
    return super.toString() + lock + tokens;
  }
}
