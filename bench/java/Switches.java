/** Three methods that never throw, so a protocol walk runs 3^n sequences at depth n. */
public final class Switches {
  private boolean first;
  private boolean second;

  public void armA() {
    first = true;
  }

  public void armB() {
    second = true;
  }

  public boolean ready() {
    return first && second;
  }
}
