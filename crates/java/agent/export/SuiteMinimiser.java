package statewalk.agent.export;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import statewalk.agent.exec.*;
import statewalk.agent.model.*;
import statewalk.agent.search.*;
import statewalk.agent.search.Goals.Kind;

/**
 * Minimises a suite: chooses few and short tests that reach all the targets that the search did.
 *
 * <p>A test checks only its last call, so only the goals which that call reaches count for it.
 */
final class SuiteMinimiser {
  private static final int TRIES_TO_SHRINK = 150;

  /** A test, and the goals that only it is relied on for. */
  private record Chosen(Sequence sequence, BitSet ownGoals) {}

  private final Runner runner;
  private final Goals goals;

  /** After this, tests are no longer shrunk. */
  private final long deadline;

  SuiteMinimiser(Runner runner, Goals goals, long deadline) {
    this.runner = runner;
    this.goals = goals;
    this.deadline = deadline;
  }

  List<Sequence> choose(List<Sequence> found) {
    List<Sequence> candidates = new ArrayList<>(found);
    candidates.sort(Comparator.comparingInt(Sequence::weight));
    BitSet covered = new BitSet();
    List<Chosen> chosen = new ArrayList<>();
    for (Sequence candidate : candidates) {
      List<BitSet> reached = byStatement(candidate, Kind.TARGET);
      for (int index = 0; index < reached.size(); index++) {
        BitSet newGoals = reached.get(index);
        newGoals.andNot(covered);
        if (!newGoals.isEmpty()) {
          Sequence shortest = shortened(candidate.first(index + 1), newGoals);
          BitSet ownGoals = ofLastCall(shortest, Kind.TARGET);
          chosen.add(new Chosen(shortest, ownGoals));
          covered.or(ownGoals);
        }
      }
    }
    return withoutOverlap(chosen).stream().map(Chosen::sequence).toList();
  }

  /** The goals that the last statement reaches, of the kinds up to {@code least}. */
  BitSet ofLastCall(Sequence sequence, Kind least) {
    List<BitSet> reached = byStatement(sequence, least);
    return reached.isEmpty() ? new BitSet() : reached.get(reached.size() - 1);
  }

  /** A statement that did not run has no goals. */
  private List<BitSet> byStatement(Sequence sequence, Kind least) {
    List<BitSet> reached = sequence.statements.stream().map(statement -> new BitSet()).toList();
    goals.play(
        sequence,
        (goal, soFar) ->
            reached
                .get(soFar.statements.size() - 1)
                .set(goal, goals.kindOf(goal).compareTo(least) <= 0));
    return reached;
  }

  /** Drops the tests that the others make redundant, and assigns each goal to one test. */
  private static List<Chosen> withoutOverlap(List<Chosen> chosen) {
    for (Chosen test : chosen) {
      chosen.stream()
          .filter(other -> other != test)
          .forEach(other -> test.ownGoals().andNot(other.ownGoals()));
    }
    return chosen.stream().filter(test -> !test.ownGoals().isEmpty()).toList();
  }

  private Sequence shortened(Sequence sequence, BitSet ownGoals) {
    int tries = System.nanoTime() < deadline ? TRIES_TO_SHRINK : 0;
    return Shrinker.shrink(runner, sequence, tries, other -> reaches(other, ownGoals));
  }

  private boolean reaches(Sequence sequence, BitSet ownGoals) {
    BitSet missed = (BitSet) ownGoals.clone();
    missed.andNot(ofLastCall(sequence, Kind.TARGET));
    return missed.isEmpty();
  }
}
