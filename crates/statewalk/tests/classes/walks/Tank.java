package walks;

public class Tank {
  private int level;

  public void fill() {
    level = Math.min(level + 1, 3);
  }

  public boolean isEmpty() {
    return level == 0;
  }

  public boolean isFull() {
    return level == 3;
  }
}
