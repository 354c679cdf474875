package statewalk.agent;

import java.lang.reflect.Constructor;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.EmptyStackException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import statewalk.agent.Execution.Ending;
import statewalk.agent.Sequence.Slot;
import statewalk.agent.Sequence.Statement;
import statewalk.agent.Types.Concrete;
import statewalk.agent.Value.Invocation;
import statewalk.agent.Value.Literal;
import statewalk.agent.Value.Variable;

/**
 * Decides whether the caller is to blame for an exception. Where that is in doubt, it tries other
 * arguments: one that caused the exception shows in its message.
 */
final class Excuses {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");
  private static final Pattern LARGE_IN_TEXT = Pattern.compile("\\d{3}|\\d[eE][-+]?\\d\\d");

  /** A method whose work grows exponentially still ends in time with this. */
  private static final int SMALL = 16;

  /** A count may be of bits, where the index is of longs. */
  private static final int UNITS_PER_ELEMENT = 64;

  /** What became of the last statement with another literal. Null for a message that is absent. */
  private record Variation(Object literal, boolean passes, boolean failsAlike, String message) {}

  private final Runner runner;
  private final Sequence sequence;
  private final Throwable thrown;
  private final String message;
  private final Statement last;

  private Excuses(Runner runner, Sequence sequence, Throwable thrown) {
    this.runner = runner;
    this.sequence = sequence;
    this.thrown = thrown;
    message = thrown.getMessage();
    last = sequence.last();
  }

  /** The sequence's last statement has thrown. Each of its odd arguments is taken to be needed. */
  static boolean cover(Runner runner, Sequence sequence, Throwable thrown) {
    return areEvident(sequence, thrown) || new Excuses(runner, sequence, thrown).find();
  }

  /** Those that take no further run. */
  static boolean areEvident(Sequence sequence, Throwable thrown) {
    if (thrown instanceof VirtualMachineError) {
      return mayRunLong(sequence);
    } else if (thrown instanceof Error) {
      return sequence.has(Excuses::isAnonymous)
          || (thrown instanceof AssertionError && isGivenNull(sequence));
    }
    return thrown instanceof NullPointerException
        ? isGivenNull(sequence)
        : sequence.has(Value::isExtreme);
  }

  /** But for {@code equals(null)}, in which nothing may go wrong. */
  private static boolean isGivenNull(Sequence sequence) {
    int given =
        isEquals(sequence.last()) && sequence.last().value().parts().get(0).isNull() ? 1 : 0;
    return sequence.first(sequence.size() - given).has(Value::isNull);
  }

  /** Whether it may rightly use up the time, the stack or the heap. */
  static boolean mayRunLong(Sequence sequence) {
    return hasLargeNumber(sequence)
        || sequence.has(StandIn.class::isInstance)
        || Misuse.isIn(sequence)
        || Misuse.passesAnObjectToItself(sequence)
        || Misuse.passesObjectsToEachOther(sequence);
  }

  static boolean hasLargeNumber(Sequence sequence) {
    return sequence.has(
        value -> {
          double size = value.constant() instanceof Number own ? Math.abs(own.doubleValue()) : 0;
          boolean isLarge = !(size <= SMALL) || (size > 0 && size < 1.0 / SMALL);
          return (isLarge && !(value.constant() instanceof Byte))
              || (value.constant() instanceof String text && LARGE_IN_TEXT.matcher(text).find())
              || (value instanceof Variable && value.type().raw().isPrimitive());
        });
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
      return isInGivenComparator() || (isOfAStatic && runner.world.sideEffects.hasRefusedAny());
    } else if (thrown instanceof ClassCastException || thrown instanceof ArrayStoreException) {
      return !isEquals(last) && (isAboutAGivenObject() || isOfATypedGetter());
    } else if (Oracle.isAboutAnIndex(thrown) && !String.valueOf(message).startsWith("No group")) {
      return last.value().has(Value::isNull)
          || sequence.has(StandIn.class::isInstance)
          || sequence.has(value -> value instanceof Variable && value.type().raw().isPrimitive())
          || anySlot(slot -> isNumber(slot.value()) && isTheIndex(slot));
    } else if (thrown instanceof ArithmeticException
        && String.valueOf(message).matches("(Non-term|Rounding).*")) {
      return sequence.has(Excuses::asksForExactness);
    } else if (thrown instanceof UnsupportedOperationException) {
      return sequence.has(Excuses::isAnonymous)
          || anySlot(slot -> slot.wanted() != null && mayBeReadOnly(slot.value()));
    }
    boolean isAboutState =
        Oracle.isDivisionByZero(thrown)
            || thrown instanceof NoSuchElementException
            || thrown instanceof EmptyStackException
            || thrown instanceof ConcurrentModificationException
            || thrown instanceof IllegalMonitorStateException
            || thrown instanceof IllegalStateException;
    return sequence.has(Excuses::isAnonymous) || (!isAboutState && isARefusalOfAnArgument());
  }

  /** The JDK has checked an argument on the class's behalf, as in parsing a number. */
  private boolean isARefusalOfAnArgument() {
    if (sequence.has(value -> value.isNull() || value.isNegative() || value instanceof StandIn)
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
    boolean isBesideData = slot.whole().parts().stream().anyMatch(Excuses::isData);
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
    return Oracle.frames(thrown).stream()
            .anyMatch(
                frame -> frame.getClassName().matches(".*\\$(NaturalOrder|Reverse)Comparator"))
        && anySlot(slot -> !slot.value().isNull() && slot.value().type().is(Comparator.class));
  }

  private List<Variation> variationsOf(Slot slot) {
    List<Variation> variations = new ArrayList<>();
    for (Object literal : neighboursOf(slot.value().constant())) {
      Execution other = runner.run(slot.fill(new Literal(literal)));
      if (other.statements.size() == sequence.size()) {
        boolean failsAlike =
            other.ending == Ending.THREW
                && other.thrown.getClass() == thrown.getClass()
                && Oracle.site(other.thrown, "").equals(Oracle.site(thrown, ""));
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

  /** Bytes are data, and so are letters. */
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
    return Steps.signatureOf(statement).equals("equals(Object)");
  }

  /** Its fixed answers may well break its interface's contract. */
  private static boolean isAnonymous(Value value) {
    return value instanceof StandIn standIn && !standIn.isLambda();
  }

  private static boolean asksForExactness(Value value) {
    return value instanceof Invocation call
        && (call.operation().name().equals("UNNECESSARY") || call.type().is(MathContext.class));
  }

  private static boolean mayBeReadOnly(Value value) {
    boolean isContainer =
        !value.isNull()
            && List.of(Iterable.class, Map.class, Map.Entry.class, Iterator.class).stream()
                .anyMatch(value.type()::is);
    boolean isCopy =
        value instanceof Invocation call
            && Loader.isJdk(call.type().raw())
            && (call.operation().member instanceof Constructor
                || call.operation().name().equals("of"));
    return isContainer && !isCopy;
  }
}
