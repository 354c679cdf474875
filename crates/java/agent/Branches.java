package statewalk.agent;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Counts the branches that the class under test takes. It is public for that class to call. */
public final class Branches {
  /** A branch's number must fit the instruction that pushes it. */
  static final int MOST = Short.MAX_VALUE;

  private static final int MOST_PER_CALL = 200_000;

  private static final int[] counts = new int[MOST];
  private static final int[] taken = new int[MOST];
  private static final Set<String> watched = new HashSet<>();
  private static final Map<String, byte[]> probed = new HashMap<>();
  private static int takenCount;
  private static int allowance;
  private static int numbered;
  private static boolean mayReadClock;

  /** Null between calls. */
  private static Thread caller;

  /** Is told of a branch, and of how often it was taken. */
  interface Listener {
    void took(int branch, int times);
  }

  private Branches() {}

  /** Ends a call that loops for too long to make a good test. */
  public static void take(int branch) {
    if (Thread.currentThread() != caller) {
      return;
    }
    if (counts[branch]++ == 0) {
      taken[takenCount++] = branch;
    }
    if (--allowance < 0) {
      throw new Error("the call loops for too long");
    }
  }

  /** From the next loading on: the class, its superclasses, and all that is nested in them. */
  static void watch(Class<?> subject) {
    for (Class<?> type = subject; type != null; type = type.getSuperclass()) {
      watched.add(outermost(type.getName()));
    }
  }

  static boolean mayReadClock() {
    return mayReadClock;
  }

  static void beginCall() {
    caller = Thread.currentThread();
    allowance = MOST_PER_CALL;
  }

  /** Returns whether the call kept within its allowance. */
  static boolean endCall(Listener listener) {
    caller = null;
    while (takenCount > 0) {
      int branch = taken[--takenCount];
      listener.took(branch, counts[branch]);
      counts[branch] = 0;
    }
    return allowance >= 0;
  }

  /**
   * Null while nothing is watched. Otherwise every class comes from here, since a sealed or signed
   * package cannot have some that do and some that do not.
   */
  static synchronized byte[] classFile(String name, ClassLoader loader)
      throws ClassNotFoundException {
    if (watched.isEmpty() || probed.containsKey(name)) {
      return probed.get(name);
    }
    try (InputStream file = loader.getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (file == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = file.readAllBytes();
      if (watched.contains(outermost(name))) {
        Instrumenter instrumenter = new Instrumenter(bytes, numbered);
        bytes = instrumenter.rewrite();
        numbered = instrumenter.nextBranch();
        mayReadClock |= instrumenter.namesAClock();
      }
      probed.put(name, bytes);
      return bytes;
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    }
  }

  private static String outermost(String name) {
    return name.split("\\$", 2)[0];
  }
}
