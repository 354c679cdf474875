package statewalk.agent.exec;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.Stream;
import statewalk.agent.sandbox.Guard;
import statewalk.agent.wire.Wire;

/** Lists what {@link Guard} has refused, and removes the files that it has allowed. */
public final class SideEffects {
  private final Wire wire;
  private final File folder = new File(System.getProperty("java.io.tmpdir"));
  private final Set<String> listed = new HashSet<>();
  private final Set<File> kept = new HashSet<>();
  private boolean hasWritten;
  private long refusals;

  /** A refusal that nobody had asked about when the files were removed. */
  private String pending;

  public SideEffects(Wire wire) {
    this.wire = wire;
  }

  /**
   * Whether a refusal caused the exception. A static initialiser's failure may show long after it.
   */
  public static boolean caused(Throwable thrown) {
    return Stream.iterate(thrown, cause -> cause != null, Throwable::getCause)
        .limit(20)
        .flatMap(cause -> Arrays.stream(cause.getStackTrace()).limit(1))
        .anyMatch(frame -> frame.getClassName().equals(Guard.class.getName()));
  }

  /**
   * Whether anything was refused since the last call. If so, the operation is listed as skipped.
   */
  public boolean wasRefused(String operation) {
    String attempt = pending == null ? Guard.takeRefusal() : pending;
    pending = null;
    if (attempt != null) {
      refusals++;
      skip(
          operation,
          "it tried to " + attempt + ", which was refused. --allow-side-effects allows that");
    }
    return attempt != null;
  }

  /** Tells statewalk, once for each operation, why it was not tested in full. */
  public void skip(String operation, String why) {
    if (listed.add(operation)) {
      wire.send(Map.of("skipped", Map.of("what", operation, "why", why)));
    }
  }

  public boolean hasRefusedAny() {
    return refusals > 0;
  }

  /** How often {@link #wasRefused} has said yes. */
  public long refusals() {
    return refusals;
  }

  /** Whether a file was written since the last {@link #undo}. */
  public boolean hasWritten() {
    hasWritten |= Guard.takeWritten();
    return hasWritten;
  }

  /** Keeps the files that exist now from {@link #undo}, since static initialisers made them. */
  void keepFiles() {
    kept.addAll(entries());
  }

  void undo() {
    if (hasWritten()) {
      pending = pending == null ? Guard.takeRefusal() : pending;
      entries().stream().filter(entry -> !kept.contains(entry)).forEach(SideEffects::remove);
      Guard.takeWritten();
      Guard.takeRefusal();
      hasWritten = false;
    }
  }

  private List<File> entries() {
    File[] entries = folder.listFiles();
    return entries == null ? List.of() : List.of(entries);
  }

  private static void remove(File entry) {
    try (Stream<Path> tree = Files.walk(entry.toPath())) {
      tree.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    } catch (IOException | UncheckedIOException | SecurityException locked) {
      // It goes with the folder, when the JVM ends.
    }
  }
}
