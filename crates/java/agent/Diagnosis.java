package statewalk.agent;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import statewalk.agent.Value.Nature;

/** Decides whether what a sequence did is the class's fault, or its purpose, or the caller's. */
final class Diagnosis {
  /** How the JVM words the exceptions that it raises itself. */
  private static final Pattern JVM_NULL =
      Pattern.compile(
          "Cannot (invoke \"|(read|assign) field \"|read the array length|(load from|store to) \\S+"
              + " array|throw exception|(enter|exit) synchronized block).*",
          Pattern.DOTALL);

  private static final Pattern JVM_INDEX =
      Pattern.compile("Index -?\\d+ out of bounds for length \\d+");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");
  private static final int RECURSION_SAMPLE = 200;

  private final Catalog catalog;
  private final List<Call> earlier;
  private final Call last;

  /** What another call throws in place of the last one, or null. */
  private final IntFunction<Throwable> instead;

  Diagnosis(Catalog catalog, List<Call> earlier, Call last, IntFunction<Throwable> instead) {
    this.catalog = catalog;
    this.earlier = earlier;
    this.last = last;
    this.instead = instead;
  }

  boolean hasExtremeArgument() {
    return anyArgumentIs(Nature.EXTREME);
  }

  /** Null if throwing was in order. */
  Fault ofThrown(Throwable thrown, boolean changed) {
    if (Unusable.isMissingClass(thrown) || thrown instanceof UnsupportedClassVersionError) {
      throw new Unusable(
          Unusable.because(signature(), (LinkageError) thrown).getMessage()
              + ", or leave the method out with --skip");
    } else if (thrown instanceof OutOfMemoryError) {
      return hasExtremeArgument() ? null : fault("out_of_memory", thrown, owner() + signature());
    } else if (thrown instanceof StackOverflowError) {
      return hasExtremeArgument() ? null : fault("stack_overflow", thrown, recursingMethod(thrown));
    } else if (thrown instanceof AssertionError) {
      return fault("assertion", thrown, site(thrown));
    } else if (isBlunder(thrown)) {
      return fault("exception", thrown, thrown.getClass().getName() + " " + site(thrown));
    } else if (changed) {
      String message = signature() + " changed the state and then threw " + describe(thrown);
      return new Fault(
          "changed_then_threw",
          message,
          owner() + signature() + thrown.getClass().getName(),
          stack(thrown));
    }
    return null;
  }

  /** Two runs of the sequence ended differently. */
  Fault ofDifference(boolean inResult) {
    boolean creates = last.operation().creates() && !inResult;
    String message =
        creates
            ? " makes a different state each time, so its states cannot be recognised"
            : inResult
                ? " gave different results for the same calls"
                : " led to different states after the same calls";
    return new Fault(
        creates ? "random_start" : "random",
        signature() + message,
        owner() + signature(),
        List.of());
  }

  private boolean isBlunder(Throwable thrown) {
    if (thrown instanceof NullPointerException) {
      return !anyArgumentIs(Nature.NULL)
          && wasRunInto(thrown, JVM_NULL)
          && !isInGivenComparator(thrown);
    }
    return thrown instanceof IndexOutOfBoundsException
        && !last.has(Nature.NULL)
        && !isOutOfRange(thrown)
        && wasRunInto(thrown, JVM_INDEX)
        && !dependsOnAnIndex(thrown);
  }

  /** The comparators that are given as arguments refuse null, which is not the class's choice. */
  private boolean isInGivenComparator(Throwable thrown) {
    return last.source().contains("java.util.Comparator.")
        && frames(thrown).stream()
            .map(StackTraceElement::getClassName)
            .anyMatch(
                name ->
                    name.endsWith("$NaturalOrderComparator")
                        || name.endsWith("$ReverseComparator"));
  }

  /** Whether the JVM raised it, or a JDK class that the user's code called, and not a check. */
  private static boolean wasRunInto(Throwable thrown, Pattern jvmWording) {
    List<StackTraceElement> frames = frames(thrown);
    int caller = 0;
    while (caller < frames.size() && isJdk(frames.get(caller))) {
      caller++;
    }
    if (caller > 0 && caller < frames.size()) {
      // A constructor reference that is given to orElseThrow leaves no frame of the user's.
      return !frames.get(caller - 1).getClassName().equals("java.util.Objects")
          && !frames.get(0).getMethodName().equals("orElseThrow");
    }
    boolean isJvmsClass =
        thrown.getClass() == NullPointerException.class
            || thrown.getClass() == ArrayIndexOutOfBoundsException.class;
    boolean isCheck = !frames.isEmpty() && frames.get(0).getClassName().endsWith(".Preconditions");
    return !frames.isEmpty()
        && isJvmsClass
        && !isCheck
        && jvmWording.matcher(String.valueOf(thrown.getMessage())).matches();
  }

  /** Whether a number in the sequence is out of any range, or is the very index that failed. */
  private boolean isOutOfRange(Throwable thrown) {
    if (anyArgumentIs(Nature.NEGATIVE) || hasExtremeArgument()) {
      return true;
    }
    Matcher index = NUMBER.matcher(String.valueOf(thrown.getMessage()));
    return index.find()
        && earlier.stream()
            .filter(call -> !call.operation().creates())
            .flatMap(call -> call.arguments().stream())
            .anyMatch(argument -> String.valueOf(argument.whole()).equals(index.group()));
  }

  /** An argument is to blame if other numbers in its place fare differently. */
  private boolean dependsOnAnIndex(Throwable thrown) {
    if (last.arguments().stream().allMatch(argument -> argument.whole() == null)) {
      return false;
    }
    String message = thrown.getMessage();
    for (int id = 0; id < catalog.calls().size(); id++) {
      Call other = catalog.call(id);
      if (other.operation() == last.operation() && differsOnlyInPlainNumbers(other)) {
        Throwable theirs = instead.apply(id);
        boolean isRefused = theirs != null && !(theirs instanceof IndexOutOfBoundsException);
        if (theirs == null || (!isRefused && !Objects.equals(theirs.getMessage(), message))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean differsOnlyInPlainNumbers(Call other) {
    for (int index = 0; index < last.arguments().size(); index++) {
      Value theirs = other.arguments().get(index);
      if (theirs != last.arguments().get(index) && (theirs.whole() == null || !theirs.isPlain())) {
        return false;
      }
    }
    return other != last;
  }

  private boolean anyArgumentIs(Nature nature) {
    return last.has(nature) || earlier.stream().anyMatch(call -> call.has(nature));
  }

  /** The innermost line of the user's code. */
  private String site(Throwable thrown) {
    List<StackTraceElement> frames = frames(thrown);
    return frames.stream()
        .filter(frame -> !isJdk(frame))
        .findFirst()
        .or(() -> frames.stream().findFirst())
        .map(Fault::place)
        .orElse(signature());
  }

  /** The same whichever method of the cycle the stack ran out in. */
  private String recursingMethod(Throwable thrown) {
    List<StackTraceElement> frames = frames(thrown);
    return frames.stream()
        .skip(frames.size() / 2)
        .limit(RECURSION_SAMPLE)
        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
        .min(String::compareTo)
        .orElse(signature());
  }

  private Fault fault(String kind, Throwable thrown, String cause) {
    return new Fault(kind, signature() + " threw " + describe(thrown), cause, stack(thrown));
  }

  private String signature() {
    return last.operation().signature();
  }

  private String owner() {
    return last.operation().member().getDeclaringClass().getName() + ".";
  }

  private static String describe(Throwable thrown) {
    try {
      return thrown.toString();
    } catch (RuntimeException brokenMessage) {
      return thrown.getClass().getName();
    }
  }

  private static List<StackTraceElement> frames(Throwable thrown) {
    return Fault.framesOf(Arrays.asList(thrown.getStackTrace()));
  }

  private static List<String> stack(Throwable thrown) {
    return Fault.printable(Arrays.asList(thrown.getStackTrace()));
  }

  /** The user's classes are in no named module. */
  private static boolean isJdk(StackTraceElement frame) {
    return frame.getModuleName() != null;
  }
}
