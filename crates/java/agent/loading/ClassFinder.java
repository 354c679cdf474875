package statewalk.agent.loading;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import statewalk.agent.wire.*;

/** Finds classes by name or by package, on the classpath and in the JDK's base module. */
public final class ClassFinder {
  private ClassFinder() {}

  /** Takes {@code Outer.Inner} as well as {@code Outer$Inner}. The class is not initialised. */
  public static Class<?> find(String name, ClassLoader loader, Options options) {
    for (String binary = name; ; binary = binary.replaceFirst("\\.([^.]*)$", "\\$$1")) {
      try {
        return Class.forName(binary, false, loader);
      } catch (ClassNotFoundException notThisOne) {
        if (!binary.contains(".")) {
          throw UnusableException.noSuchClass(name, allNames(options.classpath()));
        }
      } catch (LinkageError error) {
        throw UnusableException.because(name, error);
      }
    }
  }

  public static List<String> publicClassesIn(String packageName, Options options) {
    Loader loader = new Loader(options.classpath(), null);
    List<String> found = new ArrayList<>();
    for (String name : namesIn(packageName, options.classpath())) {
      try {
        Class<?> type = Class.forName(name, false, loader);
        if (isPublic(type) && hasCode(type)) {
          found.add(name);
        }
      } catch (ClassNotFoundException | LinkageError unloadable) {
        // Opening it will say what is wrong.
        found.add(name);
      }
    }
    return found;
  }

  /** The binary names of a package's classes, public or not. */
  public static List<String> namesIn(String packageName, List<String> classpath) {
    return allNames(classpath).stream()
        .filter(name -> name.substring(0, Math.max(0, name.lastIndexOf('.'))).equals(packageName))
        .toList();
  }

  /** An interface of abstract methods has none to call, and neither has a holder of constants. */
  private static boolean hasCode(Class<?> type) {
    return type.getConstructors().length > 0
        || Stream.of(type.getMethods())
            .anyMatch(
                method ->
                    method.getDeclaringClass() != Object.class
                        && !Modifier.isAbstract(method.getModifiers()));
  }

  public static boolean isPublic(Class<?> type) {
    Class<?> outer = type.getDeclaringClass();
    return Modifier.isPublic(type.getModifiers()) && (outer == null || isPublic(outer));
  }

  private static SortedSet<String> allNames(List<String> classpath) {
    SortedSet<String> names = new TreeSet<>();
    List<Path> roots = new ArrayList<>(classpath.stream().map(Path::of).toList());
    roots.add(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("modules", "java.base"));
    for (Path root : roots) {
      for (String file : filesIn(root)) {
        if (file.endsWith(".class") && !file.contains("-") && !file.matches(".*\\$\\d.*")) {
          names.add(file.substring(0, file.length() - ".class".length()).replace('/', '.'));
        }
      }
    }
    return names;
  }

  private static List<String> filesIn(Path root) {
    try {
      if (Files.isDirectory(root)) {
        try (Stream<Path> files = Files.walk(root)) {
          return files.map(file -> root.relativize(file).toString()).toList();
        }
      }
      try (ZipFile jar = new ZipFile(root.toFile())) {
        return jar.stream().map(ZipEntry::getName).toList();
      }
    } catch (IOException | UncheckedIOException unreadable) {
      // The JVM passes over such entries too.
      return List.of();
    }
  }
}
