package walks;

public class Lamp {
  private boolean on;

  public Lamp() {}

  public Lamp(boolean on) {
    this.on = on;
  }

  public void turnOn() {
    on = true;
  }
}
