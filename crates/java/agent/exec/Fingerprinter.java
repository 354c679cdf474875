package statewalk.agent.exec;

import static statewalk.agent.loading.Hashing.mix;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.BlockingQueue;
import java.util.stream.BaseStream;
import statewalk.agent.model.Stub;

/** Hashes the graph of fields behind an object, cycles included, and never an identity hash. */
public final class Fingerprinter {
  private static final int MAX_VALUES = 200_000;
  private static final int RESULT_DEPTH = 4;
  private static final long NULL = 0x6e75_6c6cL;
  private static final long CUT_OFF = 0x6375_74L;
  private static final long NOW = 0x6e6f_77L;
  private static final long SEEN = 0x7365_656eL;

  private final int stateDepth;
  private final Timestamps timestamps = new Timestamps();
  private final Map<Object, Integer> places = new IdentityHashMap<>();
  private final List<Object> visited = new ArrayList<>();
  private int valuesLeft;

  Fingerprinter(int stateDepth) {
    this.stateDepth = stateDepth;
  }

  public long ofState(Object object) {
    return fromTheTop(object, stateDepth + 1);
  }

  public long ofResult(Object result, Object subject) {
    if (result instanceof Boolean truth) {
      return truth ? 1 : 0;
    }
    if (result != null && result == subject) {
      return SEEN;
    }
    if (result instanceof Iterator
        || result instanceof Spliterator
        || result instanceof BaseStream) {
      return CUT_OFF;
    }
    return fromTheTop(result, RESULT_DEPTH);
  }

  public static long ofText(String text) {
    long hash = text.length();
    for (int index = 0; index < Math.min(text.length(), MAX_VALUES); index++) {
      hash = mix(hash, text.charAt(index));
    }
    return hash;
  }

  private long fromTheTop(Object object, int depth) {
    valuesLeft = MAX_VALUES;
    try {
      return hash(object, depth);
    } finally {
      forgetFrom(0);
    }
  }

  private long hash(Object object, int depth) {
    valuesLeft--;
    if (object == null) {
      return NULL;
    }
    if (object instanceof Stub) {
      return ofText(object.toString());
    } else if (timestamps.isNow(object)) {
      return NOW;
    }
    Shape shape = Shape.of(object.getClass());
    if (object instanceof String text) {
      return ofText(timestamps.replaced(text, ""));
    } else if (object instanceof Integer
        || object instanceof Long
        || object instanceof Short
        || object instanceof Byte) {
      return mix(shape.tag(), ((Number) object).longValue());
    } else if (object instanceof Double || object instanceof Float) {
      return mix(shape.tag(), Double.doubleToLongBits(((Number) object).doubleValue()));
    } else if (object instanceof Boolean || object instanceof Character) {
      return mix(shape.tag(), object.hashCode());
    } else if (object instanceof Enum<?> constant && (depth <= 0 || shape.fields().isEmpty())) {
      return mix(shape.tag(), constant.ordinal());
    } else if (depth <= 0 || valuesLeft <= 0) {
      return CUT_OFF;
    }
    Integer position = places.putIfAbsent(object, visited.size());
    if (position != null) {
      return mix(SEEN, position);
    }
    int mark = visited.size();
    visited.add(object);
    long hash = mix(shape.tag(), contents(object, shape, depth - 1));
    for (Field field : shape.fields()) {
      hash = mix(hash, hash(Shape.read(field, object), depth - 1));
    }
    if (shape.kind() == Shape.Kind.TEXT || object instanceof Record || object instanceof Enum) {
      // Whether two equal values are one object makes no state.
      forgetFrom(mark);
    }
    return hash;
  }

  private long contents(Object object, Shape shape, int depth) {
    if (object.getClass().isArray()) {
      long hash = Array.getLength(object);
      for (int index = 0; index < Array.getLength(object) && valuesLeft > 0; index++) {
        hash = mix(hash, hash(Array.get(object, index), depth));
      }
      return hash;
    } else if (object instanceof Enum<?> constant) {
      return constant.ordinal();
    } else if (object instanceof Proxy && Proxy.getInvocationHandler(object) instanceof Stub stub) {
      return ofText(stub.toString());
    }
    try {
      return switch (shape.kind()) {
        case FIELDS -> 0;
        case TEXT ->
            ofText(
                object instanceof Appendable
                    ? timestamps.replaced(object.toString(), "")
                    : object.toString());
        case ORDERED_CONTENTS -> elements(object, true, depth);
        case UNORDERED_CONTENTS -> elements(object, false, depth);
      };
    } catch (RuntimeException staleView) {
      return ofText(staleView.getClass().getName());
    }
  }

  private long elements(Object collection, boolean isOrdered, int depth) {
    long hash = collection instanceof BlockingQueue<?> queue ? queue.remainingCapacity() : 0;
    boolean isMap = collection instanceof Map;
    for (Object element :
        isMap ? ((Map<?, ?>) collection).entrySet() : (Collection<?>) collection) {
      int mark = visited.size();
      long part =
          isMap && element instanceof Map.Entry<?, ?> entry
              ? mix(hash(entry.getKey(), depth), hash(entry.getValue(), depth))
              : hash(element, depth);
      hash = isOrdered ? mix(hash, part) : hash + mix(0, part);
      if (!isOrdered) {
        // Otherwise the numbers given to shared objects would depend on the order.
        forgetFrom(mark);
      }
      if (valuesLeft <= 0) {
        break;
      }
    }
    return hash;
  }

  private void forgetFrom(int mark) {
    while (visited.size() > mark) {
      places.remove(visited.remove(visited.size() - 1));
    }
  }
}
