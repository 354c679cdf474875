package statewalk.agent.exec;

import java.lang.reflect.MalformedParameterizedTypeException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import statewalk.agent.loading.*;
import statewalk.agent.model.*;
import statewalk.agent.wire.*;

/**
 * The user's loaded classes, and the means to put their statics, files and clock back to how they
 * were before any sequence.
 */
public final class Environment {
  /**
   * The class under test.
   *
   * @param avoided the expressions and operations that hung or ended an earlier JVM
   */
  public record Subject(String name, List<String> avoided) {}

  final Subject subject;
  private final Options options;
  public final Watchdog watchdog;
  public final Fingerprinter fingerprinter;
  public final SideEffects sideEffects;

  /** Null unless branches are counted. */
  public final Instrumenter instrumenter;

  /** The classes that are known to have statics that can change. */
  private final Set<String> stateful = new LinkedHashSet<>();

  private Loader loader;
  private StaticState statics;
  private ApiModel api;
  private Alphabet alphabet;

  public Environment(
      Subject subject,
      Options options,
      Watchdog watchdog,
      SideEffects sideEffects,
      boolean countsBranches) {
    this.subject = subject;
    this.options = options;
    this.watchdog = watchdog;
    this.sideEffects = sideEffects;
    instrumenter = countsBranches ? new Instrumenter(findOwnCode(), findChangedMethods()) : null;
    fingerprinter = new Fingerprinter(options.stateDepth());
    load();
  }

  public ApiModel api() {
    return api;
  }

  public Alphabet alphabet() {
    alphabet = alphabet == null ? new Alphabet(api, options.objectMethods()) : alphabet;
    return alphabet;
  }

  public long fingerprintOfStatics() {
    return statics.fingerprint();
  }

  /** Makes the next {@link #undo} compare all that the statics lead to, however much that is. */
  public void checkAllStaticsNext() {
    statics.checkAllNext();
  }

  /** Undoes a sequence, but for what it did to classes that it was the first to use. */
  public void undo() {
    Thread.interrupted();
    Thread.currentThread().setContextClassLoader(loader);
    statics.restore();
    sideEffects.undo();
    Clocks.rewind();
  }

  /**
   * Undoes a sequence. If that was the first to use a class with statics, their first values are
   * lost, so everything is loaded again with that class initialised up front. The search does
   * without that, since all that it finds is run again on plain classes.
   *
   * @return whether it was, so that the sequence must run again
   */
  public boolean restore() {
    undo();
    boolean needsReload = rememberNewClasses() && instrumenter == null;
    if (needsReload) {
      load();
    }
    return needsReload;
  }

  private OwnCode findOwnCode() {
    Loader plain = new Loader(options.classpath(), null);
    return new OwnCode(ClassFinder.find(subject.name(), plain, options));
  }

  public boolean comparesBuilds() {
    return !options.otherBuild().isEmpty();
  }

  private ChangedMethods findChangedMethods() {
    return comparesBuilds() ? new ChangedMethods(options.classpath(), options.otherBuild()) : null;
  }

  private void load() {
    load(Set.of());
    if (!statics.seeds().isEmpty()) {
      // Only a second loading shows which seeds are fixed.
      load(statics.seeds());
    }
    undo();
  }

  private void load(Set<Long> earlierSeeds) {
    try {
      do {
        loadOnce(earlierSeeds);
      } while (rememberNewClasses());
    } catch (LinkageError error) {
      throw UnusableException.because(subject.name(), error);
    } catch (TypeNotPresentException missing) {
      throw UnusableException.because(
          subject.name(), (LinkageError) new NoClassDefFoundError().initCause(missing.getCause()));
    } catch (MalformedParameterizedTypeException mismatch) {
      throw UnusableException.because(subject.name(), new LinkageError(mismatch.toString()));
    }
  }

  private void loadOnce(Set<Long> earlierSeeds) {
    watchdog.loading(subject.name());
    loader = new Loader(options.classpath(), instrumenter);
    Thread.currentThread().setContextClassLoader(loader);
    Class<?> type = ClassFinder.find(subject.name(), loader, options);
    Clocks.rewindForLoading();
    initialise(type.getName());
    List.copyOf(stateful).forEach(this::initialise);
    sideEffects.wasRefused("initialising " + type.getSimpleName());
    sideEffects.keepFiles();
    statics = new StaticState(type.getPackageName(), fingerprinter, earlierSeeds);
    rememberNewClasses();
    api = new ApiModel(type, loader, options, this::tryToMake);
    alphabet = instrumenter == null ? new Alphabet(api, options.objectMethods()) : null;
  }

  /**
   * A failing initialiser is not reported here: each call of the class then fails, which is a
   * finding.
   */
  private void initialise(String name) {
    watchdog.loading(name);
    try {
      Class.forName(name, true, loader);
    } catch (ClassNotFoundException gone) {
      throw new UnusableException(
          name + " has gone from the classpath. Let the build finish first");
    } catch (ExceptionInInitializerError failure) {
      FailedInitialisers.firstOf(failure);
    } catch (AssertionError | StackOverflowError failure) {
      FailedInitialisers.firstOf(new ExceptionInInitializerError(failure));
    } catch (NoClassDefFoundError failure) {
      if (!(FailedInitialisers.firstOf(failure) instanceof ExceptionInInitializerError)) {
        throw failure;
      }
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
    String source = Printer.bare(new Types("")).print(value);
    if (subject.avoided().contains(source)) {
      return OptionalLong.empty();
    }
    watchdog.making(source);
    try {
      Object made = value.evaluate(Value.NO_VARIABLES);
      return made == null ? OptionalLong.empty() : OptionalLong.of(fingerprinter.ofState(made));
    } catch (Exception | Error refused) {
      return OptionalLong.empty();
    } finally {
      sideEffects.wasRefused(source);
      undo();
      watchdog.loading(subject.name());
    }
  }
}
