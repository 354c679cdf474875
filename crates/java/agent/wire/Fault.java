package statewalk.agent.wire;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A bug that was seen in the class.
 *
 * @param cause equal for all sightings of one bug
 */
public record Fault(String kind, String message, String cause, List<String> stack) {
  private static final int MAX_FRAMES = 20;
  private static final int MAX_MESSAGE = 1000;

  public static Fault of(String kind, String signature, Throwable thrown, String cause) {
    return new Fault(kind, signature + " threw " + textOf(thrown), cause, stackOf(thrown));
  }

  public static Fault ofContract(Object object, String message) {
    return new Fault("contract", message, object.getClass().getName() + " " + message, List.of());
  }

  /** The same bug as this kind, with a remark before its message. */
  public Fault as(String otherKind, String remark) {
    return new Fault(otherKind, remark + ", " + message, cause, stack);
  }

  public static String textOf(Throwable thrown) {
    try {
      return thrown.toString();
    } catch (RuntimeException brokenMessage) {
      return thrown.getClass().getName();
    }
  }

  public static List<String> stackOf(Throwable thrown) {
    return printable(thrown.getStackTrace());
  }

  public Map<String, ?> describe() {
    String brief = message.substring(0, Math.min(message.length(), MAX_MESSAGE));
    return Map.of("kind", kind, "message", brief, "cause", cause, "stack", stack);
  }

  /** The frames above the agent's own call. */
  public static List<StackTraceElement> framesOf(StackTraceElement[] frames) {
    int end = 0;
    while (end < frames.length && !frames[end].getClassName().startsWith("statewalk.agent.")) {
      end++;
    }
    while (end > 0 && isReflection(frames[end - 1].getClassName())) {
      end--;
    }
    return Arrays.asList(frames).subList(0, end);
  }

  static List<String> printable(StackTraceElement[] frames) {
    return framesOf(frames).stream().limit(MAX_FRAMES).map(Fault::location).toList();
  }

  public static String location(StackTraceElement frame) {
    String file = frame.getFileName() == null ? "Unknown Source" : frame.getFileName();
    String line = frame.getLineNumber() > 0 ? ":" + frame.getLineNumber() : "";
    return frame.getClassName() + "." + frame.getMethodName() + "(" + file + line + ")";
  }

  private static boolean isReflection(String className) {
    return className.startsWith("jdk.internal.reflect.")
        || className.startsWith("java.lang.reflect.")
        || className.startsWith("java.lang.invoke.");
  }
}
