package state;

public class Audited {
  private int flips;

  public void flip() {
    flips++;
  }

  public boolean isOn() {
    return flips % 2 == 1;
  }
}
