package statewalk.agent.baseline;

import java.util.*;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import statewalk.agent.exec.*;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.search.Goals;
import statewalk.agent.search.Goals.Kind;

/**
 * Chooses the search's sequences that a baseline needs besides those that it has: first one for
 * each goal, and then those in which two goals meet for the first time.
 */
public final class ExampleSelector {
  private static final int MAX_OBSERVERS = 2;
  private static final int TRIES_TO_SHRINK = 20;

  private final Runner runner;
  private final ApiModel api;
  private final Goals goals;
  private final Observers observers;
  private final BitSet covered = new BitSet();

  /** For each goal, those that one call has reached together with it. */
  private final Map<Integer, BitSet> partners = new HashMap<>();

  private final List<String> chosen = new ArrayList<>();

  private ExampleSelector(Runner runner) {
    this.runner = runner;
    api = runner.env.api();
    // As in the exhaustive part of a baseline, an exception is an outcome, even if it is a finding.
    goals = new Goals(runner, execution -> !(execution.thrown instanceof Error));
    observers = new Observers(runner);
  }

  /**
   * Returns about {@code max} examples, each as the signature of its last call and then its source.
   */
  public static List<String> choose(
      Runner runner, List<String> known, List<String> candidates, int max) {
    ExampleSelector examples = new ExampleSelector(runner);
    examples.api.parseAll(known).forEach(examples::cover);
    List<Sequence> sequences = examples.api.parseAll(candidates);
    sequences.sort(Comparator.comparingInt(Sequence::weight));
    examples.chooseFrom(sequences, max);
    runner.env.restore();
    return examples.chosen;
  }

  private void chooseFrom(List<Sequence> sequences, int max) {
    BitSet old = (BitSet) covered.clone();
    List<BitSet> reached = sequences.stream().map(this::reachedByLastCall).toList();
    for (Kind kind : Kind.values()) {
      for (int index = 0; index < sequences.size() && chosen.size() < max; index++) {
        BitSet newGoals = newGoalsIn(reached.get(index), kind);
        if (!newGoals.isEmpty()) {
          Predicate<Sequence> keepsThem =
              other -> newGoalsIn(reachedByLastCall(other), kind).equals(newGoals);
          add(Shrinker.shrink(runner, sequences.get(index), TRIES_TO_SHRINK, keepsThem));
        }
      }
    }
    // A sequence that reaches many goals replaces many simple ones, so those come first.
    List<Integer> order = new ArrayList<>(IntStream.range(0, sequences.size()).boxed().toList());
    order.sort(Comparator.comparingInt(index -> -reached.get(index).cardinality()));
    // Half of the room that is left stays free, for the goals of later builds.
    int limit = (chosen.size() + max) / 2;
    for (int index : order) {
      if (chosen.size() < limit && hasNewPair(reached.get(index), old)) {
        add(sequences.get(index));
      }
    }
  }

  private void add(Sequence sequence) {
    cover(sequence);
    Sequence example = observers.withOutputs(sequence);
    chosen.add(keyOf(example, api));
    for (Statement observer : observers.after(example, MAX_OBSERVERS)) {
      chosen.add(keyOf(example.plus(observer), api));
      cover(example.plus(observer));
    }
  }

  private void cover(Sequence sequence) {
    Sequence stored = observers.withOutputs(sequence);
    if (stored != sequence) {
      // An argument that has become a variable is of another kind, and so reaches another goal.
      covered.or(goals.reachedBy(sequence, Kind.HINT));
    }
    BitSet together = play(stored, stored == sequence ? covered : new BitSet());
    covered.or(together);
    together.stream()
        .forEach(goal -> partners.computeIfAbsent(goal, first -> new BitSet()).or(together));
  }

  private BitSet newGoalsIn(BitSet reached, Kind kind) {
    BitSet newGoals = new BitSet();
    reached.stream()
        .filter(it -> goals.kindOf(it) == kind && !covered.get(it))
        .forEach(newGoals::set);
    return newGoals;
  }

  /** Each search finds further pairs of the {@code old} goals, so the file would never settle. */
  private boolean hasNewPair(BitSet reached, BitSet old) {
    return reached.stream()
        .filter(goal -> !old.get(goal))
        .anyMatch(
            goal -> {
              BitSet unpaired = (BitSet) reached.clone();
              unpaired.andNot(partners.getOrDefault(goal, new BitSet()));
              return !unpaired.isEmpty();
            });
  }

  /**
   * The goals of the last call, with the sequence as it would be stored. Empty if its outcome
   * cannot be recorded.
   */
  private BitSet reachedByLastCall(Sequence found) {
    return play(observers.withOutputs(found), new BitSet());
  }

  /** Returns the goals of the last call. Adds those of all calls to {@code all}, if each ran. */
  private BitSet play(Sequence sequence, BitSet all) {
    BitSet byAnyCall = new BitSet();
    BitSet reached = new BitSet();
    Execution execution =
        goals.play(
            sequence,
            (goal, soFar) -> {
              byAnyCall.set(goal);
              if (soFar.statements.size() == sequence.size()) {
                reached.set(goal);
              }
            });
    if (execution.statements.size() == sequence.size()) {
      all.or(byAnyCall);
    }
    return !reached.isEmpty() && isExample(sequence, execution, goals) ? reached : new BitSet();
  }

  /** Whether the outcome of the sequence, which has run so, is one to hold the class to. */
  public static boolean isExample(Sequence sequence, Execution execution, Goals goals) {
    boolean isOutcome =
        execution.hasReturned()
            || (execution.ending == Execution.Ending.THREW && !(execution.thrown instanceof Error));
    return isOutcome
        && sequence.last().operation() != null
        && goals.isAboutTheClass(execution)
        && !Misuse.isIn(sequence);
  }

  /** The signature of its last call, and then its source. */
  public static String keyOf(Sequence sequence, ApiModel api) {
    String signature = sequence.last().operation().signature;
    return signature + (signature.endsWith(")") ? " " : "() ") + api.sourceOf(sequence);
  }
}
