package state;

public class Versioned {
  private int modCount;
  private boolean on;

  public void flip() {
    on = !on;
    modCount++;
  }
}
