package statewalk.agent;

import java.util.List;
import java.util.Map;

/**
 * Something wrong with the class.
 *
 * @param cause equal for all sightings of one bug
 */
record Fault(String kind, String message, String cause, List<String> stack) {
  private static final int DEEPEST_STACK = 20;
  private static final int MAX_MESSAGE = 1000;

  static Fault of(String kind, String signature, Throwable thrown, String cause) {
    return new Fault(kind, signature + " threw " + textOf(thrown), cause, stackOf(thrown));
  }

  static String textOf(Throwable thrown) {
    try {
      return thrown.toString();
    } catch (RuntimeException brokenMessage) {
      return thrown.getClass().getName();
    }
  }

  static List<String> stackOf(Throwable thrown) {
    return printable(List.of(thrown.getStackTrace()));
  }

  Map<String, ?> describe() {
    String brief = message.substring(0, Math.min(message.length(), MAX_MESSAGE));
    return Map.of("kind", kind, "message", brief, "cause", cause, "stack", stack);
  }

  /** The frames above the agent's own call. */
  static List<StackTraceElement> framesOf(List<StackTraceElement> frames) {
    int end = 0;
    while (end < frames.size() && !frames.get(end).getClassName().startsWith("statewalk.agent.")) {
      end++;
    }
    while (end > 0 && isReflection(frames.get(end - 1).getClassName())) {
      end--;
    }
    return frames.subList(0, end);
  }

  static List<String> printable(List<StackTraceElement> frames) {
    return framesOf(frames).stream().limit(DEEPEST_STACK).map(Fault::place).toList();
  }

  static String place(StackTraceElement frame) {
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
