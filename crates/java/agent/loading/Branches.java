package statewalk.agent.loading;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import statewalk.agent.bytecode.Opcodes;

/**
 * Records branch coverage, and the branch distance to each branch that no call has taken.
 * Instrumented classes call {@code jump}, {@code select}, {@code compare} and their kin.
 */
public final class Branches {
  /** A branch's number must fit the instruction that pushes it. */
  public static final int MAX = 1 << 16;

  /**
   * A call that takes more branches than this is assumed to loop. It is about a millisecond's
   * worth.
   */
  public static final int USUAL_ALLOWANCE = 200_000;

  private static final int MAX_CASES_MEASURED = 64;
  private static final int MAX_LETTERS_COMPARED = 32;

  /** For the first branch of each jump its opcode, and of each switch its keys. */
  private static final int[] opcodes = new int[MAX];

  private static final int[][] keys = new int[MAX][];
  private static final BitSet own = new BitSet();

  /** Those of methods that differ from the other build's. They are sought as the own ones are. */
  private static final BitSet changed = new BitSet();

  /** A "branch" for each changed method: it was called. */
  private static final BitSet entries = new BitSet();

  private static final boolean[] entered = new boolean[MAX];

  /** A third "branch" of a comparison by order: its operands are equal. Off-by-ones show there. */
  private static final BitSet boundaries = new BitSet();

  /** A "branch" for each replacement in a text: it has found something. */
  private static final BitSet replacements = new BitSet();

  private static int registered;

  private static final int[] counts = new int[MAX];
  private static final int[] taken = new int[MAX];
  private static int takenCount;

  /**
   * The least branch distance that any call has had, for each branch. Negative once it was taken.
   */
  private static final double[] records = new double[MAX];

  private static final Approach[] approaches = new Approach[MAX];
  private static final int[] approached = new int[MAX];
  private static int approachedCount;

  /** The operands of the latest comparison. The next jump is taken to test its result. */
  private static Object left;

  private static Object right;
  private static int allowance;

  /** Null between calls. */
  private static Thread caller;

  /** How near a comparison of these two has come to taking a branch. */
  public record Approach(double distance, Object left, Object right) {}

  /** Whose code a method is, and whether the other build has it otherwise. */
  record Origin(boolean isOwn, boolean isChanged) {
    boolean isSought() {
      return isOwn || isChanged;
    }
  }

  /** Receives the branches that a call took, and its distances to those that it did not. */
  public interface Listener {
    void took(int branch, int times);

    default void approached(int branch, Approach approach) {}
  }

  private Branches() {}

  /** A jump on how a value compares with 0. */
  public static void jump(int value, int site) {
    if (Thread.currentThread() == caller) {
      int branch = (char) site;
      int missed = takeJump(branch, holds(opcodes[branch] - Opcodes.IFEQ, value, 0));
      if (missed >= 0 && left != null) {
        approach(missed, distance(left, right), left, right);
      } else if (missed >= 0) {
        approach(missed, value, 0);
      }
      if (boundaries.get(branch + 2) && value != 0 && left != null) {
        approach(branch + 2, distance(left, right), left, right);
      } else {
        noteBoundary(branch, value, 0);
      }
      left = null;
    }
  }

  public static void jump(int one, int other, int site) {
    if (Thread.currentThread() == caller) {
      int branch = (char) site;
      int missed = takeJump(branch, holds(opcodes[branch] - Opcodes.IF_ICMPEQ, one, other));
      if (missed >= 0 && left instanceof String) {
        approach(missed, distance(left, right), left, right);
      } else if (missed >= 0) {
        approach(missed, one, other);
      }
      noteBoundary(branch, one, other);
      left = null;
    }
  }

  public static void jump(Object one, Object other, int site) {
    if (Thread.currentThread() == caller) {
      int branch = (char) site;
      boolean ifSame = opcodes[branch] == Opcodes.IF_ACMPEQ || opcodes[branch] == Opcodes.IFNULL;
      int missed = takeJump(branch, (one == other) == ifSame);
      if (missed >= 0) {
        approach(missed, 1, null, null);
      }
      left = null;
    }
  }

  /** A switch has a branch for each key, and then one for the default. */
  public static void select(int value, int site) {
    if (Thread.currentThread() == caller) {
      int first = (char) site;
      int[] cases = keys[first];
      int found = Arrays.binarySearch(cases, value);
      take(first + (found < 0 ? cases.length : found));
      for (int index = 0; index < Math.min(cases.length, MAX_CASES_MEASURED); index++) {
        if (index != found) {
          approach(first + index, value, cases[index]);
        }
      }
    }
  }

  /** A changed method begins. */
  public static void enter(int site) {
    entered[(char) site] = true;
    if (Thread.currentThread() == caller) {
      take((char) site);
    }
  }

  /** A changed static initialiser begins. That is no goal, since it cannot be reached again. */
  public static void initialise(int site) {
    entered[(char) site] = true;
  }

  /** The JDK returns the very text that it was given, if there was nothing to replace. */
  public static void replaced(Object result, int site) {
    if (Thread.currentThread() == caller) {
      int branch = (char) site;
      if (result != left && result != right) {
        take(branch);
      } else if (records[branch] >= 0) {
        approach(branch, distance(left, right), left, right);
      }
      left = null;
    }
  }

  public static void compare(Object receiver, Object argument) {
    if (Thread.currentThread() == caller && argument != null) {
      left = receiver;
      right = argument;
    }
  }

  public static void compare(Object receiver, int letter) {
    compare(receiver, receiver instanceof String ? String.valueOf((char) letter) : null);
  }

  public static int lcmp(long one, long other) {
    compare(one, (Object) other);
    return Long.compare(one, other);
  }

  public static int fcmpl(float one, float other) {
    return dcmpl(one, other);
  }

  public static int fcmpg(float one, float other) {
    return dcmpg(one, other);
  }

  public static int dcmpl(double one, double other) {
    compare(one, (Object) other);
    return one > other ? 1 : one == other ? 0 : -1;
  }

  public static int dcmpg(double one, double other) {
    compare(one, (Object) other);
    return one < other ? -1 : one == other ? 0 : 1;
  }

  /** Returns the number of its first branch, or -1 if the numbers have run out. */
  static synchronized int register(int opcode, int[] cases, Origin origin) {
    int first = registered;
    boolean isSought = origin.isSought();
    boolean isByOrder = isSought && opcode < Opcodes.IF_ACMPEQ && (opcode - Opcodes.IFEQ) % 6 >= 2;
    int end = first + (cases != null ? cases.length + 1 : isByOrder ? 3 : 2);
    if (end > (isSought ? MAX : MAX * 3 / 4)) {
      return -1;
    }
    opcodes[first] = opcode;
    keys[first] = cases;
    own.set(first, end, origin.isOwn());
    changed.set(first, end, origin.isChanged());
    boundaries.set(end - 1, isByOrder);
    Arrays.fill(records, first, end, Double.POSITIVE_INFINITY);
    registered = end;
    return first;
  }

  /** Registers a string replacement, as a switch without cases: it has one branch. */
  static synchronized int registerReplacement(Origin origin) {
    return registerSingle(origin, replacements);
  }

  static synchronized int registerEntry(Origin origin) {
    return registerSingle(origin, entries);
  }

  private static int registerSingle(Origin origin, BitSet kind) {
    int branch = register(Opcodes.LOOKUPSWITCH, new int[0], origin);
    if (branch >= 0) {
      kind.set(branch);
      entered[branch] = false;
    }
    return branch;
  }

  /** Whether the method of this entry has begun since the last call. */
  static boolean takeEntered(int entry) {
    boolean was = entered[entry];
    entered[entry] = false;
    return was;
  }

  /** Forgets all branches, before another class is tested. */
  public static synchronized void reset() {
    registered = 0;
    own.clear();
    changed.clear();
    entries.clear();
    boundaries.clear();
    replacements.clear();
  }

  /** Whether the branch is the class's own, or in a changed method. */
  public static boolean isSought(int branch) {
    return own.get(branch) || changed.get(branch);
  }

  public static boolean isChanged(int branch) {
    return changed.get(branch);
  }

  public static IntStream ownBranches() {
    return own.stream()
        .filter(branch -> !isBoundary(branch) && !replacements.get(branch) && !entries.get(branch));
  }

  public static boolean isBoundary(int branch) {
    return boundaries.get(branch);
  }

  /** Marks the branch as covered, so that no distance to it is measured any more. */
  public static void close(int branch) {
    records[branch] = -1;
  }

  public static void beginCall(int branchesAllowed) {
    caller = Thread.currentThread();
    allowance = branchesAllowed;
    left = null;
  }

  /** Returns whether the call kept within its allowance. The results wait for {@link #report}. */
  public static boolean endCall() {
    caller = null;
    return allowance >= 0;
  }

  /** Passes the last call's branches to the listener, if it is not null, and clears them. */
  public static void report(Listener listener) {
    while (takenCount > 0) {
      int branch = taken[--takenCount];
      if (listener != null) {
        listener.took(branch, counts[branch]);
      }
      counts[branch] = 0;
    }
    while (approachedCount > 0) {
      int branch = approached[--approachedCount];
      if (listener != null && records[branch] >= 0) {
        records[branch] = approaches[branch].distance();
        listener.approached(branch, approaches[branch]);
      }
      approaches[branch] = null;
    }
  }

  /** The conditions are numbered as the JVM's jumps are. */
  private static boolean holds(int condition, int one, int other) {
    return switch (condition) {
      case 0 -> one == other;
      case 1 -> one != other;
      case 2 -> one < other;
      case 3 -> one >= other;
      case 4 -> one > other;
      default -> one <= other;
    };
  }

  /** Returns the other branch of the jump, or -1 if that is closed. */
  private static int takeJump(int first, boolean jumps) {
    take(jumps ? first + 1 : first);
    int other = jumps ? first : first + 1;
    return records[other] < 0 ? -1 : other;
  }

  private static void noteBoundary(int first, int one, int other) {
    if (boundaries.get(first + 2) && one == other) {
      take(first + 2);
    } else if (boundaries.get(first + 2)) {
      approach(first + 2, one, other);
    }
  }

  private static void take(int branch) {
    if (counts[branch]++ == 0) {
      taken[takenCount++] = branch;
    }
    if (--allowance < 0) {
      Error overrun = new Error("the call loops for too long");
      // To end a static initialiser would leave its class broken for good.
      if (Arrays.stream(overrun.getStackTrace())
          .noneMatch(frame -> frame.getMethodName().equals("<clinit>"))) {
        throw overrun;
      }
      allowance = USUAL_ALLOWANCE;
    }
  }

  private static void approach(int branch, int one, int other) {
    double distance = 1 + Math.abs((double) one - other);
    if (isNearest(branch, distance)) {
      approach(branch, distance, one, other);
    }
  }

  private static void approach(int branch, double distance, Object one, Object other) {
    if (isNearest(branch, distance)) {
      if (approaches[branch] == null) {
        approached[approachedCount++] = branch;
      }
      approaches[branch] = new Approach(distance, one, other);
    }
  }

  private static boolean isNearest(int branch, double distance) {
    return distance <= records[branch]
        && (approaches[branch] == null || distance < approaches[branch].distance());
  }

  private static double distance(Object one, Object other) {
    if (one instanceof String text && other instanceof String wanted) {
      int shared = Math.min(MAX_LETTERS_COMPARED, Math.min(text.length(), wanted.length()));
      int distance = 1 + Math.abs(text.length() - wanted.length());
      for (int index = 0; index < shared; index++) {
        distance += text.charAt(index) == wanted.charAt(index) ? 0 : 1;
      }
      return distance;
    } else if (isPlainNumber(one) && isPlainNumber(other)) {
      double gap = Math.abs(((Number) one).doubleValue() - ((Number) other).doubleValue());
      return Double.isFinite(gap) ? 1 + gap : Double.MAX_VALUE;
    }
    // A pattern that refuses a text tells more than any other failed test.
    return one instanceof Pattern ? 1 : 2;
  }

  private static boolean isPlainNumber(Object value) {
    return value instanceof Number
        && Loader.isJdk(value.getClass())
        && !(value instanceof BigDecimal decimal && Math.abs(decimal.scale()) > 300)
        && !(value instanceof BigInteger whole && whole.bitLength() > 1000);
  }
}
