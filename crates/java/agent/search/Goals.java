package statewalk.agent.search;

import java.lang.reflect.Member;
import java.util.*;
import java.util.function.Predicate;
import statewalk.agent.exec.*;
import statewalk.agent.exec.Execution.Ending;
import statewalk.agent.loading.*;
import statewalk.agent.loading.Branches.Approach;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Items;
import statewalk.agent.model.Value.Variable;

/** Numbers the coverage goals of the search, and reports which of them a sequence reaches. */
public final class Goals {
  public enum Kind {
    /** A branch of the class, or a kind of outcome of one of its operations. */
    TARGET,
    /** How often a call took such a branch and what came of it, or the kind of an argument. */
    VARIANT,
    /** Only guides the search: a branch of another class, or one that a failing call took. */
    HINT
  }

  /** Receives the goals that a sequence reaches, statement by statement. */
  public interface Listener {
    void reached(int goal, Execution soFar);

    default void approached(int branch, Approach approach, Execution soFar) {}
  }

  /**
   * For each branch: taken, four buckets of counts as in AFL, taken on the way to each of five
   * kinds of outcome, and taken by a failing call.
   */
  private static final int PER_BRANCH = 11;

  private static final int FIRST_OUTCOME = 5;

  /** The simplest arguments hide a wrong formula, so each method is to give this many results. */
  private static final int RESULTS = 8;

  /** One step beyond these overflows. */
  private static final Set<Number> LIMITS =
      Set.of(Integer.MAX_VALUE, Integer.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE);

  private final Runner runner;
  private final Predicate<Execution> isExpected;
  private final int[] ofBranches = new int[Branches.MAX * PER_BRANCH];
  private final Map<Member, Map<String, Integer>> ofOperations = new HashMap<>();
  private final List<Kind> kinds = new ArrayList<>();
  private final BitSet inChangedCode = new BitSet();
  private int[] taken = new int[1024];
  private int takenCount;
  private int assertableCount;

  /** {@code isExpected} says whether a test may insist on the exception that ended an execution. */
  public Goals(Runner runner, Predicate<Execution> isExpected) {
    this.runner = runner;
    this.isExpected = isExpected;
  }

  public Kind kindOf(int goal) {
    return kinds.get(goal - 1);
  }

  boolean isInChangedCode(int goal) {
    return inChangedCode.get(goal);
  }

  /** How many of the class's branches any call has taken. */
  int countOwnBranches() {
    return (int) Branches.ownBranches().filter(this::isTaken).count();
  }

  boolean isTaken(int branch) {
    return ofBranches[branch * PER_BRANCH] != 0 || ofBranches[(branch + 1) * PER_BRANCH - 1] != 0;
  }

  /** How many different branches the latest statement took. */
  int countLatestBranches() {
    return takenCount / 2;
  }

  /** The goals that the sequence reaches, of the kinds up to {@code least}. */
  public BitSet reachedBy(Sequence sequence, Kind least) {
    BitSet reached = new BitSet();
    Execution execution =
        play(sequence, (goal, soFar) -> reached.set(goal, kindOf(goal).compareTo(least) <= 0));
    return execution.statements.size() == sequence.size() ? reached : new BitSet();
  }

  /** The length of the longest prefix that a test may contain. */
  public int countAssertableStatements(Sequence sequence) {
    assertableCount = 0;
    play(sequence, (goal, soFar) -> {});
    return assertableCount;
  }

  public Execution play(Sequence sequence, Listener listener) {
    Execution execution = runner.begin();
    Branches.Listener collector =
        new Branches.Listener() {
          @Override
          public void took(int branch, int times) {
            taken = takenCount + 2 > taken.length ? Arrays.copyOf(taken, 2 * taken.length) : taken;
            taken[takenCount++] = branch;
            taken[takenCount++] = times;
          }

          @Override
          public void approached(int branch, Approach approach) {
            listener.approached(branch, approach, execution);
          }
        };
    for (int index = 0; index < sequence.size() && execution.hasReturned(); index++) {
      Statement statement = sequence.get(index);
      if (statement.receiver() != null
          && isForeignReceiver(execution.find(statement.receiver().id()))) {
        break;
      }
      takenCount = 0;
      runner.perform(execution, statement, collector);
      if (execution.counts()) {
        reportGoals(execution, listener);
      }
    }
    return execution;
  }

  /**
   * Calls on a JDK object that the class has returned do not test the class, unless it is an
   * iterator.
   */
  boolean isForeignReceiver(Object receiver) {
    return receiver == null
        || (Loader.isJdk(receiver.getClass())
            && !(receiver instanceof Iterator)
            && !Loader.isJdk(runner.env.api().subject.raw()));
  }

  /** Whether the last call is on the class, or on an object that it is responsible for. */
  public boolean isAboutTheClass(Execution execution) {
    Object target = execution.lastReceiver();
    return isOwn(execution.last().operation())
        || target instanceof Iterator
        || (target != null && runner.env.api().isResponsibleFor(target.getClass()));
  }

  private boolean isOwn(Operation operation) {
    ApiModel api = runner.env.api();
    return operation.owner.raw() == api.subject.raw()
        || api.ownCode.includes(operation.member.getDeclaringClass().getName());
  }

  /** The kind of outcome, in words that suit the name of a test. */
  public static String outcomeOf(Operation operation, Object result, Throwable thrown) {
    if (thrown != null) {
      return "Throws" + thrown.getClass().getSimpleName();
    } else if (operation.result.raw() == void.class || !Printer.isCall(operation)) {
      return "Succeeds";
    } else if (result instanceof Boolean truth) {
      return truth ? "ReturnsTrue" : "ReturnsFalse";
    } else if (result instanceof Integer number && !operation.name().equals("hashCode")) {
      return number == 0 ? "ReturnsZero" : number < 0 ? "ReturnsNegative" : "ReturnsPositive";
    }
    boolean isView = result instanceof Collection || result instanceof Map;
    return result == null ? "ReturnsNull" : isView ? "ReturnsElements" : "ReturnsValue";
  }

  private void reportGoals(Execution execution, Listener listener) {
    boolean isAssertable = !runner.env.sideEffects.hasWritten();
    isAssertable &=
        execution.hasReturned() || (execution.ending == Ending.THREW && isExpected.test(execution));
    assertableCount = isAssertable ? execution.statements.size() : assertableCount;
    int outcome = execution.hasReturned() ? kindOfResult(execution.lastResult()) : 0;
    for (int index = 0; index < takenCount; index += 2) {
      int branch = taken[index];
      int times = taken[index + 1];
      boolean isOwn = Branches.isSought(branch) && isAssertable;
      if (isAssertable || ofBranches[branch * PER_BRANCH] == 0) {
        listener.reached(
            number(branch, isAssertable ? 0 : PER_BRANCH - 1, isOwn ? Kind.TARGET : Kind.HINT),
            execution);
      }
      isOwn &= !Branches.isBoundary(branch);
      if (isOwn) {
        listener.reached(number(branch, FIRST_OUTCOME + outcome, Kind.VARIANT), execution);
      }
      if (isOwn && times > 1) {
        int bucket = times == 2 ? 1 : times < 5 ? 2 : times < 13 ? 3 : 4;
        listener.reached(number(branch, bucket, Kind.VARIANT), execution);
      }
    }
    if (execution.last().value() instanceof Invocation call
        && execution.ending != Ending.UNPREPARED) {
      reportCallGoals(call, isAssertable, execution, listener);
    }
  }

  private void reportCallGoals(
      Invocation call, boolean isAssertable, Execution execution, Listener listener) {
    Operation operation = call.operation();
    boolean isOwn = isOwn(operation);
    boolean isOfAView = !isOwn && isAboutTheClass(execution);
    // The exported suite has a test for each outcome of the class itself, but not of its views.
    Kind kind =
        !isAssertable || !(isOwn || isOfAView) ? Kind.HINT : isOwn ? Kind.TARGET : Kind.VARIANT;
    String outcome = outcomeOf(operation, execution.lastResult(), execution.thrown);
    outcome += isOfAView ? execution.lastReceiver().getClass().getName() : "";
    listener.reached(
        number(operation, isAssertable ? outcome : outcome + " and fails", kind), execution);
    if (isOwn
        && isAssertable
        && execution.hasReturned()
        && Printer.isCall(operation)
        && isData(execution.lastResult())) {
      long print =
          runner.guarded(() -> runner.env.fingerprinter.ofResult(execution.lastResult(), null), 0L);
      listener.reached(
          number(operation, "result " + Math.floorMod(print, RESULTS), Kind.VARIANT), execution);
    }
    List<Value> arguments = call.arguments();
    for (int index = 0; index < arguments.size() && isOwn && isAssertable; index++) {
      listener.reached(
          number(operation, index + kindOf(arguments.get(index)), Kind.VARIANT), execution);
    }
  }

  /** An object that is computed, as opposed to one that holds a state. */
  private static boolean isData(Object result) {
    return result instanceof Comparable
        || result instanceof Record
        || (result != null && result.getClass().isArray());
  }

  /** From 1 to 4: nothing, something negative, a text, or something else. */
  private static int kindOfResult(Object result) {
    double size =
        result instanceof Number number && Loader.isJdk(number.getClass())
            ? number.doubleValue()
            : 1;
    return result == null || Boolean.FALSE.equals(result) || "".equals(result) || size == 0
        ? 1
        : size < 0 ? 2 : result instanceof CharSequence ? 3 : 4;
  }

  /**
   * Classifies an argument by what arithmetic or a library may tell apart, although no branch does.
   */
  private static String kindOf(Value argument) {
    if (argument.constant() instanceof Number number) {
      double size = number.doubleValue();
      String sign = size > 0 ? "positive" : size < 0 ? "negative" : size == 0 ? "zero" : "NaN";
      return LIMITS.contains(number)
          ? number.toString()
          : sign + (argument.isExtreme() ? " and extreme" : Math.abs(size) > 2 ? " and some" : "");
    } else if (argument.constant() instanceof String text) {
      return kindOfText(text);
    } else if (argument instanceof Items items) {
      return items.has(Value::isNull) ? "with null" : "items " + Math.min(items.parts().size(), 2);
    }
    return argument.isNull() ? "null" : argument instanceof Variable ? "variable" : "other";
  }

  private static String kindOfText(String text) {
    if (text.length() >= PrimitiveGenerator.LONG_TEXT) {
      return "long";
    } else if (text.chars().allMatch(letter -> letter <= '~')) {
      return text.isEmpty() ? "empty" : text.length() > 1 ? "text" : "letter";
    } else if (text.chars().anyMatch(letter -> Character.isSurrogate((char) letter))) {
      return "surrogates";
    } else if (text.toLowerCase(Locale.ROOT).length() > text.length()) {
      return "longer in lower case";
    }
    return text.toUpperCase(Locale.ROOT).length() > text.length()
        ? "longer in upper case"
        : "foreign";
  }

  private int number(Operation operation, String what, Kind kind) {
    return ofOperations
        .computeIfAbsent(operation.member, member -> new HashMap<>())
        .computeIfAbsent(what, unknown -> add(kind));
  }

  private int number(int branch, int variant, Kind kind) {
    int index = branch * PER_BRANCH + variant;
    if (ofBranches[index] == 0) {
      ofBranches[index] = add(kind);
      inChangedCode.set(ofBranches[index], Branches.isChanged(branch));
      Branches.close(branch);
    }
    return ofBranches[index];
  }

  /** Goals count from 1, since 0 stands for none. */
  private int add(Kind kind) {
    kinds.add(kind);
    return kinds.size();
  }
}
