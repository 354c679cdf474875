package statewalk.agent.loading;

import java.util.HashMap;
import java.util.Map;

/**
 * The JVM says why a static initialiser failed only to its first caller. This gives later callers
 * the same error, as each would get in a JVM of its own.
 */
public final class FailedInitialisers {
  private static final String LATER = "Could not initialize class ";
  private static final Map<String, LinkageError> FIRST_ERRORS = new HashMap<>();

  private FailedInitialisers() {}

  public static synchronized void reset() {
    FIRST_ERRORS.clear();
  }

  public static synchronized LinkageError firstOf(LinkageError error) {
    String message = String.valueOf(error.getMessage());
    if (message.startsWith(LATER)) {
      return FIRST_ERRORS.getOrDefault(message.substring(LATER.length()), error);
    }
    boolean isWrapper = error instanceof ExceptionInInitializerError && error.getCause() != null;
    for (StackTraceElement frame : (isWrapper ? error.getCause() : error).getStackTrace()) {
      if (frame.getMethodName().equals("<clinit>")) {
        FIRST_ERRORS.putIfAbsent(frame.getClassName(), error);
      }
    }
    return error;
  }
}
