package statewalk.agent.export;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import javax.tools.*;
import statewalk.agent.loading.*;
import statewalk.agent.wire.*;

/**
 * Compiles a file of tests and runs it many times, to find the lines that do not compile or are
 * flaky.
 */
public final class TestValidator {
  private static final int LOADINGS = 6;
  private static final int ROUNDS_PER_LOADING = 5;

  /** The first two of these never have the same date. */
  private static final List<String> ZONES = List.of("GMT+14", "GMT-12", "Asia/Kathmandu");

  private static final List<Locale> LOCALES = List.of(Locale.US, Locale.GERMANY);

  private final Options options;
  private final Watchdog watchdog;
  private final Set<Long> uncompiled = new TreeSet<>();
  private final Set<Long> undeclared = new TreeSet<>();
  private final Set<Integer> failed = new TreeSet<>();
  private final Set<String> broken = new TreeSet<>();

  public TestValidator(Options options, Watchdog watchdog) {
    this.options = options;
    this.watchdog = watchdog;
  }

  /**
   * The lines that do not compile, those that only lack a {@code throws}, those whose assertion
   * failed, and the names of the tests that threw.
   */
  public Map<String, ?> of(String className, String source, boolean runs) {
    try {
      Path folder = Files.createTempDirectory("validation");
      if (compile(className, source, folder) && runs) {
        run(className, folder);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
    return Map.of(
        "uncompiled", uncompiled, "undeclared", undeclared, "failed", failed, "broken", broken);
  }

  private boolean compile(String className, String source, Path folder) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    if (compiler == null) {
      throw new UnusableException(
          "this Java has no compiler to check the tests with. Set JAVA_HOME to a JDK");
    }
    String simpleName = className.substring(className.lastIndexOf('.') + 1);
    Path tests = Files.writeString(folder.resolve(simpleName + ".java"), source);
    List<Path> files = new ArrayList<>(JUnitStubs.writeTo(folder));
    files.add(tests);
    String classpath = String.join(File.pathSeparator, options.classpath());
    List<String> flags =
        List.of(
            "-proc:none",
            "-implicit:none",
            "-nowarn",
            "-Xmaxerrs",
            "10000",
            "-sourcepath",
            "",
            "-cp",
            classpath,
            "-d",
            folder.toString());
    DiagnosticCollector<JavaFileObject> errors = new DiagnosticCollector<>();
    boolean compiles;
    try (StandardJavaFileManager manager =
        compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      Iterable<? extends JavaFileObject> units = manager.getJavaFileObjectsFromPaths(files);
      compiles = compiler.getTask(null, manager, errors, flags, null, units).call();
    }
    for (Diagnostic<?> error : errors.getDiagnostics()) {
      if (error.getKind() == Diagnostic.Kind.ERROR) {
        boolean lacksThrows = error.getCode().contains("unreported.exception");
        (lacksThrows ? undeclared : uncompiled).add(Math.max(0, error.getLineNumber()));
      }
    }
    return compiles;
  }

  /** Runs the tests in random orders, with the statics left as the other tests leave them. */
  private void run(String className, Path folder) throws ReflectiveOperationException {
    List<String> classpath = new ArrayList<>(options.classpath());
    classpath.add(0, folder.toString());
    Random random = new Random(1);
    for (int loading = 0; loading < LOADINGS; loading++) {
      TimeZone.setDefault(TimeZone.getTimeZone(ZONES.get(loading % ZONES.size())));
      Locale.setDefault(LOCALES.get(loading % LOCALES.size()));
      Clocks.runAhead(Clocks.FAR_AHEAD.multipliedBy(loading % 2));
      watchdog.loading(className);
      Loader loader = new Loader(classpath, null);
      Thread.currentThread().setContextClassLoader(loader);
      Constructor<?> maker = loader.loadClass(className).getDeclaredConstructor();
      maker.setAccessible(true);
      List<Method> tests = new ArrayList<>(List.of(maker.getDeclaringClass().getDeclaredMethods()));
      tests.removeIf(Method::isSynthetic);
      tests.sort(Comparator.comparing(Method::getName));
      for (int round = 0; round < ROUNDS_PER_LOADING; round++) {
        Collections.shuffle(tests, random);
        for (Method test : tests) {
          run(test, maker.newInstance());
        }
      }
      Object lines = loader.loadClass(JUnitStubs.ASSERTIONS).getField("FAILED").get(null);
      ((Collection<?>) lines).forEach(line -> failed.add((Integer) line));
    }
  }

  private void run(Method test, Object instance) {
    watchdog.loading(test.getName());
    try {
      test.setAccessible(true);
      test.invoke(instance);
    } catch (ReflectiveOperationException threw) {
      broken.add(test.getName());
    }
    Thread.interrupted();
  }
}
