package statewalk.agent.walk;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.*;
import statewalk.agent.exec.Shape;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.ApiModel;
import statewalk.agent.oracle.Laws;
import statewalk.agent.wire.Fault;

/**
 * Describes the state that a route reaches, for the diagram, and checks equals and hashCode on it.
 */
public final class StateInspector {
  private static final int MAX_TEXT = 120;
  private static final int MAX_TEXT_DEPTH = 3;

  /** The other object was made by the very same route. */
  private static final int TWIN = -1;

  private final Prober prober;
  private final boolean checksContract;
  private final boolean mayPrint;
  private final List<Object> others = new ArrayList<>();

  public StateInspector(Prober prober, List<int[]> otherRoutes) {
    this.prober = prober;
    ApiModel api = prober.env.api();
    mayPrint = api.allows("toString", "toString()");
    checksContract = api.allows("equals", "equals(Object)") && api.allows("hashCode", "hashCode()");
    for (int[] route : otherRoutes) {
      others.add(prober.build(route));
      prober.env.restore();
    }
  }

  public Map<String, ?> inspect(int[] route) {
    Map<String, Object> seen = new HashMap<>(Map.of("text", "?"));
    try {
      Object object = prober.build(route);
      String text = textOf(object, 0);
      seen.put("text", text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "\u2026" : text);
      if (checksContract && object != null) {
        seen.put("violation", violationOf(object, prober.build(route)));
      }
    } catch (Throwable thrown) {
      // The walk calls these methods too, and judges what they throw.
    }
    prober.env.sideEffects.wasRefused("toString(), equals(Object) or hashCode()");
    prober.env.restore();
    return seen;
  }

  /** Null if it keeps the laws of equality. */
  private Map<String, ?> violationOf(Object object, Object twin) throws Exception {
    for (int index = TWIN; index < others.size(); index++) {
      Object[] pair = {object, index == TWIN ? twin : others.get(index)};
      for (Laws.Law law : Laws.EQUALITY) {
        boolean isDue = law.operands() == 1 ? index == TWIN : pair[1] != null;
        if (isDue && !law.check().holds(pair)) {
          Map<String, ?> fault = Fault.ofContract(object, law.message()).describe();
          return Map.of("fault", fault, "check", law.source(), "other", index);
        }
      }
    }
    return null;
  }

  private String textOf(Object value, int depth) {
    if (value == null) {
      return "null";
    } else if (depth > MAX_TEXT_DEPTH) {
      return "\u2026";
    }
    StringJoiner parts = new StringJoiner(", ");
    if (value.getClass().isArray()) {
      for (int index = 0; index < Array.getLength(value) && parts.length() < MAX_TEXT; index++) {
        parts.add(textOf(Array.get(value, index), depth + 1));
      }
      return "[" + parts + "]";
    } else if (value instanceof Collection<?> items && Loader.isJdk(value.getClass())) {
      items.stream().limit(MAX_TEXT).forEach(item -> parts.add(textOf(item, depth + 1)));
      return "[" + parts + "]";
    } else if (Shape.printsItself(value.getClass())
        && (mayPrint || Loader.isJdk(value.getClass()))) {
      return value instanceof String ? "\"" + value + "\"" : String.valueOf(value.toString());
    }
    for (Field field : Shape.of(value.getClass()).fields()) {
      if (parts.length() < MAX_TEXT && !field.isSynthetic()) {
        parts.add(field.getName() + "=" + textOf(Shape.read(field, value), depth + 1));
      }
    }
    return depth == 0 && parts.length() > 0 ? parts.toString() : "{" + parts + "}";
  }
}
