package faults;

import java.util.Random;

public class Lottery {
  private static final Random UNSEEDED = new Random();
  private static final Random SEEDED = new Random(1);

  private static final class Holder {
    static final Random SEEDED = new Random(2);
  }

  public int draw() {
    return UNSEEDED.nextInt(1000);
  }

  public int drawSeeded() {
    return SEEDED.nextInt(1000) + Holder.SEEDED.nextInt(1000);
  }
}
