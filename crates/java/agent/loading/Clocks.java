package statewalk.agent.loading;

import java.time.*;
import java.util.Calendar;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import statewalk.agent.bytecode.*;
import statewalk.agent.bytecode.Code.Instruction;
import statewalk.agent.bytecode.ConstantPool.Reference;

/**
 * The clock and the random ids of the user's classes, which are rewritten to call the public
 * methods here. In a walk, each sequence gets the same readings. For a baseline or a test they are
 * real or shifted, so that what depends on them is seen to vary.
 */
public final class Clocks {
  /** A shift that changes every field of a date and a time, and the day of the week. */
  public static final Duration FAR_AHEAD =
      Duration.ofDays(404).plusSeconds(3 * 3600 + 17 * 60 + 23);

  private static final String SELF = "statewalk/agent/loading/Clocks";

  /** A class that names none of these, nor any of java.time, need not be read further. */
  private static final Set<String> SOURCES =
      Set.of("java/lang/System", "java/util/Calendar", "java/util/Date", "java/util/UUID");

  /** A sequence that reads the clock more often may be waiting for it to move. */
  private static final int FROZEN_READINGS = 32;

  private static final long START_MILLIS = System.currentTimeMillis();
  private static final long START_NANOS = System.nanoTime();

  /** How far the real clock is shifted. Null while the readings are repeatable. */
  private static Duration shift;

  private static boolean isUsed;
  private static int readings;
  private static long thawedAt;
  private static long ids;

  private static final class Zoned extends Clock {
    private final ZoneId zone;

    Zoned(ZoneId zone) {
      this.zone = zone;
    }

    @Override
    public ZoneId getZone() {
      return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
      return new Zoned(other);
    }

    @Override
    public Instant instant() {
      return Instant.ofEpochMilli(START_MILLIS).plusNanos(elapsedNanos());
    }
  }

  private Clocks() {}

  public static long currentTimeMillis() {
    return START_MILLIS + elapsedNanos() / 1_000_000;
  }

  public static long nanoTime() {
    return START_NANOS + 1 + elapsedNanos();
  }

  public static Clock system(ZoneId zone) {
    return new Zoned(Objects.requireNonNull(zone));
  }

  public static Clock systemUTC() {
    return system(ZoneOffset.UTC);
  }

  public static Clock systemDefaultZone() {
    return system(ZoneId.systemDefault());
  }

  public static void set(Calendar calendar) {
    calendar.setTimeInMillis(currentTimeMillis());
  }

  public static UUID randomUUID() {
    if (shift != null) {
      return UUID.randomUUID();
    }
    long high = Hashing.mix(1, ++ids);
    // With the version and the variant of a real one.
    return new UUID((high & ~0xf000) | 0x4000, Hashing.mix(high, 1) >>> 2 | Long.MIN_VALUE);
  }

  public static void runAhead(Duration ahead) {
    shift = ahead;
  }

  /** Whether any class that was loaded can read the clock. */
  public static boolean isUsed() {
    return isUsed;
  }

  /** Resets the clock and the ids, at the start of a sequence. */
  public static void rewind() {
    readings = 0;
    ids = 0;
  }

  /** Classes are about to be initialised. No sequence may repeat the ids that they get. */
  public static void rewindForLoading() {
    readings = 0;
    ids = Integer.MAX_VALUE;
  }

  static byte[] redirect(byte[] classFile) {
    ClassFile file = new ClassFile(classFile);
    return file.pool()
            .namesAnyClass(name -> SOURCES.contains(name) || name.startsWith("java/time/"))
        ? file.rewrite(method -> (old, inserted) -> redirect(old, inserted, file.pool()))
        : classFile;
  }

  private static boolean redirect(Instruction old, Bytes code, ConstantPool pool) {
    if (old.opcode != Opcodes.INVOKESTATIC && old.opcode != Opcodes.INVOKESPECIAL) {
      return true;
    }
    Reference callee = pool.reference(old.operand());
    String owner = callee.owner();
    String name = callee.name();
    String type = callee.descriptor();
    switch (owner + "." + name) {
      case "java/lang/System.currentTimeMillis",
              "java/lang/System.nanoTime",
              "java/util/UUID.randomUUID",
              "java/time/Clock.system",
              "java/time/Clock.systemUTC",
              "java/time/Clock.systemDefaultZone" ->
          call(code, pool.addMethod(SELF, name, type));
      case "java/util/Calendar.getInstance" -> {
        call(code, old.operand());
        call(code.u1(Opcodes.DUP), pool.addMethod(SELF, "set", "(Ljava/util/Calendar;)V"));
      }
      default -> {
        if (owner.equals("java/util/Date") && name.equals("<init>") && type.equals("()V")) {
          call(code, pool.addMethod(SELF, "currentTimeMillis", "()J"));
          code.u1(Opcodes.INVOKESPECIAL).u2(pool.addMethod(owner, name, "(J)V"));
        } else if (owner.startsWith("java/time/")
            && name.equals("now")
            && !type.contains("Clock")) {
          int end = type.indexOf(')');
          String clock = type.substring(0, end + 1) + "Ljava/time/Clock;";
          call(code, pool.addMethod(SELF, end == 1 ? "systemDefaultZone" : "system", clock));
          call(code, pool.addMethod(owner, name, "(Ljava/time/Clock;" + type.substring(end)));
        }
      }
    }
    isUsed |= code.size() > 0;
    return code.size() == 0;
  }

  private static void call(Bytes code, int method) {
    code.u1(Opcodes.INVOKESTATIC).u2(method);
  }

  private static long elapsedNanos() {
    if (shift != null) {
      return System.nanoTime() - START_NANOS + shift.toNanos();
    } else if (readings < FROZEN_READINGS) {
      readings++;
      thawedAt = System.nanoTime();
      return 0;
    }
    return System.nanoTime() - thawedAt;
  }
}
