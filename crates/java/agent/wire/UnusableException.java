package statewalk.agent.wire;

import java.util.Collection;
import java.util.Map;

/** The class cannot be walked. The message names the cause and the remedy. */
public final class UnusableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What statewalk is told. */
  public final transient Map<String, ?> note;

  public UnusableException(String message) {
    this(message, Map.of("unusable", message));
  }

  private UnusableException(String message, Map<String, ?> note) {
    super(message);
    this.note = note;
  }

  /** statewalk words the message, with suggestions from the classes that there are. */
  public static UnusableException noSuchClass(String name, Collection<String> present) {
    Map<String, ?> note = Map.of("no_such_class", Map.of("name", name, "present", present));
    return new UnusableException(name, note);
  }

  /** The class is as it should be, but has nothing that can be called. */
  public static UnusableException outOfReach(String message) {
    return new UnusableException(message, Map.of("out_of_reach", message));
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
