package faults;

public class Exits {
  private boolean armed;

  public void arm() {
    armed = true;
  }

  public void fire() {
    if (armed) {
      System.exit(7);
    }
  }

  public void later() {
    assert !armed;
  }
}
