package state;

public class StaticCounter {
  private static int made;
  private final int serial = ++made;

  public void check() {
    assert serial == 1;
  }
}
