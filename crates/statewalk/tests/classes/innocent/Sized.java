package innocent;

public class Sized {
  private final long[] slots;

  public Sized(int size) {
    slots = new long[size];
  }

  public int repeat(int times) {
    return "ab".repeat(times).length();
  }
}
