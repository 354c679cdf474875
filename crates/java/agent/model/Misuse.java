package statewalk.agent.model;

import java.util.*;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Variable;

/**
 * Recognises the sequences whose outcome Java's conventions leave undefined, and those that may
 * rightly run long.
 */
public final class Misuse {
  /** These go stale when their owner is changed by another way. */
  private static final List<Class<?>> VIEWS =
      List.of(Iterator.class, Enumeration.class, Spliterator.class, Map.Entry.class, List.class);

  private static final Set<String> ENDINGS =
      Set.of("close()", "dispose()", "destroy()", "shutdown()", "shutdownNow()");

  private static final String COMPARES = "equals|compareTo";

  private static final Pattern LARGE_IN_TEXT = Pattern.compile("\\d{3}|\\d[eE][-+]?\\d\\d");

  /** Even a method whose work grows exponentially ends in time with a number up to this. */
  private static final int SMALL = 16;

  private Misuse() {}

  /** Whether the sequence may rightly use up the time, the stack or the heap. */
  public static boolean mayRunLong(Sequence sequence) {
    return hasLargeNumber(sequence)
        || sequence.has(Stub.class::isInstance)
        || isIn(sequence)
        || passesAnObjectToItself(sequence)
        || passesObjectsToEachOther(sequence);
  }

  public static boolean hasLargeNumber(Sequence sequence) {
    return sequence.has(
        value -> {
          double size = value.constant() instanceof Number own ? Math.abs(own.doubleValue()) : 0;
          boolean isLarge = !(size <= SMALL) || (size > 0 && size < 1.0 / SMALL);
          return (isLarge && !(value.constant() instanceof Byte))
              || (value.constant() instanceof String text && LARGE_IN_TEXT.matcher(text).find())
              || (value instanceof Variable && value.type().raw().isPrimitive());
        });
  }

  /**
   * Whether the sequence uses a stale view, goes on after a close, or passes an object to itself
   * and then goes on. Few classes promise what that last call leaves behind, and collections
   * promise nothing of it.
   */
  public static boolean isIn(Sequence sequence) {
    for (int index = 0; index < sequence.size(); index++) {
      Statement statement = sequence.get(index);
      Sequence before = sequence.first(index);
      if (statement.value().variables().anyMatch(own -> isStale(own, before))
          || (index + 1 < sequence.size()
              && statement.receiver() != null
              && ENDINGS.contains(statement.operation().signature))
          || (statement.receiver() != null
              && (isContainer(statement.receiver()) || index + 1 < sequence.size())
              && isGivenItself(statement, before))) {
        return true;
      }
    }
    return false;
  }

  /** That may make a cycle of references, which few classes promise to cope with. */
  public static boolean passesAnObjectToItself(Sequence sequence) {
    return sequence.statements.stream()
        .anyMatch(own -> own.receiver() != null && isGivenItself(own, sequence));
  }

  /** This may make a cycle too. */
  static boolean passesObjectsToEachOther(Sequence sequence) {
    List<Statement> calls =
        sequence.statements.stream()
            .filter(own -> own.receiver() != null && !own.operation().name().matches(COMPARES))
            .toList();
    return calls.stream()
        .anyMatch(one -> calls.stream().anyMatch(other -> areGivenEachOther(one, other)));
  }

  private static boolean areGivenEachOther(Statement one, Statement other) {
    return one.receiver().id() != other.receiver().id()
        && one.uses(other.receiver())
        && other.uses(one.receiver());
  }

  /** Whether it is a view, or comes of one, whose owner was called after it was made. */
  public static boolean isStale(Variable variable, Sequence sequence) {
    int made = indexOf(variable, sequence);
    Statement source = sequence.get(made);
    Set<Integer> owners = ancestorsOf(variable, sequence);
    boolean isView =
        source.receiver() != null
            ? VIEWS.stream().anyMatch(variable.type()::is)
            : isContainer(variable) || variable.type().is(Iterator.class);
    for (Statement later : sequence.statements.subList(made + 1, sequence.size())) {
      // A static method may change what it is given.
      Set<Integer> theirs = new HashSet<>();
      (later.receiver() == null ? later.value().variables() : Stream.of(later.receiver()))
          .forEach(called -> theirs.addAll(ancestorsOf(called, sequence)));
      // Handles that an object has returned are invalid once it is cleared.
      boolean isCleared =
          source.receiver() != null
              && later.signature().equals("clear()")
              && !isContainer(variable);
      if ((isView || isCleared)
          && !theirs.contains(variable.id())
          && theirs.stream().anyMatch(owners::contains)) {
        return true;
      }
    }
    return source.receiver() != null && isStale(source.receiver(), sequence);
  }

  private static boolean isGivenItself(Statement statement, Sequence sequence) {
    Set<Integer> own = ancestorsOf(statement.receiver(), sequence);
    return !statement.operation().name().matches(COMPARES)
        && ((Invocation) statement.value())
            .arguments().stream()
                .flatMap(Value::variables)
                .anyMatch(
                    given ->
                        own.contains(given.id())
                            || (isContainer(given)
                                && ancestorsOf(given, sequence).stream().anyMatch(own::contains)));
  }

  /** The ids of itself, and of all that it was made from. */
  private static Set<Integer> ancestorsOf(Variable variable, Sequence sequence) {
    Set<Integer> ids = new HashSet<>(Set.of(variable.id()));
    for (int index = sequence.size() - 1; index >= 0; index--) {
      if (ids.contains(sequence.get(index).variable().id())) {
        sequence.get(index).value().variables().forEach(own -> ids.add(own.id()));
      }
    }
    return ids;
  }

  private static int indexOf(Variable variable, Sequence sequence) {
    int index = 0;
    while (sequence.get(index).variable().id() != variable.id()) {
      index++;
    }
    return index;
  }

  private static boolean isContainer(Variable variable) {
    return Containers.isCollection(variable.type().raw());
  }
}
