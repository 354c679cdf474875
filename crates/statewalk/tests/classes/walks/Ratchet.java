package walks;

/** Unwinding does nothing until the sixth click. */
public class Ratchet {
  private int clicks;
  private boolean unwound;

  public void click() {
    clicks = Math.min(clicks + 1, 6);
  }

  public void unwind() {
    unwound |= clicks == 6;
  }
}
