package walks;

public class Counter {
  private int count;

  public void inc() {
    if (count == 2) {
      throw new IllegalStateException();
    }
    count++;
  }

  public void dec() {
    if (count == 0) {
      throw new IllegalStateException();
    }
    count--;
  }

  public void reset() {
    count = 0;
  }

  public int get() {
    return count;
  }
}
