package statewalk.agent;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import statewalk.agent.Goals.Kind;

/** Chooses few and short tests that reach all the targets that the search did. */
final class Selection {
  private static final int MAX_MERGED = 10;
  private static final int TRIES_TO_SHRINK = 150;

  /** A sequence, and the goals that no other test is relied on for. */
  private record Chosen(Sequence sequence, BitSet duty) {
    String topic() {
      Operation last = sequence.last().operation();
      return last == null ? "" : last.owner.raw().getName() + last.name();
    }
  }

  private final Runner runner;
  private final Goals goals;

  /** Past it, tests are taken as they are. */
  private final long deadline;

  Selection(Runner runner, Goals goals, long deadline) {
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
      BitSet news = goals.reachedBy(candidate, Kind.TARGET);
      news.andNot(covered);
      if (!news.isEmpty()) {
        Sequence shortest = shortened(candidate, news);
        BitSet duty = goals.reachedBy(shortest, Kind.TARGET);
        chosen.add(new Chosen(shortest, duty));
        covered.or(duty);
      }
    }
    return merged(withoutOverlap(chosen)).stream().map(Chosen::sequence).toList();
  }

  /** Drops the tests that the others make needless, and leaves each goal to one test. */
  private static List<Chosen> withoutOverlap(List<Chosen> chosen) {
    for (Chosen test : chosen) {
      chosen.stream()
          .filter(other -> other != test)
          .forEach(other -> test.duty().andNot(other.duty()));
    }
    return chosen.stream().filter(test -> !test.duty().isEmpty()).toList();
  }

  /** Tests that end in the same method become one, where that is short. */
  private List<Chosen> merged(List<Chosen> chosen) {
    List<Chosen> merged = new ArrayList<>();
    for (Chosen test : chosen) {
      Chosen both = null;
      for (int place = 0; place < merged.size() && both == null; place++) {
        Chosen other = merged.get(place);
        if (other.topic().equals(test.topic()) && System.nanoTime() < deadline) {
          both = joined(other, test);
          both = both == null ? joined(test, other) : both;
          merged.set(place, both == null ? other : both);
        }
      }
      if (both == null) {
        merged.add(test);
      }
    }
    return merged;
  }

  private Chosen joined(Chosen first, Chosen second) {
    BitSet duty = (BitSet) first.duty().clone();
    duty.or(second.duty());
    Sequence both = Mutator.splice(first.sequence(), second.sequence());
    return both.size() <= MAX_MERGED && reaches(both, duty) ? new Chosen(both, duty) : null;
  }

  private Sequence shortened(Sequence sequence, BitSet duty) {
    int tries = System.nanoTime() < deadline ? TRIES_TO_SHRINK : 0;
    return Shrinker.shrink(runner, sequence, tries, other -> reaches(other, duty));
  }

  private boolean reaches(Sequence sequence, BitSet duty) {
    BitSet missed = (BitSet) duty.clone();
    missed.andNot(goals.reachedBy(sequence, Kind.TARGET));
    return missed.isEmpty();
  }
}
