package statewalk.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import statewalk.agent.Repertoire.Action;
import statewalk.agent.Repertoire.Slot;
import statewalk.agent.Types.Concrete;

/** Keeps the shortest moves that reach each goal, and varies those at random to reach more. */
final class Search {
  private static final int MOST_TRIES = 150_000;
  private static final int MOST_IDLE_TRIES = 30_000;
  private static final int MOST_MOVES = 40;
  private static final int LONGEST_RUN = 14;

  /** The first values of a slot are the walk's, with which one call meets what another left. */
  private static final int COMMON_VALUES = 6;

  private static final List<String> COMPARISONS = List.of("equals", "compareTo");

  private final Stage stage;
  private final Goals goals;
  private final Random random = new Random(1);

  /** By goal, and null for one that was not reached. */
  private final List<List<Move>> shortest = new ArrayList<>();

  private final List<Integer> reached = new ArrayList<>();
  private int lastId;

  Search(Stage stage, Goals goals) {
    this.stage = stage;
    this.goals = goals;
  }

  int newId() {
    return ++lastId;
  }

  List<Integer> reached() {
    return reached;
  }

  List<Move> shortestTo(int goal) {
    return shortest.get(goal);
  }

  void run(long deadline) {
    for (int tries = 0, idle = 0;
        tries < MOST_TRIES && idle < MOST_IDLE_TRIES && System.nanoTime() < deadline;
        tries++) {
      int known = reached.size();
      consider(variation());
      idle = reached.size() > known ? 0 : idle + 1;
    }
  }

  void consider(List<Move> moves) {
    goals.play(
        moves,
        (made, goal) -> {
          while (shortest.size() <= goal) {
            shortest.add(null);
          }
          List<Move> best = shortest.get(goal);
          if (best == null) {
            reached.add(goal);
          }
          // Taking turns among equals lets the search drift to other states.
          boolean isAsGood = best != null && made.size() == best.size() && goals.isHint(goal);
          if (best == null || made.size() < best.size() || (isAsGood && random.nextInt(8) == 0)) {
            shortest.set(goal, List.copyOf(made));
          }
        });
  }

  private List<Move> variation() {
    List<Move> moves = new ArrayList<>();
    if (reached.isEmpty() || random.nextInt(20) == 0) {
      moves.add(creation(moves));
    } else {
      // What was reached late is rare, and has had the fewest tries.
      int place = Math.max(random.nextInt(reached.size()), random.nextInt(reached.size()));
      moves.addAll(shortest.get(reached.get(place)));
    }
    for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
      change(moves);
    }
    return moves.subList(0, Math.min(moves.size(), MOST_MOVES));
  }

  private void change(List<Move> moves) {
    int place = random.nextInt(moves.size());
    Move old = moves.get(place);
    List<Move> before = List.copyOf(moves.subList(0, place + 1));
    switch (random.nextInt(12)) {
      case 0, 1 -> moves.set(place, move(old.id(), old.receiver(), old.action(), before));
      case 2, 3 -> moves.add(place + 1, call(before));
      case 4, 5 -> {
        // Fills, drains or iterates.
        for (int times = 1 + random.nextInt(LONGEST_RUN); times > 0 && place > 0; times--) {
          moves.add(place, move(newId(), old.receiver(), old.action(), before));
        }
      }
      case 6 -> {
        List<Move> donor = reached.isEmpty() ? moves : shortest.get(pick(reached));
        List<Move> spliced = joined(moves, donor);
        moves.clear();
        moves.addAll(spliced);
      }
      case 7 -> {
        Move creator = creation(List.of());
        if (place == 0 || old.action().creates()) {
          moves.set(place, creator.rebound(creator.id(), old.id()));
        } else {
          moves.add(place, creator);
        }
      }
      default -> moves.add(call(moves));
    }
  }

  /** The first moves, and then the second's on the same object. */
  List<Move> joined(List<Move> first, List<Move> second) {
    List<Move> rest = new ArrayList<>(second);
    for (Move old : second) {
      int id = newId();
      rest.replaceAll(move -> move.rebound(old.id(), id));
    }
    int creator = rest.remove(0).id();
    rest.replaceAll(move -> move.rebound(creator, first.get(0).id()));
    rest.addAll(0, first);
    return rest;
  }

  private Move creation(List<Move> before) {
    return move(newId(), 0, pick(stage.repertoire().creators()), before);
  }

  /** On the first object, on the latest, or on any. */
  private Move call(List<Move> before) {
    List<Move> objects = before.stream().filter(move -> !methodsOf(move).isEmpty()).toList();
    if (objects.isEmpty()) {
      return creation(before);
    }
    int choice = random.nextInt(5);
    Move receiver =
        choice < 2 ? objects.get(0) : choice < 4 ? objects.get(objects.size() - 1) : pick(objects);
    return move(newId(), receiver.id(), pick(methodsOf(receiver)), before);
  }

  private List<Action> methodsOf(Move move) {
    return stage.repertoire().methodsOf(move.action().gives());
  }

  private Move move(int id, int receiver, Action action, List<Move> before) {
    boolean compares = COMPARISONS.contains(action.member().getName());
    int[] arguments = new int[action.slots().size()];
    for (int place = 0; place < arguments.length; place++) {
      Slot slot = action.slots().get(place);
      int size = slot.values().size();
      arguments[place] =
          random.nextInt(random.nextInt(3) == 0 ? Math.min(size, COMMON_VALUES) : size);
      if (!before.isEmpty() && random.nextBoolean()) {
        Move other = pick(before);
        // What a collection does when given itself or its own view is undefined.
        boolean isApart = originOf(other.id(), before) != originOf(receiver, before);
        boolean isFree = other.id() != id && (compares || isApart);
        if (isFree && fits(other, slot.type(), compares)) {
          arguments[place] = -other.id();
        } else if (other.id() != id && other.action() != action) {
          arguments[place] = sameValue(other, slot, arguments[place]);
        }
      }
    }
    return new Move(id, receiver, action, arguments);
  }

  /** The id of the creator that the move's object comes from. */
  private static int originOf(int id, List<Move> moves) {
    for (int place = moves.size() - 1; place >= 0; place--) {
      Move move = moves.get(place);
      id = move.id() == id && move.receiver() != 0 ? move.receiver() : id;
    }
    return id;
  }

  /** The place in the slot of the other move's first argument, so that get finds what put left. */
  private static int sameValue(Move other, Slot slot, int otherwise) {
    if (other.arguments().length > 0 && other.arguments()[0] >= 0) {
      String source = other.action().slots().get(0).values().get(other.arguments()[0]).source();
      for (int place = 0; place < slot.values().size(); place++) {
        if (slot.values().get(place).source().equals(source)) {
          return place;
        }
      }
    }
    return otherwise;
  }

  private boolean fits(Move giver, Concrete wanted, boolean compares) {
    Concrete given = giver.action().gives();
    return wanted.raw().isAssignableFrom(given.raw())
        && (wanted.raw() == Object.class ? compares : wanted.arguments().equals(given.arguments()))
        && !methodsOf(giver).isEmpty();
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
