package statewalk.agent.exec;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import statewalk.agent.loading.*;
import statewalk.agent.model.*;

/**
 * Remembers all that static fields lead to, and puts it back after each sequence. That is far
 * quicker than loading the classes again.
 */
final class StaticState {
  private static final int MAX_OBJECTS = 100_000;

  /** About this many values of each static field are compared after every sequence. */
  private static final int WATCHED_WEIGHT = 256;

  /**
   * The rest of a large table is compared so seldom that it costs each sequence about this many
   * values.
   */
  private static final int WEIGHT_PER_SEQUENCE = 100;

  /** A place that can change, and what it first held. */
  private interface Slot {
    boolean differs();

    void restore();

    /** About how many fields could be compared in the same time. */
    default long weight() {
      return 1;
    }
  }

  private record FieldSlot(Field field, Object owner, Object first) implements Slot {
    @Override
    public boolean differs() {
      Object now = Shape.read(field, owner);
      return field.getType().isPrimitive() ? !now.equals(first) : now != first;
    }

    @Override
    public void restore() {
      try {
        field.set(owner, first);
      } catch (IllegalAccessException impossible) {
        throw new IllegalStateException(impossible);
      }
    }
  }

  private record ArraySlot(Object array, Object first) implements Slot {
    @Override
    public boolean differs() {
      if (!(array instanceof Object[] items)) {
        return !Objects.deepEquals(array, first);
      }
      return !Arrays.equals(items, (Object[]) first, (one, other) -> one == other ? 0 : 1);
    }

    @Override
    public long weight() {
      return 1 + Array.getLength(array) / (array instanceof Object[] ? 8 : 64);
    }

    @Override
    public void restore() {
      System.arraycopy(first, 0, array, 0, Array.getLength(array));
    }
  }

  /** A static field that is part of the state, with its first fingerprint. */
  private record Root(Field field, long first) {}

  private final String statefulPackage;
  private final Fingerprinter fingerprinter;
  private final Set<Long> earlierSeeds;
  private final Set<Long> seeds = new HashSet<>();
  private final List<Slot> slots = new ArrayList<>();

  /** For each large field, the rest of what it leads to. One that changes joins {@code slots}. */
  private final List<List<Slot>> remote = new ArrayList<>();

  private long remoteWeight;
  private long credit;
  private final List<ThreadLocal<?>> threadLocals = new ArrayList<>();
  private final List<Root> roots = new ArrayList<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Only the statics of this package count as state. Those of libraries are mostly caches. */
  StaticState(String statefulPackage, Fingerprinter fingerprinter, Set<Long> earlierSeeds) {
    this.earlierSeeds = earlierSeeds;
    this.statefulPackage = statefulPackage;
    this.fingerprinter = fingerprinter;
  }

  /** The seeds of every Random that the statics lead to. */
  Set<Long> seeds() {
    return seeds;
  }

  /** Takes the class's statics as they are now. Returns whether any of them can change. */
  boolean remember(Class<?> type) {
    int before = changeable();
    for (Field field : Shape.declaredFields(type)) {
      if (Modifier.isStatic(field.getModifiers())
          && !field.isSynthetic()
          && field.trySetAccessible()) {
        int first = slots.size();
        Deque<Object> open = new ArrayDeque<>();
        remember(field, null, open);
        while (!open.isEmpty() && seen.size() < MAX_OBJECTS) {
          rememberInside(open.poll(), open);
        }
        setAsideAllButTheNearest(slots.subList(first, slots.size()));
        if (type.getPackageName().equals(statefulPackage)) {
          roots.add(new Root(field, fingerprinter.ofState(Shape.read(field, null))));
        }
      }
    }
    return changeable() > before;
  }

  void checkAllNext() {
    credit = remoteWeight;
  }

  private void setAsideAllButTheNearest(List<Slot> own) {
    int nearest = 0;
    for (long weight = 0; nearest < own.size(); nearest++) {
      weight += own.get(nearest).weight();
      if (weight > WATCHED_WEIGHT) {
        break;
      }
    }
    List<Slot> rest = own.subList(nearest, own.size());
    if (!rest.isEmpty()) {
      remoteWeight += rest.stream().mapToLong(Slot::weight).sum();
      remote.add(List.copyOf(rest));
      rest.clear();
    }
  }

  /** A change near a field, such as of a map's size, suggests changes further from it. */
  private void watchWhatHasChanged(boolean hasAnyChanged) {
    credit += WEIGHT_PER_SEQUENCE * (hasAnyChanged ? WATCHED_WEIGHT : 1);
    if (credit >= remoteWeight && !remote.isEmpty()) {
      credit = 0;
      for (List<Slot> rest : List.copyOf(remote)) {
        if (anyDiffers(rest)) {
          remote.removeIf(other -> other == rest);
          remoteWeight -= rest.stream().mapToLong(Slot::weight).sum();
          slots.addAll(rest);
        }
      }
    }
  }

  private int changeable() {
    return slots.size() + remote.size() + threadLocals.size() + seeds.size();
  }

  /** 0 while the statics that count as state are as they first were. */
  long fingerprint() {
    boolean hasChanged = anyDiffers(slots);
    if (credit >= remoteWeight && !remote.isEmpty()) {
      hasChanged |= remote.stream().anyMatch(StaticState::anyDiffers);
    }
    if (!hasChanged) {
      return 0;
    }
    long sum = 0;
    for (Root root : roots) {
      long now = fingerprinter.ofState(Shape.read(root.field(), null));
      sum += now == root.first() ? 0 : Hashing.mix(root.field().hashCode(), now);
    }
    return sum;
  }

  void restore() {
    boolean hasChanged = anyDiffers(slots);
    int watched = slots.size();
    watchWhatHasChanged(hasChanged);
    for (Slot slot : hasChanged || slots.size() > watched ? slots : List.<Slot>of()) {
      if (slot.differs()) {
        slot.restore();
      }
    }
    threadLocals.forEach(ThreadLocal::remove);
  }

  private static boolean anyDiffers(List<Slot> slots) {
    for (Slot slot : slots) {
      if (slot.differs()) {
        return true;
      }
    }
    return false;
  }

  private void remember(Field field, Object owner, Deque<Object> open) {
    Object value = Shape.read(field, owner);
    if (!Modifier.isFinal(field.getModifiers())) {
      slots.add(new FieldSlot(field, owner, value));
    }
    if (!field.getType().isPrimitive()) {
      follow(value, open);
    }
  }

  private void follow(Object value, Deque<Object> open) {
    // A stub leads into the agent.
    if (value != null && !(value instanceof Stub) && seen.add(value)) {
      open.add(value);
    }
  }

  private void rememberInside(Object object, Deque<Object> open) {
    if (object instanceof ThreadLocal<?> local) {
      threadLocals.add(local);
    } else if (object.getClass() == Random.class && !hasFixedSeed(object)) {
      // Putting it back would hide that it is random.
      return;
    } else if (object.getClass().isArray()) {
      int length = Array.getLength(object);
      Object copy = Array.newInstance(object.getClass().componentType(), length);
      System.arraycopy(object, 0, copy, 0, length);
      if (length > 0) {
        slots.add(new ArraySlot(object, copy));
      }
      for (Object item : copy instanceof Object[] items ? items : new Object[0]) {
        follow(item, open);
      }
    } else {
      for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
        for (Field field : isSafeToRestore(type) ? Shape.instanceFields(type) : List.<Field>of()) {
          remember(field, object, open);
        }
      }
    }
  }

  private boolean hasFixedSeed(Object random) {
    for (Field field : Shape.instanceFields(Random.class)) {
      if (Shape.read(field, random) instanceof AtomicLong seed) {
        seeds.add(seed.get());
        return earlierSeeds.contains(seed.get());
      }
    }
    return true;
  }

  /** Of the JDK's objects only plain data is put back: a logger or a thread pool would break. */
  private static boolean isSafeToRestore(Class<?> type) {
    String name = type.getName();
    return !Loader.isJdk(type)
        || name.startsWith("java.util.concurrent.atomic.")
        || name.equals("java.lang.AbstractStringBuilder")
        || (name.startsWith("java.util.") && Containers.isJdkData(type.getNestHost()));
  }
}
