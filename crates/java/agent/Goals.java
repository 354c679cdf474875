package statewalk.agent;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import statewalk.agent.Stage.Played;

/**
 * Numbers what a suite should reach: each branch, and each kind of outcome of each operation. Hints
 * only lead the search on: they tell how often one call took a branch.
 */
final class Goals {
  private static final int HINTS_PER_BRANCH = 4;

  private final Stage stage;
  private final int[] ofBranches = new int[Branches.MOST * HINTS_PER_BRANCH];
  private final Map<String, Integer> ofOutcomes = new HashMap<>();
  private final BitSet hints = new BitSet();
  private int count;

  Goals(Stage stage) {
    this.stage = stage;
  }

  boolean isHint(int goal) {
    return hints.get(goal);
  }

  /** Without hints. */
  BitSet reachedBy(List<Move> moves) {
    BitSet reached = new BitSet();
    play(moves, (made, goal) -> reached.set(goal));
    reached.andNot(hints);
    return reached;
  }

  /** Tells of each goal, with the moves made until then, in a list that is used again. */
  void play(List<Move> moves, ObjIntConsumer<List<Move>> listener) {
    stage.perform(
        earlier -> {
          List<Move> made = new ArrayList<>();
          BitSet reached = new BitSet();
          for (Move move : moves) {
            if (!Stage.isPossible(move, earlier)) {
              continue;
            }
            reached.clear();
            Played played =
                stage.play(move, earlier, (branch, times) -> note(reached, branch, times));
            if (played == null) {
              return;
            }
            earlier.add(played);
            made.add(move);
            if (played.action().isOwn()) {
              String outcome = played.action().signature() + outcomeOf(played);
              reached.set(ofOutcomes.computeIfAbsent(outcome, unknown -> ++count));
            }
            for (int goal = reached.nextSetBit(0); goal >= 0; goal = reached.nextSetBit(goal + 1)) {
              listener.accept(made, goal);
            }
          }
        });
  }

  /** In words that suit the name of a test. */
  static String outcomeOf(Played played) {
    Object result = played.result();
    if (played.thrown() != null) {
      return "Throws" + played.thrown().getClass().getSimpleName();
    } else if (played.action().gives().raw() == void.class || played.action().creates()) {
      return "Succeeds";
    } else if (result instanceof Boolean truth) {
      return truth ? "ReturnsTrue" : "ReturnsFalse";
    } else if (result instanceof Integer number && !played.move().name().equals("hashCode")) {
      return number == 0 ? "ReturnsZero" : number < 0 ? "ReturnsNegative" : "ReturnsPositive";
    }
    boolean isView = result instanceof Collection || result instanceof Map;
    return result == null ? "ReturnsNull" : isView ? "ReturnsElements" : "ReturnsValue";
  }

  private void note(BitSet reached, int branch, int times) {
    reached.set(number(branch, 0));
    if (times > 1) {
      reached.set(number(branch, times == 2 ? 1 : times < 5 ? 2 : 3));
    }
  }

  private int number(int branch, int hint) {
    int place = branch * HINTS_PER_BRANCH + hint;
    if (ofBranches[place] == 0) {
      ofBranches[place] = ++count;
      hints.set(count, hint > 0);
    }
    return ofBranches[place];
  }
}
