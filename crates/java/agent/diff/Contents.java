package statewalk.agent.diff;

import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;
import java.util.zip.*;

/** Compares the files of two classpaths, whether they lie in jars or in folders. */
final class Contents {
  /** By a file's name, its checksum in each entry that has it. */
  private final Map<String, List<Long>> checksums = new HashMap<>();

  private Contents(List<String> classpath) throws IOException {
    for (String entry : classpath) {
      Path path = Path.of(entry);
      if (Files.isDirectory(path)) {
        addFolder(path);
      } else if (Files.exists(path)) {
        try (ZipFile jar = new ZipFile(entry)) {
          jar.stream()
              .filter(it -> !it.isDirectory())
              .forEach(it -> add(it.getName(), it.getCrc()));
        }
      }
    }
  }

  /** False if one cannot be read. Resources count too, since they may cause a failure. */
  static boolean areSame(List<String> one, List<String> other) {
    try {
      return one.equals(other) || new Contents(one).checksums.equals(new Contents(other).checksums);
    } catch (IOException | UncheckedIOException unreadable) {
      return false;
    }
  }

  private void addFolder(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        try (var bytes = new CheckedInputStream(Files.newInputStream(file), new CRC32())) {
          bytes.transferTo(OutputStream.nullOutputStream());
          String name = folder.relativize(file).toString().replace(File.separatorChar, '/');
          add(name, bytes.getChecksum().getValue());
        }
      }
    }
  }

  private void add(String name, long checksum) {
    // These tell when and as which version a jar was built.
    if (!name.equals("META-INF/MANIFEST.MF") && !name.startsWith("META-INF/maven/")) {
      checksums.computeIfAbsent(name, absent -> new ArrayList<>()).add(checksum);
    }
  }
}
