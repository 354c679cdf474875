package faults;

public class HalfDone {
  private boolean begun;

  public void begin() {
    begun = true;
    throw new IllegalStateException("no");
  }
}
