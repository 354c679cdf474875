package walks;

public class Switches {
  private boolean a;
  private boolean b;

  public void armA() {
    a = true;
  }

  public void armB() {
    b = true;
  }

  public boolean ready() {
    return a && b;
  }
}
