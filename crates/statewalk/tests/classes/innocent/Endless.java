package innocent;

/** It never runs out of states. */
public class Endless {
  private final StringBuilder path = new StringBuilder();

  public void left() {
    path.append('l');
  }

  public void right() {
    path.append('r');
  }
}
