package statewalk.agent;

import java.io.File;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Loads the user's classes, with assertions on, and notices when each is initialised. */
final class Loader extends URLClassLoader {
  /** Null on a JVM that does not tell. A class then counts as initialised once it is loaded. */
  private static final MethodHandle AWAITS_INITIALISATION = findInitialisationTest();

  private final Queue<Class<?>> waiting = new ConcurrentLinkedQueue<>();

  Loader(List<String> classpath) {
    super(classpath.stream().map(Loader::url).toArray(URL[]::new), getPlatformClassLoader());
    setDefaultAssertionStatus(true);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (name.equals(Branches.class.getName())) {
      return Branches.class;
    }
    byte[] counting = Branches.classFile(name, this);
    Class<?> found =
        counting == null ? super.findClass(name) : defineClass(name, counting, 0, counting.length);
    waiting.add(found);
    return found;
  }

  /** The classes whose static initialisers have run since the last call. */
  List<Class<?>> takeInitialised() {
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

  static boolean isJdk(Class<?> type) {
    return type.getClassLoader() == null || type.getClassLoader() == getPlatformClassLoader();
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
      return new File(entry).toURI().toURL();
    } catch (MalformedURLException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }
}
