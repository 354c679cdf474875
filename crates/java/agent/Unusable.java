package statewalk.agent;

import java.util.List;

/** The class cannot be walked. The message names the cause and the remedy. */
final class Unusable extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<String> candidates;

  Unusable(String message) {
    this(message, List.of());
  }

  /** For a class that was not found: its name, followed by the names of all that there are. */
  Unusable(String message, List<String> candidates) {
    super(message);
    this.candidates = candidates;
  }

  List<String> candidates() {
    return candidates;
  }

  static Unusable because(String user, LinkageError error) {
    if (error instanceof UnsupportedClassVersionError) {
      return new Unusable(
          user
              + " needs a class file that is too new for this JVM, Java "
              + Runtime.version().feature()
              + ". Set JAVA_HOME to a newer JDK, or compile with --release ("
              + error.getMessage()
              + ")");
    }
    if (isMissingClass(error)) {
      return new Unusable(
          user
              + " needs "
              + error.getCause().getMessage()
              + ", which is not on the classpath. Add its jar or folder to --classpath");
    }
    if (error instanceof ExceptionInInitializerError) {
      return new Unusable(
          "the static initialiser of "
              + user
              + " threw "
              + error.getCause()
              + ". Give it what it needs, or walk another class");
    }
    return new Unusable(
        user + " cannot be loaded: " + error + ". Check --classpath, and compile it again");
  }

  static boolean isMissingClass(Throwable thrown) {
    return thrown instanceof NoClassDefFoundError
        && thrown.getCause() instanceof ClassNotFoundException;
  }
}
