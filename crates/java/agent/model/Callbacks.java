package statewalk.agent.model;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** What the latest operation has told the listeners that it was given. */
public final class Callbacks {
  private static final int MAX_KEPT = 32;
  private static final List<Callback> LATEST = new ArrayList<>();

  /** A call of a stub's method. */
  public record Callback(Method method, Object[] arguments) {}

  private static Thread caller;

  private Callbacks() {}

  /** Empty if there were too many, since which of them came first may be chance. */
  public static synchronized List<Callback> latest() {
    return LATEST.size() > MAX_KEPT ? List.of() : List.copyOf(LATEST);
  }

  static synchronized void begin() {
    LATEST.clear();
    caller = Thread.currentThread();
  }

  /**
   * How often a comparator or a predicate is asked is up to the class, so only methods that return
   * nothing count. Those of another thread may come at any time.
   */
  static synchronized void note(Method method, Object[] arguments) {
    boolean counts = method.getReturnType() == void.class && Thread.currentThread() == caller;
    if (counts && LATEST.size() <= MAX_KEPT) {
      LATEST.add(new Callback(method, arguments == null ? new Object[0] : arguments));
    }
  }
}
