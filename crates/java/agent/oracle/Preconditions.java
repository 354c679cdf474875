package statewalk.agent.oracle;

import java.lang.module.FindException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import statewalk.agent.exec.*;
import statewalk.agent.loading.Loader;
import statewalk.agent.loading.PerClass;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Slot;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Items;
import statewalk.agent.model.Value.Variable;
import statewalk.agent.wire.Fault;

/**
 * Tells a failure from a precondition that the class does not check.
 *
 * <p>{@link CallerBlame} drops an exception that is plainly the caller's fault. Of the rest, a
 * failure needs a use that is valid on its face. If the sequence relies on a use that classes
 * commonly forbid without saying so, only the author can tell, and the exception is a warning that
 * names the use. Where a rule can, it runs the sequence without that use, to see that the use is
 * the cause.
 */
public final class Preconditions {
  private static final String KIND = "unchecked_precondition";

  /** Enough for a lookup table with an item for each byte. */
  private static final int LONG_TABLE = 256;

  /** An array that lacks no more items than this is a small case, and no wrong table. */
  private static final int FEW_ITEMS = 2;

  /** For these, arrays of different lengths are the ordinary case. */
  private static final Pattern TAKES_ANY_LENGTHS =
      Pattern.compile(
          "(concat(enate)?|merge|union|(lastI|i)ndexOf|contains|(starts|ends)With|equals|compare)"
              + "([A-Z]\\w*)?");

  /** The methods that make an object read-only on purpose. */
  private static final Pattern FREEZES =
      Pattern.compile(
          "(freeze|seal|lock|finish|complete|commit|build|publish)([A-Z]\\w*)?"
              + "|(?i).*(immutable|unmodifiable|readOnly|frozen).*");

  private static final PerClass<Boolean> IS_INTERNAL = new PerClass<>(Preconditions::isInternal);

  private final Runner runner;
  private final Sequence sequence;
  private final Throwable thrown;
  private final Invocation call;

  private Preconditions(Runner runner, Sequence sequence, Throwable thrown) {
    this.runner = runner;
    this.sequence = sequence;
    this.thrown = thrown;
    call = (Invocation) sequence.last().value();
  }

  /**
   * Returns the failure, or the warning of another kind that stands for it. The sequence's last
   * call has thrown.
   */
  public static Fault classify(Runner runner, Sequence sequence, Throwable thrown, Fault fault) {
    boolean isBeyondTheCaller =
        thrown instanceof LinkageError || thrown instanceof VirtualMachineError;
    Preconditions rules = new Preconditions(runner, sequence, thrown);
    String property = UnsetProperties.blamedFor(thrown, sequence);
    if (property != null && rules.failsOnceSet(property)) {
      return fault.as(fault.kind(), "even with " + property + " set");
    }
    String use = isBeyondTheCaller ? null : rules.findUse(property);
    return use == null ? fault : fault.as(KIND, use);
  }

  /** Whether it has one of the uses that another sequence could well do without. Runs nothing. */
  static boolean hasAvoidableUse(Sequence sequence) {
    return Misuse.passesAnObjectToItself(sequence)
        || !withEvenArrays(sequence.last().value()).equals(sequence.last().value().parts())
        || sequence
            .first(sequence.size() - 1)
            .has(value -> isArray(value) && value.parts().isEmpty());
  }

  /** The doubtful use that the exception needs, in words for the message. Null if there is none. */
  private String findUse(String unsetProperty) {
    if (Misuse.passesAnObjectToItself(sequence) && !failsWithATwin()) {
      return "with an object given to itself";
    } else if (IS_INTERNAL.get(call.operation().owner.raw()) && dependsOnAnArgument()) {
      return "in an internal package";
    } else if (thrown instanceof NullPointerException) {
      return findMissingSetUp(unsetProperty);
    } else if (thrown instanceof UnsupportedOperationException
        && sequence.first(sequence.size() - 1).has(Preconditions::freezes)) {
      return "with an object that was made read-only";
    } else if (isRefusal()
        && sequence.has(value -> value instanceof Invocation own && !own.arguments().isEmpty())
        && DeclaredExceptions.areUnavailable(call.operation())) {
      return "with no sources to show what it declares";
    }
    if (isInALibrary() && sequence.slots().stream().anyMatch(this::isDecisiveText)) {
      return "with a text that another library refuses";
    } else if (passesWithEvenArrays()) {
      return "with arrays of different lengths";
    }
    List<Slot> setUp = sequence.slots();
    setUp.removeIf(slot -> slot.statement() == sequence.size() - 1);
    if (setUp.stream().anyMatch(this::isShortTable)) {
      return "with too short an array given earlier";
    }
    return setUp.stream().anyMatch(this::isBlankProperty) ? "with a property set to \"\"" : null;
  }

  private String findMissingSetUp(String property) {
    if (property != null) {
      return "with " + property + " never set";
    } else if (sequence.has(Preconditions::isDeprecatedConstructor)) {
      return "with an object of a deprecated constructor";
    }
    return isFrameworkCallback() ? "without the framework that calls it" : null;
  }

  /** Whether the setter is broken: the receiver's own field stays null after a call of it. */
  private boolean failsOnceSet(String property) {
    Variable receiver = sequence.last().receiver();
    // In a deeper frame, `this` may be another object.
    if (receiver == null
        || ExceptionOracle.frames(thrown).size() > 1
        || !thrown.getMessage().contains("\"this.")) {
      return false;
    }
    ApiModel api = runner.env.api();
    Sequence other = sequence.first(sequence.size() - 1);
    for (Operation setter : api.methodsOf(receiver.type())) {
      if (setter.name().equalsIgnoreCase("set" + property) && setter.parameters.size() == 1) {
        for (Value plain : api.pools.plain(setter.parameters.get(0))) {
          other = other.plus(Statement.of(new Invocation(setter, receiver, List.of(plain))));
        }
      }
    }
    return other.size() >= sequence.size() && failsAlike(other.plus(sequence.last()));
  }

  /** Whether the last call may well end in another way with other arguments. */
  private boolean dependsOnAnArgument() {
    // A static method has no other input, and a few plain objects prove nothing of the rest.
    if (call.receiver() == null
        || call.operation().parameters.stream().anyMatch(type -> !type.raw().isPrimitive())) {
      return !call.arguments().isEmpty();
    }
    return sequence.slots().stream()
        .filter(slot -> slot.statement() == sequence.size() - 1 && slot.wanted() != null)
        .flatMap(slot -> runner.env.api().pools.plain(slot.wanted()).stream().map(slot::fill))
        .anyMatch(other -> !failsAlike(other));
  }

  /** Whether its last call throws the same, at the same line. */
  private boolean failsAlike(Sequence other) {
    Execution execution = runner.run(other);
    return execution.threwAtTheEndOf(other)
        && execution.thrown.getClass() == thrown.getClass()
        && ExceptionOracle.frames(execution.thrown).equals(ExceptionOracle.frames(thrown));
  }

  /** Whether an equal object does the same, so that being the very same one does not matter. */
  private boolean failsWithATwin() {
    Sequence other = sequence.withTwinArguments();
    Execution execution = runner.run(other);
    return execution.threwAtTheEndOf(other) && execution.thrown.getClass() == thrown.getClass();
  }

  /** Whether the innermost frame outside the JDK is in a jar that the class depends on. */
  private boolean isInALibrary() {
    var frames = ExceptionOracle.frames(thrown).stream().filter(at -> !ExceptionOracle.isJdk(at));
    try {
      Path jar = Loader.jarOf(Loader.userClass(frames.findFirst().orElseThrow().getClassName()));
      return jar != null && !jar.equals(Loader.jarOf(call.operation().owner.raw()));
    } catch (ClassNotFoundException | NoSuchElementException | LinkageError unknown) {
      return false;
    }
  }

  /** Whether it is a text of the last call, and the call returns with a plain word in its place. */
  private boolean isDecisiveText(Slot slot) {
    return slot.statement() == sequence.size() - 1
        && slot.value().constant() instanceof String
        && runner.run(slot.fillConstant("a")).hasReturned();
  }

  /** Two arrays of one type are often parallel, as the coordinates of two points are. */
  private boolean passesWithEvenArrays() {
    List<Value> even = withEvenArrays(call);
    Sequence other = sequence.first(sequence.size() - 1).plus(Statement.of(call.with(even)));
    return !even.equals(call.parts())
        && !TAKES_ANY_LENGTHS.matcher(call.operation().name()).matches()
        && runner.run(other).hasReturned();
  }

  /** The parts of the call, with the longest array of each type in the place of shorter ones. */
  private static List<Value> withEvenArrays(Value call) {
    List<Value> parts = new ArrayList<>(call.parts());
    for (Value longer : call.parts()) {
      parts.replaceAll(
          own ->
              isArray(own)
                      && isArray(longer)
                      && own.type().equals(longer.type())
                      && own.parts().size() < longer.parts().size()
                  ? longer
                  : own);
    }
    return parts;
  }

  /** The JDK throws these on purpose, and a class often passes them on by design. */
  private boolean isRefusal() {
    return thrown instanceof NumberFormatException
        || thrown instanceof DateTimeException
        || thrown.getClass() == IllegalArgumentException.class;
  }

  /**
   * Whether it is an array that the object was configured with, and a longer one would do. If a few
   * more items are enough, the class may instead have overlooked a small case of its data.
   */
  private boolean isShortTable(Slot slot) {
    if (!isArray(slot.value())) {
      return false;
    }
    Items array = (Items) slot.value();
    List<Value> plain = runner.env.api().pools.plain(array.type().argument(0));
    Value item =
        Stream.concat(array.parts().stream(), plain.stream()).findFirst().orElse(Value.NULL);
    IntPredicate passesWith =
        length ->
            runner.run(slot.fill(array.with(Collections.nCopies(length, item)))).hasReturned();
    return passesWith.test(array.parts().size() + FEW_ITEMS)
        ? !isSmallCase(slot)
        : ExceptionOracle.isAboutAnIndex(thrown) && passesWith.test(LONG_TABLE);
  }

  /**
   * The array is the data if the failing call brings none of its own, as with the mean of no
   * samples. And one item is valid on its face, unless it is to be an alphabet or a key.
   */
  private boolean isSmallCase(Slot array) {
    Class<?> type = array.value().type().raw();
    boolean isDeclaredAsArray = array.wanted() != null && array.wanted().raw().isArray();
    return (isDeclaredAsArray && call.arguments().isEmpty())
        || (array.value().parts().size() == 1 && type != byte[].class && type != char[].class);
  }

  /** The same for an empty text that a setter has stored. */
  private boolean isBlankProperty(Slot slot) {
    return "".equals(slot.value().constant())
        && slot.whole() instanceof Invocation setter
        && setter.operation().name().matches("set[A-Z].*")
        && !call.arguments().isEmpty()
        && runner.run(slot.fillConstant("a")).hasReturned();
  }

  private static boolean freezes(Value value) {
    return value instanceof Invocation own && FREEZES.matcher(own.operation().name()).matches();
  }

  private static boolean isArray(Value value) {
    return value instanceof Items && value.type().raw().isArray();
  }

  /** Whether it overrides a method of a base class in another jar, which would set it up first. */
  private boolean isFrameworkCallback() {
    if (!(call.operation().member instanceof Method method) || Members.isLikeObjects(method)) {
      return false;
    }
    Class<?> own = method.getDeclaringClass();
    for (Class<?> base = own.getSuperclass(); base != null; base = base.getSuperclass()) {
      Path jar = Loader.jarOf(base);
      if (jar != null
          && !jar.equals(Loader.jarOf(own))
          && Stub.openMethods(base).stream().anyMatch(open -> Members.areAlike(open, method))) {
        return true;
      }
    }
    return false;
  }

  /** Such a constructor is often left only so that old callers link, and makes nothing of use. */
  private static boolean isDeprecatedConstructor(Value value) {
    return value instanceof Invocation made
        && made.operation().member instanceof Constructor<?> constructor
        && constructor.getParameterCount() == 0
        && constructor.isAnnotationPresent(Deprecated.class);
  }

  private static boolean isInternal(Class<?> type) {
    return type.getPackageName().matches("(.*\\.)?internal(\\..*)?") || isUnexported(type);
  }

  /** Whether its jar is a module that exports other packages, and not this one to everybody. */
  private static boolean isUnexported(Class<?> type) {
    Path jar = Loader.jarOf(type);
    try {
      List<String> exported =
          (jar == null ? ModuleFinder.of() : ModuleFinder.of(jar))
              .findAll().stream()
                  .flatMap(module -> module.descriptor().exports().stream())
                  .filter(exports -> !exports.isQualified())
                  .map(ModuleDescriptor.Exports::source)
                  .toList();
      return !exported.isEmpty() && !exported.contains(type.getPackageName());
    } catch (FindException noModule) {
      return false;
    }
  }
}
