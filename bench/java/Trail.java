/** Every sequence ends in a new state, which is the worst case for the walk's memory. */
public final class Trail {
  private long steps = 1;

  public void back() {
    steps *= 3;
  }

  public void left() {
    steps = steps * 3 + 1;
  }

  public void right() {
    steps = steps * 3 + 2;
  }
}
