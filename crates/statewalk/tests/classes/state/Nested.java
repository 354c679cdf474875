package state;

public class Nested {
  private static final class Box {
    boolean on;
  }

  private final Box box = new Box();
  private boolean on;

  public void setInner() {
    box.on = true;
  }

  public void setOuter() {
    on = true;
  }
}
