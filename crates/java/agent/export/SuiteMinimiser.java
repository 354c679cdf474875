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
 */
final class SuiteMinimiser {
  private static final int MAX_MERGED = 10;
  private static final int TRIES_TO_SHRINK = 150;

  /** A test, and the goals that only it is relied on for. */
  private record Chosen(Sequence sequence, BitSet ownGoals) {
    String topic() {
      Operation last = sequence.last().operation();
      return last == null ? "" : last.owner.raw().getName() + last.name();
    }
  }

  private final Runner runner;
  private final Goals goals;

  /** After this, tests are no longer shrunk or merged. */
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
      BitSet newGoals = goals.reachedBy(candidate, Kind.TARGET);
      newGoals.andNot(covered);
      if (!newGoals.isEmpty()) {
        Sequence shortest = shortened(candidate, newGoals);
        BitSet ownGoals = goals.reachedBy(shortest, Kind.TARGET);
        chosen.add(new Chosen(shortest, ownGoals));
        covered.or(ownGoals);
      }
    }
    return merged(withoutOverlap(chosen)).stream().map(Chosen::sequence).toList();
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

  /** Tests that end in the same method become one, where that is short. */
  private List<Chosen> merged(List<Chosen> chosen) {
    List<Chosen> merged = new ArrayList<>();
    for (Chosen test : chosen) {
      Chosen both = null;
      for (int position = 0; position < merged.size() && both == null; position++) {
        Chosen other = merged.get(position);
        if (other.topic().equals(test.topic()) && System.nanoTime() < deadline) {
          both = joined(other, test);
          both = both == null ? joined(test, other) : both;
          merged.set(position, both == null ? other : both);
        }
      }
      if (both == null) {
        merged.add(test);
      }
    }
    return merged;
  }

  private Chosen joined(Chosen first, Chosen second) {
    BitSet ownGoals = (BitSet) first.ownGoals().clone();
    ownGoals.or(second.ownGoals());
    Sequence both = Mutator.splice(first.sequence(), second.sequence());
    return both.size() <= MAX_MERGED && reaches(both, ownGoals) ? new Chosen(both, ownGoals) : null;
  }

  private Sequence shortened(Sequence sequence, BitSet ownGoals) {
    int tries = System.nanoTime() < deadline ? TRIES_TO_SHRINK : 0;
    return Shrinker.shrink(runner, sequence, tries, other -> reaches(other, ownGoals));
  }

  private boolean reaches(Sequence sequence, BitSet ownGoals) {
    BitSet missed = (BitSet) ownGoals.clone();
    missed.andNot(goals.reachedBy(sequence, Kind.TARGET));
    return missed.isEmpty();
  }
}
