package state;

import java.util.concurrent.atomic.AtomicInteger;

public class LazyHolder {
  private static final class Holder {
    static final AtomicInteger USES = new AtomicInteger();
  }

  private int uses;

  public void use() {
    uses++;
    int all = Holder.USES.incrementAndGet();
    assert all == uses;
  }
}
