package statewalk.agent.wire;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Tells statewalk where the class's code was when it hung, or when it ended the JVM. */
public final class Watchdog {
  private static final long TICK_MILLIS = 10;
  private static final int TICKS_PER_HEARTBEAT = 10;

  /** Loading and initialising classes may rightly take longer than a call. */
  private static final long LOADING_MILLIS = 10_000;

  private final Wire wire;
  private final long hangMillis;
  private final AtomicLong beats = new AtomicLong();

  /** 0 while none of the class's code is running. */
  private volatile long allowedMillis;

  private volatile String preparing = "";
  private volatile boolean mayBlock;
  private volatile boolean hasInterrupted;
  private Supplier<Map<String, ?>> context;
  private boolean isImpatient;

  public Watchdog(Wire wire, long hangMillis) {
    this.wire = wire;
    this.hangMillis = hangMillis;
  }

  /** A sequence begins. One that says it may block is interrupted if it does. */
  public void running(boolean mayBlock) {
    this.mayBlock = mayBlock;
    begin("", hangMillis);
  }

  /**
   * One statement begins.
   *
   * @param context is asked only if the statement is the JVM's last
   * @param isImpatient any wait is interrupted, even one that would end by itself
   */
  public void performing(Supplier<Map<String, ?>> context, boolean isImpatient, boolean mayBlock) {
    running(mayBlock || isImpatient);
    this.context = context;
    this.isImpatient = isImpatient;
  }

  /** Whether a wait was interrupted since the last call. */
  public boolean takeInterrupted() {
    boolean was = hasInterrupted;
    if (was) {
      hasInterrupted = false;
    }
    return was;
  }

  public void making(String expression) {
    begin(expression, hangMillis);
  }

  public void loading(String className) {
    begin(className, Math.max(hangMillis, LOADING_MILLIS));
  }

  public void idle() {
    begin("", 0);
  }

  private void begin(String what, long millis) {
    context = null;
    isImpatient = false;
    beats.incrementAndGet();
    preparing = what;
    allowedMillis = millis;
  }

  /** Watches the worker for hangs, and sends heartbeats. Never returns. */
  public void watch(Thread worker) {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> wire.send(death("exit", worker))));
    long lastBeat = -1;
    // Ticks are counted and not timed, so that a stopped or starved JVM is not taken for a hang.
    long stuckMillis = 0;
    for (long ticks = 1; ; ticks++) {
      try {
        Thread.sleep(TICK_MILLIS);
        long allowed = allowedMillis;
        long beat = beats.get();
        stuckMillis = beat == lastBeat && allowed > 0 ? stuckMillis + TICK_MILLIS : 0;
        lastBeat = beat;
        if (stuckMillis > 0 && mayBlock && isWaiting(worker)) {
          hasInterrupted = true;
          worker.interrupt();
        }
        if (stuckMillis > allowed) {
          synchronized (wire) {
            wire.send(death("hang", worker));
            wire.halt();
          }
        }
        if (ticks % TICKS_PER_HEARTBEAT == 0) {
          wire.heartbeat();
        }
      } catch (InterruptedException | OutOfMemoryError disturbed) {
        // The class under test can cause both, and the watch must go on.
      }
    }
  }

  private boolean isWaiting(Thread worker) {
    Thread.State state = worker.getState();
    return state == Thread.State.WAITING || (isImpatient && state == Thread.State.TIMED_WAITING);
  }

  private Map<String, ?> death(String cause, Thread worker) {
    List<String> stack = Fault.printable(worker.getStackTrace());
    Map<String, Object> death = new HashMap<>(context == null ? Map.of() : context.get());
    death.putAll(Map.of("cause", cause, "preparing", preparing, "stack", stack));
    death.put("was_waiting", worker.getState() != Thread.State.RUNNABLE);
    return Map.of("death", death);
  }
}
