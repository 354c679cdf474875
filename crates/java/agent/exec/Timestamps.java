package statewalk.agent.exec;

import java.time.*;
import java.util.Calendar;
import java.util.Date;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Recognises readings of the clock. They differ in every run, and so would make every state new and
 * every result random.
 */
public final class Timestamps {
  private static final long DAY_SECONDS = 86_400;
  private static final long HOUR_NANOS = 3_600_000_000_000L;

  /** As in 12:00:00. A text with fewer is not searched, since most texts are such. */
  private static final int MIN_DIGITS = 6;

  /** A time of day, or a number that is long enough to count milliseconds since 1970. */
  private static final Pattern CANDIDATE =
      Pattern.compile("\\d\\d:\\d\\d:\\d\\d([.,]\\d+)?|(?<![\\d.])(\\d{10,18})(?!\\d)");

  private final long startSeconds = System.currentTimeMillis() / 1000;
  private final long startNanos = System.nanoTime();
  private final String year =
      String.valueOf(LocalDate.ofEpochDay(startSeconds / DAY_SECONDS).getYear());

  public boolean isNow(Object value) {
    if (value instanceof Long number) {
      boolean isNanoTime =
          number > startNanos && number - startNanos < HOUR_NANOS && number > Integer.MAX_VALUE;
      return isNanoTime || isToday(number / 1000) || isToday(number);
    } else if (value instanceof Date date) {
      return isToday(date.getTime() / 1000);
    } else if (value instanceof Calendar calendar) {
      return isToday(calendar.getTimeInMillis() / 1000);
    } else if (value instanceof Instant instant) {
      return isToday(instant.getEpochSecond());
    } else if (value instanceof ZonedDateTime zoned) {
      return isToday(zoned.toEpochSecond());
    } else if (value instanceof OffsetDateTime offset) {
      return isToday(offset.toEpochSecond());
    } else if (value instanceof LocalDateTime local) {
      return isToday(local.toEpochSecond(ZoneOffset.UTC));
    }
    // With no date to go by, only a fraction of a second gives the clock away.
    return value instanceof LocalTime time && time.getNano() > 0
        || value instanceof OffsetTime offset && offset.getNano() > 0;
  }

  /** The text with the mark in place of each timestamp. */
  public String replaced(String text, String mark) {
    int digits = 0;
    for (int index = 0; index < text.length() && digits < MIN_DIGITS; index++) {
      digits += Character.isDigit(text.charAt(index)) ? 1 : 0;
    }
    return digits < MIN_DIGITS
        ? text
        : CANDIDATE.matcher(text).replaceAll(found -> isStamp(found, text) ? mark : found.group());
  }

  /** A bare time of day may well be what the class works on. */
  private boolean isStamp(MatchResult candidate, String text) {
    String fraction = candidate.group(1);
    String number = candidate.group(2);
    return number != null ? isNow(Long.valueOf(number)) : fraction != null || text.contains(year);
  }

  private boolean isToday(long seconds) {
    return seconds > startSeconds - DAY_SECONDS && seconds < startSeconds + DAY_SECONDS;
  }
}
