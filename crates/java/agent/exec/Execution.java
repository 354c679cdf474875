package statewalk.agent.exec;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import statewalk.agent.model.Sequence;
import statewalk.agent.model.Sequence.Statement;

/**
 * One run of a sequence, up to the first statement that did not return. As a function, it maps the
 * id of a variable to its value.
 */
public final class Execution implements IntFunction<Object> {
  public enum Ending {
    RETURNED,
    THREW,
    /** It took more branches than it was allowed. */
    OVERRAN,
    /** Its receiver or an argument could not be made. */
    UNPREPARED,
    /**
     * The call was refused by the sandbox, avoided or interrupted, so it says nothing about the
     * class.
     */
    VOID
  }

  public final List<Statement> statements = new ArrayList<>();
  public final List<Object> results = new ArrayList<>();
  public Ending ending = Ending.RETURNED;

  /** What the last statement threw, or the making of its arguments. */
  public Throwable thrown;

  public boolean hasReturned() {
    return ending == Ending.RETURNED;
  }

  /** Whether it got as far as the last statement of the sequence, and that call threw. */
  public boolean threwAtTheEndOf(Sequence sequence) {
    return ending == Ending.THREW && statements.size() == sequence.size();
  }

  /** Whether the branches that its last statement took say anything about the class. */
  public boolean counts() {
    return ending != Ending.VOID && ending != Ending.OVERRAN;
  }

  public int countReturned() {
    return statements.size() - (hasReturned() ? 0 : 1);
  }

  /** The statements that ran. */
  public Sequence sequence() {
    return new Sequence(List.copyOf(statements));
  }

  public Statement last() {
    return statements.get(statements.size() - 1);
  }

  public Object lastResult() {
    return results.get(results.size() - 1);
  }

  /** Null unless the last statement calls a method of an earlier result. */
  public Object lastReceiver() {
    return last().receiver() == null ? null : find(last().receiver().id());
  }

  /** The value of a variable, or null. */
  public Object find(int id) {
    for (int index = 0; index < statements.size(); index++) {
      if (statements.get(index).variable().id() == id) {
        return results.get(index);
      }
    }
    return null;
  }

  /**
   * Throws for a null result, which would otherwise be passed on as if it were a valid argument.
   */
  @Override
  public Object apply(int id) {
    Object result = find(id);
    if (result == null) {
      throw new IllegalStateException("an earlier call returned null");
    }
    return result;
  }
}
