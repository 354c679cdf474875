package faults;

import java.util.concurrent.locks.LockSupport;

public class Hangs {
  private boolean armed;

  public void arm() {
    armed = true;
  }

  public void fire() {
    while (armed) {
      LockSupport.park();
    }
  }

  public void later() {
    assert !armed;
  }
}
