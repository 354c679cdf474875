package statewalk.agent;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.lang.model.SourceVersion;
import statewalk.agent.Repertoire.Action;
import statewalk.agent.Repertoire.Slot;
import statewalk.agent.Stage.Played;

/** Plays the moves of one test, and writes them as statements that assert what happened. */
final class Drafter {
  private static final int MOST_OBSERVED = 2;

  private final Stage stage;
  private final List<Move> moves;
  private final List<Played> earlier;
  private final Expectations expectations;
  private final Set<String> observers;
  private final Map<Integer, String> variables = new HashMap<>();
  private final Map<String, String> lastObserved = new HashMap<>();
  private final List<Map<String, String>> lines = new ArrayList<>();
  private boolean isSpoiled;

  private Drafter(Stage stage, List<Move> moves, List<Played> earlier, Set<String> observers) {
    this.stage = stage;
    this.moves = moves;
    this.earlier = earlier;
    this.observers = observers;
    expectations = new Expectations(stage.repertoire().types());
  }

  /**
   * The test's name and lines. A line has its {@code code}, and the {@code bare} statement that is
   * left if what it asserts turns out to vary.
   *
   * @param observers signatures, from which those that change an object are taken out
   */
  static Map<String, ?> draft(
      Stage stage, List<Move> moves, Set<String> observers, boolean isTour) {
    Drafter[] last = {null};
    do {
      stage.perform(
          earlier -> {
            last[0] = new Drafter(stage, moves, earlier, observers);
            last[0].write();
          });
    } while (last[0].isSpoiled);
    return Map.of("name", TestNames.of(last[0].earlier, isTour), "lines", last[0].lines);
  }

  private void write() {
    long observedState = 0;
    for (int place = 0; place < moves.size() && !isSpoiled; place++) {
      Move move = moves.get(place);
      if (!Stage.isPossible(move, earlier)) {
        continue;
      }
      Played played = stage.play(move, earlier, (branch, times) -> {});
      if (played == null) {
        return;
      }
      state(played, moves.stream().anyMatch(later -> later.uses(move.id())));
      earlier.add(played);
      Played first = Stage.find(earlier, moves.get(0).id());
      // Of a run of calls to one method, only the end is looked at.
      boolean isLast = place + 1 == moves.size();
      boolean isPause = isLast || (place > 0 && !moves.get(place + 1).name().equals(move.name()));
      if (first != null && place == 0 && !isLast) {
        observedState = stage.stateOf(first.result());
        observe(first, 0);
      } else if (first != null && isPause && stage.stateOf(first.result()) != observedState) {
        observedState = stage.stateOf(first.result());
        observe(first, MOST_OBSERVED);
      }
    }
  }

  private void state(Played played, boolean isUsed) {
    String call = expression(played);
    Object result = played.result();
    if (played.thrown() != null) {
      Class<?> type = played.thrown().getClass();
      while (!ClassFinder.isPublic(type)) {
        type = type.getSuperclass();
      }
      String name = stage.repertoire().types().name(type);
      line("assertThrows(" + name + ".class, () -> " + call + ");", "");
    } else if (played.action().gives().raw() == void.class) {
      line(call + ";", call + ";");
    } else if (result != null && (isUsed || played.action().creates())) {
      String declaration = "var " + declare(played) + " = " + call + ";";
      line(declaration, declaration);
      if (!played.action().creates() || (!isUsed && !earlier.isEmpty())) {
        line(ofText(variables.get(played.move().id()), result), "");
      }
    } else {
      String assertion = assertion(played, call);
      boolean isObject = !played.action().gives().raw().isPrimitive();
      String weak = isObject ? "assertNotNull(" + call + ");" : call + ";";
      line(assertion == null ? weak : assertion, call + ";");
    }
  }

  private String assertion(Played played, String call) {
    for (Played other : earlier) {
      String variable = variables.get(other.move().id());
      if (variable != null && other.result() == played.result()) {
        return "assertSame(" + variable + ", " + call + ");";
      }
    }
    // Such a result would fit several of the overloads of assertEquals.
    boolean isOpen =
        played.action().member() instanceof Method method
            && method.getGenericReturnType() instanceof TypeVariable<?> variable
            && variable.getGenericDeclaration() instanceof Method;
    String exact =
        expectations.of(
            isOpen ? "(Object) " + call : call, played.action().gives(), played.result());
    return exact == null ? ofText(call, played.result()) : exact;
  }

  private String ofText(String expression, Object value) {
    boolean mayPrint = stage.catalog().allows("toString", "toString()");
    return mayPrint ? expectations.ofText(expression, value) : null;
  }

  /** Asserts up to {@code most} of the observers whose answers are new. */
  private void observe(Played object, int most) {
    long state = stage.stateOf(object.result());
    List<String> news = new ArrayList<>();
    for (Action action : stage.repertoire().methodsOf(object.action().gives())) {
      if (!observers.contains(action.signature())) {
        continue;
      }
      Move look = new Move(Integer.MAX_VALUE, object.move().id(), action, new int[0]);
      Played seen = stage.play(look, earlier, (branch, times) -> {});
      String assertion =
          seen == null || seen.thrown() != null ? null : assertion(seen, expression(seen));
      if (stage.stateOf(object.result()) != state) {
        observers.remove(action.signature());
        isSpoiled = true;
        return;
      }
      if (assertion != null && !assertion.equals(lastObserved.put(action.signature(), assertion))) {
        // These two say the most.
        news.add(look.name().matches("toString|size") ? 0 : news.size(), assertion);
      }
    }
    String previous = lines.get(lines.size() - 1).get("code");
    news.stream()
        .filter(each -> !each.equals(previous))
        .limit(most)
        .forEach(each -> line(each, ""));
  }

  private String expression(Played played) {
    List<Value> arguments = new ArrayList<>();
    for (int place = 0; place < played.values().size(); place++) {
      Value value = played.values().get(place);
      Slot slot = played.action().slots().get(place);
      String source =
          value == null ? variables.get(-played.move().arguments()[place]) : value.source();
      String type = stage.repertoire().types().name(slot.type());
      boolean isExact =
          source.startsWith("new " + type + "(")
              || source.startsWith("new " + type + " {")
              || (type.equals("String") && source.startsWith("\""));
      boolean isSpread = value == Value.NULL && ((Executable) played.action().member()).isVarArgs();
      if ((slot.needsCast() && !isExact) || isSpread) {
        source = "(" + type + ") " + (source.startsWith("-") ? "(" + source + ")" : source);
      }
      arguments.add(Value.constant(source, null));
    }
    Move move = played.move();
    return played.action().creates()
        ? stage.repertoire().creation(played.action(), arguments)
        : variables.get(move.receiver()) + "." + move.name() + "(" + Value.join(arguments) + ")";
  }

  /** Named by the last word of its type: {@code queue}, {@code iterator}, {@code iterator2}. */
  private String declare(Played played) {
    String type = played.action().gives().raw().getSimpleName();
    String word = type.replaceFirst("^.*(?=[A-Z][a-z])", "").toLowerCase(Locale.ROOT);
    boolean isFree =
        SourceVersion.isName(word) && !word.equals(type) && !word.matches("java|org|com");
    String stem = isFree ? word : "subject";
    String name = stem;
    for (int number = 2; variables.containsValue(name); number++) {
      name = stem + number;
    }
    variables.put(played.move().id(), name);
    return name;
  }

  private void line(String code, String bare) {
    if (code != null) {
      lines.add(Map.of("code", code, "bare", bare));
    }
  }
}
