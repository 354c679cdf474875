package statewalk.agent.export;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Stubs of the few parts of JUnit that exported tests use, so that they can be validated without
 * it. A failed assertion records its line, and the test goes on.
 */
final class JUnitStubs {
  static final String ASSERTIONS = "org.junit.jupiter.api.Assertions";

  private static final String TEST = "package org.junit.jupiter.api; public @interface Test {}";
  private static final String EXECUTABLE =
      """
      package org.junit.jupiter.api.function;
      public interface Executable { void execute() throws Throwable; }
      """;
  private static final String CHECKS =
      """
      package org.junit.jupiter.api;
      import java.util.*;
      import org.junit.jupiter.api.function.Executable;
      public class Assertions {
        public static final Set<Integer> FAILED = new HashSet<>();
        private static void check(boolean holds) {
          if (!holds) FAILED.add(new Throwable().getStackTrace()[2].getLineNumber());
        }
        public static void assertTrue(boolean value, String... why) { check(value); }
        public static void assertFalse(boolean value) { check(!value); }
        public static void assertNull(Object value) { check(value == null); }
        public static void assertNotNull(Object value) { check(value != null); }
        public static void assertSame(Object one, Object other) { check(one == other); }
        public static void assertEquals(Object one, Object other, String... why) {
          check(Objects.equals(one, other));
        }
        public static <T> void assertArrayEquals(T one, T other) {
          check(Objects.deepEquals(one, other));
        }
        public static void assertThrows(Class<? extends Throwable> type, Executable call) {
          Throwable thrown = null;
          try { call.execute(); } catch (Throwable any) { thrown = any; }
          check(type.isInstance(thrown));
        }
        public static void assertDoesNotThrow(Executable call) {
          try { call.execute(); } catch (Throwable any) { throw new AssertionError(any); }
        }
        public static void assertTimeoutPreemptively(java.time.Duration limit, Executable call) {
          throw new UnsupportedOperationException("the tests of findings are only compiled");
        }
      }
      """;

  private JUnitStubs() {}

  /** Returns the source files. */
  static List<Path> writeTo(Path folder) throws IOException {
    Path own = Files.createDirectory(folder.resolve("junit-sources"));
    return List.of(
        Files.writeString(own.resolve("Test.java"), TEST),
        Files.writeString(own.resolve("Executable.java"), EXECUTABLE),
        Files.writeString(own.resolve("Assertions.java"), CHECKS));
  }
}
