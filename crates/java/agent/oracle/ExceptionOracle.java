package statewalk.agent.oracle;

import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.time.DateTimeException;
import java.util.*;
import java.util.regex.Pattern;
import statewalk.agent.exec.SideEffects;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.Operation;
import statewalk.agent.wire.Fault;

/**
 * Tells an exception that a class has run into from one that it throws on purpose, or declares.
 * Whether the caller is to blame is for {@link CallerBlame} to say.
 */
public final class ExceptionOracle {
  /** How the JVM words the exceptions that it raises itself. */
  private static final Map<Class<?>, Pattern> RAISED_BY_THE_JVM =
      Map.of(
          NullPointerException.class,
              Pattern.compile(
                  "(?s)Cannot (invoke \"|(read|assign) field \"|read the array length|(load from|"
                      + "store to) \\S+ array|throw exception|(enter|exit) synchronized block).*"),
          ArrayIndexOutOfBoundsException.class,
              Pattern.compile("Index -?\\d+ out of bounds for length \\d+"),
          ArithmeticException.class, Pattern.compile("/ by zero"),
          ClassCastException.class,
              Pattern.compile("class \\S+ cannot be cast to class \\S+ \\(.*"),
          NegativeArraySizeException.class, Pattern.compile("-\\d+"),
          ArrayStoreException.class, Pattern.compile("\\S+[.$\\[]\\S+"));

  /** What the JDK throws at a caller that has made a mistake, and not for its environment. */
  private static final List<Class<?>> CALLER_MISTAKES =
      List.of(
          NullPointerException.class,
          IndexOutOfBoundsException.class,
          ArithmeticException.class,
          ClassCastException.class,
          NegativeArraySizeException.class,
          ArrayStoreException.class,
          NoSuchElementException.class,
          EmptyStackException.class,
          ConcurrentModificationException.class,
          IllegalArgumentException.class,
          IllegalStateException.class,
          IllegalMonitorStateException.class,
          UnsupportedOperationException.class,
          DateTimeException.class,
          BufferOverflowException.class,
          BufferUnderflowException.class);

  /** The interfaces whose changing methods are optional. */
  static final List<Class<?>> MAY_BE_READ_ONLY =
      List.of(Iterable.class, Map.class, Map.Entry.class, Iterator.class);

  /** The JDK's methods that a class calls in order to throw. */
  private static final Pattern CHECKS =
      Pattern.compile(
          "java\\.util\\.Objects\\..*|.*\\.(orElseThrow|\\w+Exact|cast|asSubclass|check\\w*)");

  /** The methods that may refuse an empty structure, by the JDK's own convention. */
  private static final Pattern TAKES_AN_ELEMENT =
      Pattern.compile(
          "(next|previous|pop|peek|take|dequeue)([A-Z]\\w*)?|(?i:(get|remove|delete|extract|find)?"
              + "(top|head|tail|element|first|last|min|max|only)?(key|entry|element|value)?)");

  private static final Pattern DIVIDES =
      Pattern.compile(
          "(floor|ceil|unsigned)?(?i:div|divided?|mod|modulo|remainder|quotient|reciprocal|inverse|invert)"
              + "([A-Z]\\w*)?");
  private static final int RECURSION_SAMPLE = 200;

  /**
   * A cache: the frames of one exception are asked for several times in a row, and are slow to get.
   */
  private static Throwable latest;

  private static List<StackTraceElement> latestFrames;

  private ExceptionOracle() {}

  /** The fault that the exception shows. Null if it is a deliberate refusal. */
  public static Fault judge(Operation operation, String signature, Throwable thrown) {
    if (thrown instanceof OutOfMemoryError) {
      return Fault.of("out_of_memory", signature, thrown, operation.fullName());
    } else if (thrown instanceof StackOverflowError) {
      return Fault.of("stack_overflow", signature, thrown, recursingMethod(thrown, signature));
    } else if (thrown instanceof AssertionError) {
      return Fault.of("assertion", signature, thrown, site(thrown, signature));
    } else if (thrown instanceof ExceptionInInitializerError && thrown.getCause() != null) {
      Throwable cause = thrown.getCause();
      String message = signature + " threw " + thrown + ": a static initialiser threw " + cause;
      return SideEffects.caused(cause)
          ? null
          : new Fault(
              "exception", message, "<clinit> " + site(cause, signature), Fault.stackOf(cause));
    } else if (wasRunInto(operation, thrown) && !DeclaredExceptions.includes(operation, thrown)) {
      String cause = thrown.getClass().getName() + " " + site(thrown, signature);
      return Fault.of("exception", signature, thrown, cause);
    }
    return null;
  }

  static boolean isAboutAnIndex(Throwable thrown) {
    return thrown instanceof IndexOutOfBoundsException
        || thrown instanceof NegativeArraySizeException
        || thrown instanceof BufferOverflowException
        || thrown instanceof BufferUnderflowException;
  }

  static boolean isDivisionByZero(Throwable thrown) {
    return thrown instanceof ArithmeticException
        && String.valueOf(thrown.getMessage()).matches("(?i).*(by zero|division undefined)");
  }

  /** The innermost line of the user's code. */
  public static String site(Throwable thrown, String otherwise) {
    List<StackTraceElement> frames = frames(thrown);
    return frames.stream()
        .filter(frame -> !isJdk(frame))
        .findFirst()
        .or(() -> frames.stream().findFirst())
        .map(Fault::location)
        .orElse(otherwise);
  }

  static List<StackTraceElement> frames(Throwable thrown) {
    if (thrown != latest) {
      latestFrames = Fault.framesOf(thrown.getStackTrace());
      latest = thrown;
    }
    return latestFrames;
  }

  /** The user's classes are in no named module. */
  static boolean isJdk(StackTraceElement frame) {
    return frame.getModuleName() != null;
  }

  /** Whether the JVM raised it, or a JDK class that the user's code called. */
  private static boolean wasRunInto(Operation operation, Throwable thrown) {
    if (!Loader.isJdk(thrown.getClass())
        || CALLER_MISTAKES.stream().noneMatch(type -> type.isInstance(thrown))) {
      return false;
    }
    List<StackTraceElement> frames = frames(thrown);
    int caller = 0;
    while (caller < frames.size() && isJdk(frames.get(caller))) {
      caller++;
    }
    if (frames.isEmpty() || isConventional(operation, thrown)) {
      return false;
    } else if (caller == 0 || caller == frames.size()) {
      Pattern pattern = RAISED_BY_THE_JVM.get(thrown.getClass());
      return pattern != null
          && !frames.get(0).getClassName().endsWith(".Preconditions")
          && pattern.matcher(String.valueOf(thrown.getMessage())).matches();
    }
    StackTraceElement called = frames.get(caller - 1);
    // A constructor reference that is given to orElseThrow leaves no frame of the user's.
    return !CHECKS.matcher(called.getClassName() + "." + called.getMethodName()).matches()
        && !frames.get(0).getMethodName().equals("orElseThrow")
        && !isForwarded(operation, called, thrown);
  }

  private static boolean isConventional(Operation operation, Throwable thrown) {
    boolean isEmpty =
        thrown instanceof NoSuchElementException || thrown instanceof EmptyStackException;
    return (isEmpty && TAKES_AN_ELEMENT.matcher(operation.name()).matches())
        || (isDivisionByZero(thrown) && DIVIDES.matcher(operation.name()).matches());
  }

  /** A method that hands its call on to the JDK's of the same name refuses what that refuses. */
  private static boolean isForwarded(
      Operation operation, StackTraceElement called, Throwable thrown) {
    // Any other class has made its own collection read-only by mistake.
    if (thrown instanceof UnsupportedOperationException
        && MAY_BE_READ_ONLY.stream().noneMatch(operation.owner::is)) {
      return false;
    }
    return called.getMethodName().equals(operation.name())
        && !(thrown instanceof IndexOutOfBoundsException
            || thrown instanceof NullPointerException
            || thrown instanceof ArithmeticException
            || thrown instanceof ConcurrentModificationException);
  }

  /** The same whichever method of the cycle the stack ran out in. */
  private static String recursingMethod(Throwable thrown, String otherwise) {
    List<StackTraceElement> frames = frames(thrown);
    return frames.stream()
        .skip(frames.size() / 2)
        .limit(RECURSION_SAMPLE)
        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
        .min(String::compareTo)
        .orElse(otherwise);
  }
}
