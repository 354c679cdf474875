package statewalk.agent.loading;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.Stream;
import statewalk.agent.bytecode.ClassFile;
import statewalk.agent.wire.Options;

/**
 * Which classes extend a type, and which give one. It reads the classpath's folders, and the jars
 * of the type and of the class under test: other jars are the most, and seldom hold the answer.
 */
public final class ClassIndex {
  private final ClassLoader loader;
  private final List<Path> ownEntries = new ArrayList<>();
  private final Set<Path> read = new HashSet<>();

  /** By the names that class files use. */
  private final Map<String, Set<String>> children = new HashMap<>();

  private final Map<String, Set<String>> suppliers = new HashMap<>();

  public ClassIndex(ClassLoader loader, Options options, Class<?> subject) {
    this.loader = loader;
    options.classpath().stream().map(Path::of).filter(Files::isDirectory).forEach(ownEntries::add);
    ownEntries.add(Loader.entryOf(subject));
  }

  /** The public ones, the nearest first. */
  public List<Class<?>> subtypesOf(Class<?> type) {
    return load(descendantsOf(type));
  }

  /** The public classes with a public member that is of the type, or of a subtype. */
  public List<Class<?>> suppliersOf(Class<?> type) {
    Set<String> names = new LinkedHashSet<>();
    descendantsOf(type).forEach(name -> names.addAll(suppliers.getOrDefault(name, Set.of())));
    return load(names);
  }

  private Set<String> descendantsOf(Class<?> type) {
    ownEntries.forEach(this::readEntry);
    readEntry(Loader.entryOf(type));
    List<String> queue = new ArrayList<>(List.of(type.getName().replace('.', '/')));
    Set<String> found = new LinkedHashSet<>();
    for (int index = 0; index < queue.size(); index++) {
      if (found.add(queue.get(index))) {
        queue.addAll(children.getOrDefault(queue.get(index), Set.of()));
      }
    }
    return found;
  }

  private List<Class<?>> load(Set<String> names) {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : names) {
      try {
        Class<?> type = Class.forName(name.replace('/', '.'), false, loader);
        if (ClassFinder.isPublic(type)) {
          classes.add(type);
        }
      } catch (ClassNotFoundException | LinkageError optionalDependency) {
        // Then a user could not use it either.
      }
    }
    return classes;
  }

  private void readEntry(Path entry) {
    if (entry == null || !read.add(entry.normalize())) {
      return;
    }
    try (FileSystem jar = Files.isDirectory(entry) ? null : FileSystems.newFileSystem(entry);
        Stream<Path> files = Files.walk(jar == null ? entry : jar.getPath("/"))) {
      files.filter(file -> file.toString().endsWith(".class")).forEach(this::readClass);
    } catch (IOException | UncheckedIOException unreadable) {
      // The JVM passes over such entries too.
    }
  }

  private void readClass(Path path) {
    try {
      ClassFile file = new ClassFile(Files.readAllBytes(path));
      String name = file.name();
      file.parents().forEach(parent -> add(children, parent, name));
      for (ClassFile.Member member : file.members()) {
        String type = member.descriptor().substring(member.descriptor().indexOf(')') + 1);
        if (Modifier.isPublic(file.access() & member.access()) && type.startsWith("L")) {
          add(suppliers, type.substring(1, type.length() - 1), name);
        }
      }
    } catch (IOException | RuntimeException malformed) {
      // It could not be loaded either.
    }
  }

  private static void add(Map<String, Set<String>> index, String key, String name) {
    index.computeIfAbsent(key, unknown -> new TreeSet<>()).add(name);
  }
}
