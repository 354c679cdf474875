package statewalk.agent.loading;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.file.Path;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * Loads the user's classes, with assertions on and with the agent's {@link Clocks}, and notices
 * when each is initialised.
 */
public final class Loader extends URLClassLoader {
  /** Null on a JVM that does not tell. A class then counts as initialised once it is loaded. */
  private static final MethodHandle AWAITS_INITIALISATION = findInitialisationTest();

  private final Queue<Class<?>> waiting = new ConcurrentLinkedQueue<>();

  /** Null unless branches are counted. */
  private final Instrumenter instrumenter;

  public Loader(List<String> classpath, Instrumenter instrumenter) {
    super(classpath.stream().map(Loader::url).toArray(URL[]::new), getPlatformClassLoader());
    this.instrumenter = instrumenter;
    setDefaultAssertionStatus(true);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (name.startsWith("statewalk.agent.")) {
      return Class.forName(name);
    }
    String path = name.replace('.', '/') + ".class";
    URL resource = findResource(path);
    if (resource == null) {
      throw new ClassNotFoundException(name);
    }
    try {
      URLConnection connection = resource.openConnection();
      byte[] bytes;
      try (InputStream file = connection.getInputStream()) {
        bytes = rewritten(name, file.readAllBytes());
      }
      CodeSource source = new CodeSource(entryOf(name, connection), (CodeSigner[]) null);
      Class<?> found = defineClass(name, bytes, 0, bytes.length, source);
      waiting.add(found);
      return found;
    } catch (IOException unreadable) {
      throw new ClassNotFoundException(name, unreadable);
    }
  }

  /** The classes whose static initialisers have run since the last call. */
  public List<Class<?>> takeInitialised() {
    List<Class<?>> initialised = new ArrayList<>(0);
    for (Class<?> type : waiting) {
      if (isInitialised(type)) {
        initialised.add(type);
      }
    }
    if (!initialised.isEmpty()) {
      waiting.removeAll(initialised);
    }
    return initialised;
  }

  /** Finds a class among those that are being run, without initialising it. */
  public static Class<?> userClass(String name) throws ClassNotFoundException {
    return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
  }

  public static boolean isJdk(Class<?> type) {
    return type.getClassLoader() == null || type.getClassLoader() == getPlatformClassLoader();
  }

  /** The jar or folder that it came from. Null for a class of the JDK, or a generated one. */
  public static Path entryOf(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    try {
      boolean isKnown = type.getClassLoader() instanceof Loader && source != null;
      return isKnown && source.getLocation() != null ? Path.of(source.getLocation().toURI()) : null;
    } catch (URISyntaxException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Null unless it came from a jar. */
  public static Path jarOf(Class<?> type) {
    Path entry = entryOf(type);
    return entry != null && entry.toString().endsWith(".jar") ? entry : null;
  }

  private byte[] rewritten(String name, byte[] bytes) {
    try {
      byte[] redirected = Clocks.redirect(bytes);
      return instrumenter == null ? redirected : instrumenter.instrument(name, redirected);
    } catch (RuntimeException malformed) {
      // The JVM will say what is wrong with it.
      return bytes;
    }
  }

  /** A jar's manifest gives its packages their version, which some classes read. */
  private URL entryOf(String className, URLConnection connection) throws IOException {
    if (!(connection instanceof JarURLConnection jar)) {
      String own = connection.getURL().toString();
      return Stream.of(getURLs())
          .filter(entry -> own.startsWith(entry.toString()))
          .reduce((one, other) -> one.getPath().length() > other.getPath().length() ? one : other)
          .orElse(null);
    }
    String packageName = className.substring(0, Math.max(0, className.lastIndexOf('.')));
    if (getDefinedPackage(packageName) == null && jar.getManifest() != null) {
      definePackage(packageName, jar.getManifest(), jar.getJarFileURL());
    }
    return jar.getJarFileURL();
  }

  private static boolean isInitialised(Class<?> type) {
    try {
      return AWAITS_INITIALISATION == null || !(boolean) AWAITS_INITIALISATION.invokeExact(type);
    } catch (Throwable unknown) {
      return true;
    }
  }

  private static MethodHandle findInitialisationTest() {
    try {
      Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
      MethodType test = MethodType.methodType(boolean.class, Class.class);
      Object instance = unsafe.getMethod("getUnsafe").invoke(null);
      return MethodHandles.lookup()
          .findVirtual(unsafe, "shouldBeInitialized", test)
          .bindTo(instance);
    } catch (ReflectiveOperationException | RuntimeException unavailable) {
      return null;
    }
  }

  private static URL url(String entry) {
    try {
      return new File(entry).getCanonicalFile().toURI().toURL();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
