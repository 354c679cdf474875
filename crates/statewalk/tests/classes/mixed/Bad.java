package mixed;

public class Bad {
  public void poke() {
    assert false;
  }
}
