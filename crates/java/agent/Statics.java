package statewalk.agent;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Remembers all that static fields lead to, and puts it back after each sequence. That is far
 * quicker than loading the classes again.
 */
final class Statics {
  private static final int MOST_OBJECTS = 100_000;

  /** A place that can change, and what it first held. */
  private interface Slot {
    boolean differs() throws IllegalAccessException;

    void restore() throws IllegalAccessException;
  }

  private record FieldSlot(Field field, Object owner, Object first) implements Slot {
    @Override
    public boolean differs() throws IllegalAccessException {
      Object now = field.get(owner);
      return field.getType().isPrimitive() ? !now.equals(first) : now != first;
    }

    @Override
    public void restore() throws IllegalAccessException {
      field.set(owner, first);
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
  private final List<ThreadLocal<?>> threadLocals = new ArrayList<>();
  private final List<Root> roots = new ArrayList<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Only the statics of this package count as state. Those of libraries are mostly caches. */
  Statics(String statefulPackage, Fingerprinter fingerprinter, Set<Long> earlierSeeds) {
    this.earlierSeeds = earlierSeeds;
    this.statefulPackage = statefulPackage;
    this.fingerprinter = fingerprinter;
  }

  /** Those of every Random that the statics lead to. */
  Set<Long> seeds() {
    return seeds;
  }

  /** Takes the class's statics as they are now. Returns whether any of them can change. */
  boolean remember(Class<?> type) {
    int before = changeable();
    Deque<Object> open = new ArrayDeque<>();
    for (Field field : Shape.declaredFields(type)) {
      if (Modifier.isStatic(field.getModifiers())
          && !field.isSynthetic()
          && field.trySetAccessible()) {
        remember(field, null, open);
        if (type.getPackageName().equals(statefulPackage)) {
          roots.add(new Root(field, fingerprinter.ofState(Shape.read(field, null))));
        }
      }
    }
    while (!open.isEmpty() && seen.size() < MOST_OBJECTS) {
      rememberInside(open.pop(), open);
    }
    return changeable() > before;
  }

  private int changeable() {
    return slots.size() + threadLocals.size() + seeds.size();
  }

  /** 0 while the statics that count as state are as they first were. */
  long fingerprint() {
    if (!anyDiffers()) {
      return 0;
    }
    long sum = 0;
    for (Root root : roots) {
      long now = fingerprinter.ofState(Shape.read(root.field(), null));
      sum += now == root.first() ? 0 : Fingerprinter.mix(root.field().hashCode(), now);
    }
    return sum;
  }

  void restore() {
    try {
      for (Slot slot : slots) {
        if (slot.differs()) {
          slot.restore();
        }
      }
      threadLocals.forEach(ThreadLocal::remove);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private boolean anyDiffers() {
    try {
      for (Slot slot : slots) {
        if (slot.differs()) {
          return true;
        }
      }
      return false;
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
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
    if (value != null && seen.add(value)) {
      open.push(value);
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
        || (name.startsWith("java.util.") && Shape.isJdkData(type.getNestHost()));
  }
}
