package faults;

import java.util.Random;

public class Dice {
  private final Random unseeded = new Random();
  private final Random seeded = new Random(1);

  public int roll() {
    return unseeded.nextInt(6);
  }

  public int rollSeeded() {
    return seeded.nextInt(6);
  }
}
