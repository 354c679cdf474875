package statewalk.agent;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Tells statewalk where the class's code was when it hung, or when it ended the JVM. */
final class Watchdog {
  private static final long NAP_MILLIS = 10;
  private static final int NAPS_PER_PULSE = 10;

  /** Loading and initialising classes may rightly take longer than a call. */
  private static final long LOADING_MILLIS = 10_000;

  private final Wire wire;
  private final long hangMillis;
  private final AtomicLong beats = new AtomicLong();

  /** 0 while none of the class's code is running. */
  private volatile long allowedMillis;

  private volatile String preparing = "";
  private volatile boolean mayBlock;

  Watchdog(Wire wire, long hangMillis) {
    this.wire = wire;
    this.hangMillis = hangMillis;
  }

  /** A sequence begins. One that says it may block is interrupted if it does. */
  void running(boolean mayBlock) {
    this.mayBlock = mayBlock;
    begin("", hangMillis);
  }

  /** One call begins, which a death will name. */
  void calling(String call, boolean mayBlock) {
    this.mayBlock = mayBlock;
    begin(call, hangMillis);
  }

  void making(String expression) {
    begin(expression, hangMillis);
  }

  void loading(String className) {
    begin(className, Math.max(hangMillis, LOADING_MILLIS));
  }

  void rest() {
    begin("", 0);
  }

  private void begin(String what, long millis) {
    beats.incrementAndGet();
    preparing = what;
    allowedMillis = millis;
  }

  /** Never returns. */
  void watch(Thread worker) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> wire.send(death("exit", worker))));
    long lastBeat = -1;
    // Naps are counted and not timed, so that a stopped or starved JVM is not taken for a hang.
    long stuckMillis = 0;
    for (long naps = 1; ; naps++) {
      try {
        Thread.sleep(NAP_MILLIS);
        long allowed = allowedMillis;
        long beat = beats.get();
        stuckMillis = beat == lastBeat && allowed > 0 ? stuckMillis + NAP_MILLIS : 0;
        lastBeat = beat;
        if (stuckMillis > 0 && mayBlock && worker.getState() == Thread.State.WAITING) {
          worker.interrupt();
        }
        if (stuckMillis > allowed) {
          synchronized (wire) {
            wire.send(death("hang", worker));
            wire.halt();
          }
        }
        if (naps % NAPS_PER_PULSE == 0) {
          wire.pulse();
        }
      } catch (InterruptedException | OutOfMemoryError disturbed) {
        // The class under test can cause both, and the watch must go on.
      }
    }
  }

  private Map<String, ?> death(String cause, Thread worker) {
    List<String> stack = Fault.printable(Arrays.asList(worker.getStackTrace()));
    return Map.of("death", Map.of("cause", cause, "preparing", preparing, "stack", stack));
  }
}
