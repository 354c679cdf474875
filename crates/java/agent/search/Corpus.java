package statewalk.agent.search;

import java.util.*;
import statewalk.agent.exec.Execution;
import statewalk.agent.loading.Branches;
import statewalk.agent.loading.Branches.Approach;
import statewalk.agent.model.Sequence;

/**
 * Keeps the simplest and the richest sequence that reach each goal, and the nearest to each branch
 * that none takes. The simplest often returns before the goal has had any effect. As in EvoSuite's
 * MIO, those that were varied the least since they last improved go next.
 */
public final class Corpus implements Goals.Listener {
  /** Goals in other classes are chosen this many times less often. */
  private static final int PENALTY_OF_A_HINT = 6;

  private static final int PENALTY_OF_THE_RICHEST = 3;

  /** Goals in code that the other build has too are chosen this many times less often. A guess. */
  private static final int PENALTY_OF_UNCHANGED_CODE = 4;

  /** To be richer, a sequence may weigh this much more for each further branch: two letters. */
  private static final int WEIGHT_PER_BRANCH = 5;

  /** A distance can shrink for ever, so only its first improvements count as progress. */
  private static final int MAX_IMPROVEMENTS = 24;

  private static final int TOURNAMENT = 4;

  static final class Entry {
    Sequence sequence;
    boolean hasReturned;

    /** Null if it has reached its goal. */
    Approach approach;

    private int penalty;
    private boolean isInChangedCode;
    private int tries;
    private int improvements;

    /** The branch that it approaches. */
    private int branch;

    private int score = Integer.MIN_VALUE;

    private long cost() {
      return (tries + 1L) * penalty * (isInChangedCode ? 1 : PENALTY_OF_UNCHANGED_CODE);
    }
  }

  private record Best(Entry simplest, Entry richest) {}

  private final Goals goals;
  private final Random random;
  private final List<Best> byGoal = new ArrayList<>();
  private final List<Entry> reached = new ArrayList<>();
  private final Map<Integer, Entry> byBranch = new HashMap<>();
  private final List<Entry> open = new ArrayList<>();
  private long progress;

  /** A cache of the latest execution and its prefix, which many goals ask for in a row. */
  private Execution latest;

  private Sequence prefix;

  Corpus(Goals goals, Random random) {
    this.goals = goals;
    this.random = random;
  }

  /** A counter that grows with each goal that is reached, and each branch that comes nearer. */
  long progress() {
    return progress;
  }

  boolean isEmpty() {
    return reached.isEmpty();
  }

  @Override
  public void reached(int goal, Execution execution) {
    while (byGoal.size() <= goal) {
      byGoal.add(null);
    }
    if (byGoal.get(goal) == null) {
      int penalty =
          switch (goals.kindOf(goal)) {
            case TARGET -> 1;
            case VARIANT -> 2;
            case HINT -> PENALTY_OF_A_HINT;
          };
      byGoal.set(goal, new Best(add(goal, penalty), add(goal, penalty * PENALTY_OF_THE_RICHEST)));
      progress++;
    }
    Best best = byGoal.get(goal);
    int weight = prefixOf(execution).weight();
    offer(best.simplest(), -weight, execution);
    offer(best.richest(), WEIGHT_PER_BRANCH * goals.countLatestBranches() - weight, execution);
  }

  private Entry add(int goal, int penalty) {
    Entry entry = new Entry();
    entry.isInChangedCode = goals.isInChangedCode(goal);
    entry.penalty = penalty;
    reached.add(entry);
    return entry;
  }

  private void offer(Entry entry, int score, Execution execution) {
    if (score > entry.score) {
      entry.score = score;
      entry.sequence = prefixOf(execution);
      entry.hasReturned = execution.hasReturned();
    }
  }

  /** Records an approach that is at least as near as any before it. */
  @Override
  public void approached(int branch, Approach approach, Execution execution) {
    Entry entry = byBranch.get(branch);
    if (entry == null) {
      entry = new Entry();
      entry.branch = branch;
      entry.isInChangedCode = Branches.isChanged(branch);
      entry.penalty =
          !Branches.isSought(branch) ? PENALTY_OF_A_HINT : Branches.isBoundary(branch) ? 2 : 1;
      byBranch.put(branch, entry);
      open.add(entry);
    } else if (approach.distance() < entry.approach.distance()) {
      if (entry.improvements++ < MAX_IMPROVEMENTS && Branches.isSought(branch)) {
        entry.tries = 0;
        progress++;
      }
    } else if (prefixOf(execution).weight() > entry.sequence.weight() && random.nextInt(32) > 0) {
      // Replacing an entry by an equally near one lets the search drift to other states.
      return;
    }
    entry.sequence = prefixOf(execution);
    entry.hasReturned = execution.hasReturned();
    entry.approach = approach;
  }

  /** Picks the entry to mutate next, by tournament. */
  Entry choose() {
    List<Entry> all = open.isEmpty() || random.nextBoolean() ? reached : open;
    Entry best = null;
    for (int round = 0; round < TOURNAMENT && !all.isEmpty(); round++) {
      int index = random.nextInt(all.size());
      Entry entry = all.get(index);
      if (all == open && goals.isTaken(entry.branch)) {
        all.remove(index);
      } else if (best == null || entry.cost() < best.cost()) {
        best = entry;
      }
    }
    best = best == null ? any() : best;
    best.tries++;
    return best;
  }

  Entry any() {
    return reached.get(random.nextInt(reached.size()));
  }

  /** How many branches are in reach and not taken, with other classes' counting for less. */
  int openBranches() {
    open.removeIf(entry -> goals.isTaken(entry.branch));
    return open.stream().mapToInt(entry -> PENALTY_OF_A_HINT / entry.penalty).sum()
        / PENALTY_OF_A_HINT;
  }

  /** Those that reach a goal, each once. */
  public Set<Sequence> sequences() {
    Set<Sequence> all = new LinkedHashSet<>();
    reached.forEach(entry -> all.add(entry.sequence));
    return all;
  }

  private Sequence prefixOf(Execution execution) {
    if (execution != latest || prefix.size() != execution.statements.size()) {
      latest = execution;
      prefix = execution.sequence();
    }
    return prefix;
  }
}
