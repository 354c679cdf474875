package innocent;

import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Calendar;

public class Stamped {
  private long millis;
  private long nanos;
  private Instant instant;
  private String note;

  public void touch() {
    millis = System.currentTimeMillis();
    nanos = System.nanoTime();
    instant = Instant.now();
    note = "touched at " + instant;
  }

  public long millis() {
    return millis;
  }

  public long nanos() {
    return nanos;
  }

  public Instant instant() {
    return instant;
  }

  public long ticks() {
    return System.nanoTime();
  }

  public LocalTime time() {
    return LocalTime.now();
  }

  public OffsetDateTime offset() {
    return OffsetDateTime.now();
  }

  public Calendar calendar() {
    return Calendar.getInstance();
  }

  public String name() {
    return "job-" + System.currentTimeMillis();
  }
}
