package faults;

public class Coin {
  public boolean toss() {
    return Math.random() < 0.5;
  }
}
