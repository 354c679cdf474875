package statewalk.agent.loading;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import statewalk.agent.bytecode.*;
import statewalk.agent.bytecode.ClassFile.Member;

/** The methods of one build that another lacks, or has with other code. It loads no class. */
public final class ChangedMethods {
  private static final int SYNTHETIC = 0x1000;
  private static final Pattern PARAMETER = Pattern.compile("(\\[*)(?:L[^;]*?([^/$;]*);|(.))");
  private static final String PRIMITIVE_LETTERS = "ZBCSIJFD";
  private static final List<String> PRIMITIVES =
      List.of("boolean", "byte", "char", "short", "int", "long", "float", "double");

  /**
   * A changed method, as people know it.
   *
   * @param line 0 if the class file does not say
   */
  public record Method(String name, String file, int line, boolean isInitialiser) {
    public Map<String, ?> describe() {
      return Map.of("name", name, "file", file, "line", line);
    }
  }

  private final Loader own;
  private final Loader other;
  private final Map<String, Map<String, Method>> byClass = new HashMap<>();

  public ChangedMethods(List<String> classpath, List<String> otherClasspath) {
    own = new Loader(classpath, null);
    other = new Loader(otherClasspath, null);
  }

  /** Null if it has not changed. The class is named as in a class file. */
  public Method find(String className, Member method) {
    return byClass.computeIfAbsent(className, this::compare).get(method.key());
  }

  /** Null unless this build has the class, and it can be read. */
  public ClassFile read(String className) {
    try {
      byte[] bytes = bytesOf(className, own);
      return bytes == null ? null : new ClassFile(bytes);
    } catch (RuntimeException malformed) {
      return null;
    }
  }

  private Map<String, Method> compare(String className) {
    byte[] ours = bytesOf(className, own);
    byte[] theirs = bytesOf(className, other);
    Map<String, Method> changed = new HashMap<>();
    if (ours == null || Arrays.equals(ours, theirs)) {
      return changed;
    }
    Set<String> known = theirs == null ? Set.of() : listingsIn(theirs);
    ClassFile file = new ClassFile(ours);
    for (Member method : file.members()) {
      // Bridges and accessors only pass a call on.
      boolean isWritten = (method.access() & SYNTHETIC) == 0 || method.name().startsWith("lambda$");
      if (method.code() != 0 && isWritten && !known.contains(new Listing(file, method).text())) {
        boolean isInitialiser = method.name().equals("<clinit>");
        changed.put(
            method.key(),
            new Method(
                nameOf(className, method), file.sourcePath(), file.lineOf(method), isInitialiser));
      }
    }
    return changed;
  }

  private static Set<String> listingsIn(byte[] bytes) {
    try {
      ClassFile file = new ClassFile(bytes);
      return file.members().stream()
          .filter(method -> method.code() != 0)
          .map(method -> new Listing(file, method).text())
          .collect(Collectors.toSet());
    } catch (RuntimeException malformed) {
      return Set.of();
    }
  }

  /** Such as {@code com.acme.Cart.add(String, int)}. */
  private static String nameOf(String className, Member method) {
    String owner = className.replace('/', '.');
    if (method.name().equals("<clinit>")) {
      return "the static initialiser of " + owner;
    }
    String descriptor = method.descriptor();
    StringJoiner parameters = new StringJoiner(", ", "(", ")");
    for (var type = PARAMETER.matcher(descriptor).region(1, descriptor.indexOf(')'));
        type.find(); ) {
      String name =
          type.group(2) != null
              ? type.group(2)
              : PRIMITIVES.get(PRIMITIVE_LETTERS.indexOf(type.group(3)));
      parameters.add(name + "[]".repeat(type.group(1).length()));
    }
    boolean isConstructor = method.name().equals("<init>");
    return (isConstructor ? "new " + owner : owner + "." + method.name()) + parameters;
  }

  private static byte[] bytesOf(String className, Loader loader) {
    URL resource = loader.findResource(className + ".class");
    try (InputStream file = resource == null ? null : resource.openStream()) {
      return file == null ? null : file.readAllBytes();
    } catch (IOException unreadable) {
      return null;
    }
  }
}
