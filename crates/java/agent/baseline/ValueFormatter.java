package statewalk.agent.baseline;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import java.util.stream.IntStream;
import statewalk.agent.exec.Timestamps;
import statewalk.agent.loading.Clocks;
import statewalk.agent.model.Callbacks.Callback;

/**
 * Formats a value for a baseline, by what a caller can see of it, and never by its private fields.
 */
final class ValueFormatter {
  /** What a baseline has in place of what varies. */
  private static final String WILDCARD = "<*>";

  private static final int MAX_TEXT = 300;
  private static final int MAX_ELEMENTS = 32;
  private static final int MAX_DEPTH = 3;

  /** How many times more is shown of a value that is only compared, and not kept in a file. */
  private static final int THOROUGH = 16;

  private static final Pattern LAMBDA =
      Pattern.compile("[\\w.$]{1,200}\\$\\$Lambda[\\w$/]*(@\\w+)?");

  /** As Object's toString gives it. The class may be a private one, so its name goes too. */
  private static final Pattern IDENTITY =
      Pattern.compile("(?<![\\w.$])[a-z\\d_.]*[A-Z][\\w.$]*;?@[0-9a-f]{1,8}\\b");

  private final Timestamps timestamps = new Timestamps();
  private final boolean isThorough;
  private final int maxText;

  /** A thorough one is for two builds. The other must go on giving what stored baselines hold. */
  ValueFormatter(boolean isThorough) {
    this.isThorough = isThorough;
    maxText = MAX_TEXT * (isThorough ? THOROUGH : 1);
  }

  String of(Object value, Object subject) {
    String text = of(value, subject, MAX_DEPTH);
    return text.length() > maxText ? text.substring(0, maxText) + "\u2026" : text;
  }

  /** Sorted, since they may follow the order of a hash table. */
  String ofCallbacks(List<Callback> callbacks) {
    if (!isThorough || callbacks.isEmpty()) {
      return "";
    }
    List<String> calls = new ArrayList<>();
    for (Callback callback : callbacks) {
      List<String> arguments = Arrays.stream(callback.arguments()).map(it -> of(it, null)).toList();
      calls.add(callback.method().getName() + "(" + String.join(", ", arguments) + ")");
    }
    Collections.sort(calls);
    return ", and calls back " + String.join(", ", calls);
  }

  /** The nearest type that a caller can name. */
  private static Class<?> publicType(Class<?> type) {
    for (Class<?> own = type; own != null && own != Object.class; own = own.getSuperclass()) {
      if (Modifier.isPublic(own.getModifiers()) && !Proxy.isProxyClass(own)) {
        return own;
      }
      for (Class<?> face : own.getInterfaces()) {
        if (Modifier.isPublic(face.getModifiers()) && face.getMethods().length > 0) {
          return face;
        }
      }
    }
    return Object.class;
  }

  private String of(Object value, Object subject, int depth) {
    if (value == null) {
      return "null";
    } else if (value == subject) {
      return "this";
    } else if (Clocks.isUsed() && timestamps.isNow(value)) {
      return WILDCARD;
    } else if (value instanceof String text) {
      return '"' + steady(text) + '"';
    } else if (value instanceof Character letter) {
      return "'" + letter + "'";
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (depth < 0) {
      return "\u2026";
    }
    try {
      return ofObject(value, subject, depth - 1);
    } catch (Exception | AssertionError | LinkageError | StackOverflowError unreadable) {
      return "an unreadable " + publicType(value.getClass()).getSimpleName();
    }
  }

  private String ofObject(Object value, Object subject, int depth) throws NoSuchMethodException {
    if (value instanceof Optional<?> optional) {
      return optional
          .map(held -> "Optional[" + of(held, subject, depth) + "]")
          .orElse("Optional.empty");
    } else if (isThorough && value instanceof CompletableFuture<?> future && future.isDone()) {
      return future
          .handle((held, thrown) -> thrown == null ? of(held, subject, depth) : "a failure")
          .thenApply(held -> "a future of " + held)
          .join();
    } else if (value instanceof Map<?, ?> map) {
      Set<?> entries = map.entrySet();
      return "{" + join(entries.iterator(), isOrdered(entries), subject, depth + 1) + "}";
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return of(entry.getKey(), subject, depth) + "=" + of(entry.getValue(), subject, depth);
    }
    Iterator<?> elements = elementsOf(value);
    if (elements != null) {
      boolean isOrdered = !(value instanceof Set<?> set) || isOrdered(set);
      return "[" + join(elements, isOrdered, subject, depth) + "]";
    }
    return value.getClass().getMethod("toString").getDeclaringClass() != Object.class
        ? steady(value.toString())
        : "some " + publicType(value.getClass()).getSimpleName();
  }

  private static Iterator<?> elementsOf(Object value) {
    if (value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value))
          .mapToObj(index -> Array.get(value, index))
          .iterator();
    } else if (value instanceof Collection<?> collection) {
      return collection.iterator();
    } else if (value instanceof BaseStream<?, ?> stream) {
      return stream.iterator();
    } else if (value instanceof Enumeration<?> enumeration) {
      return enumeration.asIterator();
    }
    return value instanceof Iterator<?> iterator ? iterator : null;
  }

  private static boolean isOrdered(Set<?> set) {
    return set.spliterator().hasCharacteristics(Spliterator.ORDERED);
  }

  private String join(Iterator<?> elements, boolean isOrdered, Object subject, int depth) {
    List<String> parts = new ArrayList<>();
    int most = MAX_ELEMENTS * (isThorough && depth >= MAX_DEPTH - 1 ? THOROUGH : 1);
    while (parts.size() < most && elements.hasNext()) {
      parts.add(of(elements.next(), subject, depth));
    }
    if (!isOrdered) {
      Collections.sort(parts);
    }
    if (elements.hasNext()) {
      // Which elements of an unordered set come first is chance.
      return isOrdered ? String.join(", ", parts) + ", \u2026" : "over " + most + " elements";
    }
    return String.join(", ", parts);
  }

  private String steady(String whole) {
    String text = whole.substring(0, Math.min(whole.length(), 4 * maxText));
    if (text.contains("@") || text.contains("$$")) {
      text = IDENTITY.matcher(LAMBDA.matcher(text).replaceAll(WILDCARD)).replaceAll(WILDCARD);
    }
    return Clocks.isUsed() ? timestamps.replaced(text, WILDCARD) : text;
  }
}
