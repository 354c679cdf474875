package statewalk.agent.wire;

/**
 * What the last call of a sequence did.
 *
 * @param result the fingerprint of what it returned or threw; 0 and 1 stand for false and true
 * @param fault null if nothing went wrong, or if statewalk has heard of it often enough
 */
public record Answer(Ending ending, boolean changed, long state, long result, Fault fault) {
  /** In the order that wire.rs expects. */
  public enum Ending {
    RETURNED,
    THREW,
    /** It used up the heap, or far too much time. */
    EXHAUSTED,
    /** The calls before it did not go as they once did. */
    DIVERGED
  }
}
