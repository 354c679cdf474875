package statewalk.agent.oracle;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.Operation;
import statewalk.agent.wire.Fault;

/** The unchecked exceptions that a method declares: by {@code throws}, or in its Javadoc. */
final class DeclaredExceptions {
  /** Where Maven and Gradle put the classes of the sources in {@code src/main/java}. */
  private static final Pattern OUTPUT =
      Pattern.compile("/(target/classes|build/classes/java/main)$");

  private static final Pattern TAG =
      Pattern.compile("@(?:throws|exception)[\\s*]+(?:\\w+\\.)*(\\w+)");
  private static final Pattern FIRST_CALLABLE = Pattern.compile("(?<![@\\w])(\\w+)\\s*\\(");

  private static final Map<String, List<String>> DOCUMENTED = new HashMap<>();

  private DeclaredExceptions() {}

  static boolean includes(Operation operation, Throwable thrown) {
    List<String> names = new ArrayList<>();
    operation.declaredExceptions().forEach(type -> names.add(type.getSimpleName()));
    List<StackTraceElement> frames = new ArrayList<>(ExceptionOracle.frames(thrown));
    frames.removeIf(ExceptionOracle::isJdk);
    // An overload that only calls another, and a bridge, may leave the words to that one.
    for (int index = frames.size() - 1; index >= 0; index--) {
      StackTraceElement frame = frames.get(index);
      if (!frame.getMethodName().equals(frames.get(frames.size() - 1).getMethodName())) {
        break;
      }
      names.addAll(
          DOCUMENTED.computeIfAbsent(Fault.location(frame), location -> documentedAt(frame)));
    }
    for (Class<?> type = thrown.getClass(); type != Exception.class; type = type.getSuperclass()) {
      if (names.contains(type.getSimpleName())) {
        return true;
      }
    }
    return false;
  }

  /** Whether it comes from a jar that has no jar of sources beside it. */
  static boolean areUnavailable(Operation operation) {
    Path jar = Loader.jarOf(operation.member.getDeclaringClass());
    return jar != null && !Files.exists(sourcesOf(jar.toString()));
  }

  private static Path sourcesOf(String jar) {
    return Path.of(jar.replaceFirst("\\.jar$", "-sources.jar"));
  }

  private static List<String> documentedAt(StackTraceElement frame) {
    List<String> lines = sourceOf(frame).lines().limit(Math.max(0, frame.getLineNumber())).toList();
    String before = String.join("\n", lines);
    int start = before.lastIndexOf("/**");
    int end = before.indexOf("*/", start);
    if (start < 0 || end < 0) {
      return List.of();
    }
    Matcher declared = FIRST_CALLABLE.matcher(before.substring(end));
    boolean isItsOwn =
        declared.find()
            && (declared.group(1).equals(frame.getMethodName())
                || (frame.getMethodName().equals("<init>")
                    && frame.getClassName().endsWith(declared.group(1))));
    String comment = isItsOwn ? before.substring(start, end) : "";
    return TAG.matcher(comment).results().map(tag -> tag.group(1)).toList();
  }

  /**
   * Beside the class file, in the project's sources, or in the jar of sources. Empty if nowhere.
   */
  private static String sourceOf(StackTraceElement frame) {
    try {
      Class<?> type = Loader.userClass(frame.getClassName());
      String entry = String.valueOf(Loader.entryOf(type));
      Path file = Path.of(type.getPackageName().replace('.', '/'), "" + frame.getFileName());
      if (!entry.endsWith(".jar")) {
        return read(Path.of(OUTPUT.matcher(entry).replaceFirst("/src/main/java")).resolve(file));
      }
      try (FileSystem jar = FileSystems.newFileSystem(sourcesOf(entry))) {
        return read(jar.getPath(file.toString()));
      }
    } catch (IOException | ClassNotFoundException | RuntimeException absent) {
      return "";
    }
  }

  /** Only ASCII is looked for, so any encoding that has it will do. */
  private static String read(Path source) throws IOException {
    return Files.readString(source, StandardCharsets.ISO_8859_1);
  }
}
