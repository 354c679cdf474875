package faults;

public class Halts {
  private boolean armed;

  public void arm() {
    armed = true;
  }

  public void fire() {
    if (armed) {
      Runtime.getRuntime().halt(7);
    }
  }

  public void later() {
    assert !armed;
  }
}
