package statewalk.agent;

import java.lang.reflect.MalformedParameterizedTypeException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** The user's classes as loaded, with their statics as they were before any sequence. */
final class World {
  private final Options options;
  private final Watchdog watchdog;
  private final Fingerprinter fingerprinter;

  /** The classes that are known to have statics that can change. */
  private final Set<String> stateful = new LinkedHashSet<>();

  private Loader loader;
  private Statics statics;
  private Catalog catalog;

  World(Options options, Watchdog watchdog, Fingerprinter fingerprinter) {
    this.options = options;
    this.watchdog = watchdog;
    this.fingerprinter = fingerprinter;
    load();
  }

  Catalog catalog() {
    return catalog;
  }

  long fingerprintOfStatics() {
    return statics.fingerprint();
  }

  void undoStatics() {
    statics.restore();
  }

  /**
   * Undoes a sequence. If that was the first to use a class with statics, their first values are
   * lost, so everything is loaded again with that class initialised up front.
   *
   * @return whether it was, so that the sequence must run again
   */
  boolean restore() {
    Thread.interrupted();
    statics.restore();
    boolean isSpoiled = rememberNewClasses();
    if (isSpoiled) {
      load();
    }
    return isSpoiled;
  }

  private void load() {
    load(Set.of());
    if (!statics.seeds().isEmpty()) {
      // Only a second loading shows which seeds are fixed.
      load(statics.seeds());
    }
  }

  private void load(Set<Long> earlierSeeds) {
    try {
      do {
        loadOnce(earlierSeeds);
      } while (rememberNewClasses());
    } catch (LinkageError error) {
      throw Unusable.because(options.subject(), error);
    } catch (TypeNotPresentException missing) {
      throw Unusable.because(
          options.subject(),
          (LinkageError) new NoClassDefFoundError().initCause(missing.getCause()));
    } catch (MalformedParameterizedTypeException mismatch) {
      throw Unusable.because(options.subject(), new LinkageError(mismatch.toString()));
    }
  }

  private void loadOnce(Set<Long> earlierSeeds) {
    watchdog.loading(options.subject());
    loader = new Loader(options.classpath());
    Thread.currentThread().setContextClassLoader(loader);
    Class<?> subject = ClassFinder.find(options.subject(), loader, options);
    List<Class<?>> generators =
        options.generators().stream()
            .<Class<?>>map(name -> ClassFinder.find(name, loader, options))
            .toList();
    initialise(subject.getName());
    List.copyOf(stateful).forEach(this::initialise);
    statics = new Statics(subject.getPackageName(), fingerprinter, earlierSeeds);
    rememberNewClasses();
    catalog = new Catalog(subject, generators, options, this::tryToMake);
  }

  private void initialise(String name) {
    watchdog.loading(name);
    try {
      Class.forName(name, true, loader);
    } catch (ClassNotFoundException gone) {
      throw new Unusable(name + " has gone from the classpath. Let the build finish first");
    }
  }

  /** Returns whether any of them is newly found to have statics that can change. */
  private boolean rememberNewClasses() {
    boolean isAnyNew = false;
    for (Class<?> type : loader.takeInitialised()) {
      isAnyNew |= statics.remember(type) && stateful.add(type.getName());
    }
    return isAnyNew;
  }

  private OptionalLong tryToMake(Value value) {
    if (options.avoided().contains(value.source())) {
      return OptionalLong.empty();
    }
    watchdog.making(value.source());
    try {
      Object made = value.maker().call();
      return made == null ? OptionalLong.empty() : OptionalLong.of(fingerprinter.ofState(made));
    } catch (Exception | Error refused) {
      return OptionalLong.empty();
    } finally {
      statics.restore();
      watchdog.loading(options.subject());
    }
  }
}
