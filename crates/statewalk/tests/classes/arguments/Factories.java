package arguments;

public final class Factories {
  private Factories() {}

  public static Factories create() {
    return new Factories();
  }

  public void fail() {
    assert false;
  }
}
