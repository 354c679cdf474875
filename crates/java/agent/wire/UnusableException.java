package statewalk.agent.wire;

import java.util.List;
import java.util.Map;

/** The class cannot be walked. The message names the cause and the remedy. */
public final class UnusableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<String> candidates;

  /** The class is as it should be, but has nothing that can be called. */
  private final boolean isOutOfReach;

  public UnusableException(String message) {
    this(message, List.of(), false);
  }

  /** For a class that was not found: its name, followed by the names of all that there are. */
  public UnusableException(String message, List<String> candidates) {
    this(message, candidates, false);
  }

  private UnusableException(String message, List<String> candidates, boolean isOutOfReach) {
    super(message);
    this.candidates = candidates;
    this.isOutOfReach = isOutOfReach;
  }

  public static UnusableException outOfReach(String message) {
    return new UnusableException(message, List.of(), true);
  }

  public Map<String, ?> describe() {
    return Map.of(
        "unusable",
        Map.of("message", getMessage(), "candidates", candidates, "is_out_of_reach", isOutOfReach));
  }

  public static UnusableException because(String user, LinkageError error) {
    if (error instanceof UnsupportedClassVersionError) {
      return new UnusableException(
          user
              + " needs a class file that is too new for this JVM, Java "
              + Runtime.version().feature()
              + ". Set JAVA_HOME to a newer JDK, or compile with --release ("
              + error.getMessage()
              + ")");
    }
    if (isMissingClass(error)) {
      return new UnusableException(
          user
              + " needs "
              + error.getCause().getMessage()
              + ", which is not on the classpath. Add its jar or folder to --classpath");
    }
    return new UnusableException(
        user + " cannot be loaded: " + error + ". Check --classpath, and compile it again");
  }

  public static boolean isMissingClass(Throwable thrown) {
    return thrown instanceof NoClassDefFoundError
        && thrown.getCause() instanceof ClassNotFoundException;
  }
}
