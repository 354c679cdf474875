package statewalk.agent.exec;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Slot;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Items;
import statewalk.agent.model.Value.Literal;

/** Makes a sequence shorter and its arguments plainer, for as long as it passes a test. */
public final class Shrinker {
  private final Runner runner;
  private final Predicate<Sequence> test;
  private Sequence best;
  private int triesLeft;

  private Shrinker(Runner runner, Sequence start, int tries, Predicate<Sequence> test) {
    this.runner = runner;
    this.test = test;
    best = start;
    triesLeft = tries;
  }

  public static Sequence shrink(
      Runner runner, Sequence start, int tries, Predicate<Sequence> test) {
    Shrinker shrinker = new Shrinker(runner, start, tries, test);
    for (Sequence before = null; before != shrinker.best; ) {
      before = shrinker.best;
      shrinker.removeStatements();
      shrinker.simplifyArguments();
    }
    return shrinker.best;
  }

  private void removeStatements() {
    for (int index = best.size() - 1; index >= 0; index = Math.min(index, best.size()) - 1) {
      Statement statement = best.get(index);
      if (accept(best.without(index)) || !best.uses(statement.variable())) {
        continue;
      }
      // What is used may be had more simply: as a literal, or from an earlier statement.
      List<Value> others = new ArrayList<>();
      Object result = runner.run(best.first(index + 1)).find(statement.variable().id());
      boolean isReceiver =
          best.statements.stream().anyMatch(later -> statement.variable().equals(later.receiver()));
      if (Literal.canHold(result)
          && !isReceiver
          && statement.variable().type().boxed() == result.getClass()) {
        others.add(new Literal(result));
      }
      for (Statement earlier : best.statements.subList(0, index)) {
        if (earlier.variable().type().equals(statement.variable().type())) {
          others.add(earlier.variable());
        }
      }
      if (!isReceiver && statement.receiver() == null) {
        others.add(statement.value());
      }
      int position = index;
      Sequence whole = best;
      if (others.stream().noneMatch(other -> accept(whole.inlined(position, other)))) {
        simplifyCreation(index);
      }
    }
  }

  private void simplifyCreation(int index) {
    Sequence whole = best;
    Statement old = whole.get(index);
    List<Value> plain =
        Loader.isJdk(old.variable().type().raw()) || !old.variable().type().isDenotable()
            ? List.of()
            : runner.env.api().pools.plain(old.variable().type());
    for (Value other : plain) {
      if (accept(whole.replaced(index, index + 1, List.of(new Statement(old.variable(), other))))) {
        return;
      }
    }
  }

  private void simplifyArguments() {
    List<Slot> slots = best.slots();
    for (int index = 0; index < slots.size() && triesLeft > 0; index++) {
      Slot slot = slots.get(index);
      if (simplerThan(slot).stream().anyMatch(other -> accept(slot.fill(other)))) {
        slots = best.slots();
        index--;
      }
    }
  }

  private List<Value> simplerThan(Slot slot) {
    Value value = slot.value();
    List<Value> others = new ArrayList<>();
    if (slot.wanted() != null && slot.wanted().isDenotable()) {
      others.addAll(runner.env.api().pools.plain(slot.wanted()));
    }
    if (value.constant() instanceof String text) {
      for (int length = text.length() / 2; length > 0; length /= 2) {
        for (int start = 0; start + length <= text.length(); start += length) {
          others.add(new Literal(text.substring(0, start) + text.substring(start + length)));
        }
      }
      for (int index = 0; index < text.length(); index++) {
        others.add(new Literal(text.substring(0, index) + "a" + text.substring(index + 1)));
      }
    } else if (value.constant() instanceof Number number) {
      double own = number.doubleValue();
      for (double other : new double[] {1, 0, -1, -own, Math.rint(own), own / 1024, own / 2}) {
        others.add(new Literal(Literals.convert(other, number.getClass())));
      }
    } else if (value instanceof Items items) {
      for (int index = 0; index < items.parts().size(); index++) {
        List<Value> fewer = new ArrayList<>(items.parts());
        fewer.remove(index);
        others.add(items.with(fewer));
      }
    } else if (value instanceof Invocation call
        && call.receiver() != null
        && call.type().equals(call.receiver().type())) {
      // One link of a fluent chain.
      others.add(call.receiver());
    }
    others.removeIf(other -> Sequence.weightOf(other) >= Sequence.weightOf(value));
    return others;
  }

  private boolean accept(Sequence candidate) {
    boolean isBetter =
        candidate.size() > 0
            && candidate.weight() < best.weight()
            && triesLeft-- > 0
            && test.test(candidate);
    best = isBetter ? candidate : best;
    return isBetter;
  }
}
