package statewalk.agent;

import java.util.Arrays;
import statewalk.agent.Repertoire.Action;

/**
 * One call in a test. It names the objects that it uses by the moves that gave them, so that it
 * keeps its meaning when others are added or removed.
 *
 * @param id above 0
 * @param receiver the id of a move, or 0 for a creator
 * @param arguments for each parameter the place of a value in its slot, or minus the id of a move
 */
record Move(int id, int receiver, Action action, int[] arguments) {
  boolean uses(int move) {
    return receiver == move || Arrays.stream(arguments).anyMatch(argument -> argument == -move);
  }

  /** The same call, with the object of one move in place of another's. */
  Move rebound(int from, int to) {
    int[] changed = Arrays.stream(arguments).map(each -> each == -from ? -to : each).toArray();
    return new Move(id == from ? to : id, receiver == from ? to : receiver, action, changed);
  }

  String name() {
    return Members.name(action.member());
  }
}
