package statewalk.agent.oracle;

import java.lang.reflect.Constructor;
import java.math.MathContext;
import java.time.temporal.Temporal;
import java.util.*;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import statewalk.agent.exec.*;
import statewalk.agent.exec.Execution.Ending;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Slot;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Literal;
import statewalk.agent.model.Value.Variable;

/**
 * Decides whether an exception is the caller's fault, as with a null or an index out of range.
 * Where that is in doubt it varies the arguments: the one that caused the exception shows in its
 * message.
 */
public final class CallerBlame {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");

  /** A count may be of bits, where the index is of longs. */
  private static final int UNITS_PER_ELEMENT = 64;

  /** The result of the sequence with one literal changed. The message is null if there is none. */
  private record Variation(Object literal, boolean passes, boolean failsAlike, String message) {}

  private final Runner runner;
  private final Sequence sequence;
  private final Throwable thrown;
  private final String message;
  private final Statement last;

  private CallerBlame(Runner runner, Sequence sequence, Throwable thrown) {
    this.runner = runner;
    this.sequence = sequence;
    this.thrown = thrown;
    message = thrown.getMessage();
    last = sequence.last();
  }

  /**
   * Whether the caller caused what the last statement threw. The sequence must be shrunk, since
   * each odd argument in it is assumed to be needed.
   */
  public static boolean explains(Runner runner, Sequence sequence, Throwable thrown) {
    return isEvident(sequence, thrown) || new CallerBlame(runner, sequence, thrown).find();
  }

  /** The part of {@link #explains} that needs no further run. */
  public static boolean isEvident(Sequence sequence, Throwable thrown) {
    if (thrown instanceof VirtualMachineError) {
      return Misuse.mayRunLong(sequence);
    } else if (thrown instanceof Error) {
      return sequence.has(CallerBlame::isAnonymous)
          || (thrown instanceof AssertionError && isGivenNull(sequence));
    }
    return thrown instanceof NullPointerException
        ? isGivenNull(sequence)
        : sequence.has(Value::isExtreme);
  }

  /** Whether any argument is null, other than in {@code equals(null)}, which must never throw. */
  private static boolean isGivenNull(Sequence sequence) {
    int given =
        isEquals(sequence.last()) && sequence.last().value().parts().get(0).isNull() ? 1 : 0;
    return sequence.first(sequence.size() - given).has(Value::isNull);
  }

  private boolean find() {
    if (thrown instanceof Error) {
      return false;
    } else if (Misuse.isIn(sequence)) {
      return true;
    } else if (thrown instanceof NullPointerException) {
      // An initialiser that was refused a file or a socket may have left its field null.
      boolean isOfAStatic =
          String.valueOf(message)
              .matches(".*because \"(?!this\\.)([\\w$]+\\.)*[A-Z][\\w$]*\\.\\w+\" is null");
      return isInGivenComparator() || (isOfAStatic && runner.env.sideEffects.hasRefusedAny());
    } else if (thrown instanceof ClassCastException || thrown instanceof ArrayStoreException) {
      return !isEquals(last) && (isAboutAGivenObject() || isOfATypedGetter());
    } else if (ExceptionOracle.isAboutAnIndex(thrown)
        && !String.valueOf(message).startsWith("No group")) {
      return last.value().has(Value::isNull)
          || sequence.has(Stub.class::isInstance)
          || sequence.has(value -> value instanceof Variable && value.type().raw().isPrimitive())
          || anySlot(slot -> isNumber(slot.value()) && isTheIndex(slot));
    } else if (thrown instanceof ArithmeticException
        && String.valueOf(message).matches("(Non-term|Rounding).*")) {
      return sequence.has(CallerBlame::asksForExactness);
    } else if (thrown instanceof UnsupportedOperationException) {
      return sequence.has(CallerBlame::isAnonymous)
          || anySlot(slot -> slot.wanted() != null && mayBeReadOnly(slot.value()));
    }
    boolean isAboutState =
        ExceptionOracle.isDivisionByZero(thrown)
            || isAnImpossibleDate()
            || thrown instanceof NoSuchElementException
            || thrown instanceof EmptyStackException
            || thrown instanceof ConcurrentModificationException
            || thrown instanceof IllegalMonitorStateException
            || thrown instanceof IllegalStateException;
    return sequence.has(CallerBlame::isAnonymous) || (!isAboutState && isARefusalOfAnArgument());
  }

  /** The class has made a day such as February 31 from a valid date that it was given. */
  private boolean isAnImpossibleDate() {
    List<Concrete> parameters = last.operation().parameters;
    return String.valueOf(message).startsWith("Invalid date '")
        && !parameters.isEmpty()
        && parameters.stream().allMatch(type -> type.is(Temporal.class));
  }

  /**
   * Whether the class's own code refuses the next larger number, and so has let this one in. A check
   * such as {@code from <= to} is no upper bound, and passes once all the numbers are raised.
   */
  private boolean wasValidated(Slot slot) {
    Value all = last.value().with(last.value().parts().stream().map(CallerBlame::raised).toList());
    return isOfLastCall(slot)
        && !slot.value().isNegative()
        && isRefused(slot.fill(raised(slot.value())))
        && isRefused(sequence.first(sequence.size() - 1).plus(Statement.of(all)));
  }

  private boolean isRefused(Sequence other) {
    Execution execution = runner.run(other);
    return execution.threwAtTheEndOf(other)
        && Triage.faultOf(execution) == null
        && execution.thrown.getClass() != thrown.getClass();
  }

  private static Value raised(Value value) {
    return value.constant() instanceof Number own
        ? new Literal(Literals.convert(own.doubleValue() + 1, own.getClass()))
        : value;
  }

  /** The JDK has checked an argument on the class's behalf, as in parsing a number. */
  private boolean isARefusalOfAnArgument() {
    if (sequence.has(value -> value.isNull() || value.isNegative() || value instanceof Stub)
        || (last.value() instanceof Invocation call
            && (call.arguments().stream().anyMatch(argument -> !(argument instanceof Literal))
                || call.operation().parameters.contains(Concrete.of(Object.class))))) {
      return true;
    }
    return anySlot(
        slot ->
            slot.value() instanceof Literal
                && (message == null
                    || variationsOf(slot).stream()
                        .anyMatch(
                            other ->
                                showsIn(other) || (isOfLastCall(slot) && !other.failsAlike()))));
  }

  /** Whether the number is the index that failed, or a count that leads up to it. */
  private boolean isTheIndex(Slot slot) {
    boolean isBesideData = slot.whole().parts().stream().anyMatch(CallerBlame::isData);
    if (!isBesideData && wasValidated(slot)) {
      return false;
    }
    List<Variation> others = variationsOf(slot);
    boolean canPass = others.stream().anyMatch(Variation::passes);
    List<String> numbers = numbersIn(message);
    for (Variation other : others) {
      List<String> theirs = numbersIn(other.message());
      // If the length follows the number too, and no number will do, it is an off-by-one.
      boolean hasSameLength =
          numbers.size() < 2
              || theirs.isEmpty()
              || numbers.get(numbers.size() - 1).equals(theirs.get(theirs.size() - 1));
      if (showsIn(other) && (canPass || hasSameLength)) {
        return true;
      }
    }
    if (!isOfLastCall(slot) && !isBesideData) {
      return false;
    } else if (numbers.isEmpty() || slot.value().isNegative()) {
      boolean isZero = ((Number) slot.value().constant()).doubleValue() == 0;
      return isBesideData ? canPass || !isZero : canPass && numbers.isEmpty();
    }
    double own = ((Number) slot.value().constant()).doubleValue();
    // If a larger one passes too, this one is not too large.
    return own <= UNITS_PER_ELEMENT * (Math.abs(Double.parseDouble(numbers.get(0))) + 1)
        && canPass
        && others.stream()
            .allMatch(other -> !other.passes() || ((Number) other.literal()).doubleValue() < own);
  }

  /** A cast has failed on a literal of the caller's, or where its objects may be of any class. */
  private boolean isAboutAGivenObject() {
    return anySlot(
        slot -> {
          Object literal = slot.value().constant();
          return literal == null || literal instanceof Class
              ? slot.wanted() != null && !slot.value().isNull()
              : String.valueOf(message).split(" cannot ")[0].endsWith(literal.getClass().getName());
        });
  }

  /** The caller has put one kind of thing in, and asks for it as another. */
  private boolean isOfATypedGetter() {
    String target = "cast to class " + last.variable().type().boxed().getName() + " ";
    return String.valueOf(message).contains(target)
        && anySlot(slot -> slot.wanted() != null && !isOfLastCall(slot));
  }

  /** The comparators that are given as arguments refuse null, which is not the class's choice. */
  private boolean isInGivenComparator() {
    return ExceptionOracle.frames(thrown).stream()
            .anyMatch(
                frame -> frame.getClassName().matches(".*\\$(NaturalOrder|Reverse)Comparator"))
        && anySlot(slot -> !slot.value().isNull() && slot.value().type().is(Comparator.class));
  }

  private List<Variation> variationsOf(Slot slot) {
    List<Variation> variations = new ArrayList<>();
    for (Object literal : neighboursOf(slot.value().constant())) {
      Execution other = runner.run(slot.fillConstant(literal));
      if (other.statements.size() == sequence.size()) {
        boolean failsAlike =
            other.ending == Ending.THREW
                && other.thrown.getClass() == thrown.getClass()
                && ExceptionOracle.site(other.thrown, "").equals(ExceptionOracle.site(thrown, ""));
        String said = failsAlike ? other.thrown.getMessage() : null;
        variations.add(new Variation(literal, other.hasReturned(), failsAlike, said));
      }
    }
    return variations;
  }

  private static List<Object> neighboursOf(Object literal) {
    if (literal instanceof Number number) {
      double own = number.doubleValue();
      return List.of(own - 1, own + 1, 0.0, 1.0, 2 * own + Math.copySign(UNITS_PER_ELEMENT, own))
          .stream()
          .map(other -> Literals.convert(other, literal.getClass()))
          .distinct()
          .toList();
    }
    return literal instanceof String text
        ? List.of(text + "1", "c" + text, "1", "")
        : literal instanceof Character
            ? List.of('b', '1')
            : literal instanceof Boolean truth ? List.of(!truth) : List.of();
  }

  private boolean showsIn(Variation other) {
    return other.failsAlike() && !Objects.equals(other.message(), message);
  }

  private boolean anySlot(Predicate<Slot> test) {
    return sequence.slots().stream().anyMatch(test);
  }

  private boolean isOfLastCall(Slot slot) {
    return slot.statement() == sequence.size() - 1;
  }

  private static List<String> numbersIn(String message) {
    return NUMBER.matcher(String.valueOf(message)).results().map(found -> found.group()).toList();
  }

  /** Bytes and letters are data, and never an index. */
  private static boolean isNumber(Value value) {
    return value.constant() instanceof Number && !(value.constant() instanceof Byte);
  }

  private static boolean isData(Value value) {
    return !value.isNull()
        && (value.type().raw().isArray()
            || value.type().is(CharSequence.class)
            || value.type().is(Collection.class));
  }

  private static boolean isEquals(Statement statement) {
    return statement.signature().equals("equals(Object)");
  }

  /** An anonymous stub gives fixed answers, which may well break its interface's contract. */
  private static boolean isAnonymous(Value value) {
    return value instanceof Stub stub && !stub.isLambda();
  }

  private static boolean asksForExactness(Value value) {
    return value instanceof Invocation call
        && (call.operation().name().equals("UNNECESSARY") || call.type().is(MathContext.class));
  }

  private static boolean mayBeReadOnly(Value value) {
    boolean isContainer =
        !value.isNull() && ExceptionOracle.MAY_BE_READ_ONLY.stream().anyMatch(value.type()::is);
    boolean isCopy =
        value instanceof Invocation call
            && Loader.isJdk(call.type().raw())
            && (call.operation().member instanceof Constructor
                || call.operation().name().equals("of"));
    return isContainer && !isCopy;
  }
}
