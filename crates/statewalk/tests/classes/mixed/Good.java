package mixed;

public class Good {
  public void poke() {}
}
