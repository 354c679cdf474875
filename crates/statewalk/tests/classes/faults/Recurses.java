package faults;

public class Recurses {
  private boolean armed;

  public void arm() {
    armed = true;
  }

  public void fire() {
    if (armed) {
      fire();
    }
  }

  public void later() {
    assert !armed;
  }
}
