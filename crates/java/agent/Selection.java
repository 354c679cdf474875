package statewalk.agent;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** Chooses few and short tests that reach all that the search did. */
final class Selection {
  private static final int LONGEST_MERGED = 10;

  /** Moves, and the goals that no other test is relied on for. */
  private record Chosen(List<Move> moves, BitSet duty) {
    String topic() {
      Move last = moves.get(moves.size() - 1);
      return last.action().isOwn() + last.name();
    }
  }

  private final Search search;
  private final Goals goals;

  /** Past it, tests are taken as they are. */
  private final long deadline;

  Selection(Search search, Goals goals, long deadline) {
    this.search = search;
    this.goals = goals;
    this.deadline = deadline;
  }

  List<List<Move>> choose() {
    List<Integer> wanted = new ArrayList<>(search.reached());
    wanted.removeIf(goals::isHint);
    // The hardest first, since they reach easy ones on their way.
    wanted.sort(Comparator.comparingInt(goal -> -search.shortestTo(goal).size()));
    BitSet covered = new BitSet();
    List<Chosen> chosen = new ArrayList<>();
    for (int goal : wanted) {
      if (!covered.get(goal) && goals.reachedBy(search.shortestTo(goal)).get(goal)) {
        BitSet aim = new BitSet();
        aim.set(goal);
        List<Move> moves = simplified(shortened(search.shortestTo(goal), aim), aim);
        BitSet duty = goals.reachedBy(moves);
        chosen.add(new Chosen(moves, duty));
        covered.or(duty);
      }
    }
    return merged(withoutOverlap(chosen)).stream().map(Chosen::moves).toList();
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
          both = joined(test, other);
          both = both == null ? joined(other, test) : both;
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
    List<Move> moves = search.joined(first.moves(), second.moves());
    if (!reaches(moves, duty)) {
      return null;
    }
    moves = shortened(moves, duty);
    return moves.size() > LONGEST_MERGED ? null : new Chosen(moves, duty);
  }

  private List<Move> shortened(List<Move> moves, BitSet duty) {
    for (int place = moves.size() - 1; place > 0 && System.nanoTime() < deadline; place--) {
      List<Move> fewer = new ArrayList<>(moves);
      int id = fewer.remove(place).id();
      if (fewer.stream().noneMatch(move -> move.uses(id)) && reaches(fewer, duty)) {
        moves = fewer;
      }
    }
    return moves;
  }

  /** With the first values of their slots, wherever those do as well. */
  private List<Move> simplified(List<Move> moves, BitSet duty) {
    List<Move> plain = new ArrayList<>(moves);
    for (int place = 0; place < plain.size() && System.nanoTime() < deadline; place++) {
      for (int slot = 0; slot < plain.get(place).arguments().length; slot++) {
        Move old = plain.get(place);
        for (int choice = 0; choice < Math.min(old.arguments()[slot], 3); choice++) {
          int[] arguments = old.arguments().clone();
          arguments[slot] = choice;
          plain.set(place, new Move(old.id(), old.receiver(), old.action(), arguments));
          if (reaches(plain, duty)) {
            break;
          }
          plain.set(place, old);
        }
      }
    }
    return plain;
  }

  private boolean reaches(List<Move> moves, BitSet duty) {
    BitSet missed = (BitSet) duty.clone();
    missed.andNot(goals.reachedBy(moves));
    return missed.isEmpty();
  }
}
