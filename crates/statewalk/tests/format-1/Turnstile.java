public class Turnstile {
  private boolean open;

  public void pay() {
    open = true;
  }

  public String push() {
    if (!open) throw new IllegalStateException("locked");
    open = false;
    return "welcome";
  }

  public boolean isOpen() {
    return open;
  }
}
