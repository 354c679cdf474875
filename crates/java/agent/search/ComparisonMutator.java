package statewalk.agent.search;

import java.math.BigDecimal;
import java.util.*;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import statewalk.agent.loading.Branches.Approach;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Slot;
import statewalk.agent.model.Value.Items;
import statewalk.agent.model.Value.Literal;

/**
 * Changes an argument so that a comparison may come out the other way. It guesses which argument an
 * operand came from by its value, as REDQUEEN and libFuzzer do.
 */
final class ComparisonMutator {
  private static final int MAX_ITEMS = 70;
  private static final int MAX_SAMPLERS = 200;

  private final Random random;
  private final Map<String, Supplier<String>> samplers = new HashMap<>();

  ComparisonMutator(Random random) {
    this.random = random;
  }

  /** Null if no argument suggests itself. */
  Sequence steer(Sequence sequence, Approach approach) {
    boolean swaps = random.nextInt(4) == 0;
    Object from = swaps ? approach.right() : approach.left();
    Object to = swaps ? approach.left() : approach.right();
    if (approach.left() instanceof Pattern pattern && approach.right() instanceof String text) {
      return ofText(sequence, text, sample(pattern.pattern()), true);
    } else if (from instanceof String text && to instanceof String wanted) {
      // It may be the argument of matches or split.
      boolean isRegex = wanted.length() > 2 && random.nextBoolean();
      return ofText(sequence, text, isRegex ? sample(wanted) : wanted, isRegex);
    } else if (from instanceof Number own
        && to instanceof Number wanted
        && Loader.isJdk(from.getClass())
        && Loader.isJdk(to.getClass())) {
      return ofNumber(sequence, own, wanted);
    }
    return null;
  }

  private Sequence ofText(Sequence sequence, String from, String to, boolean isWhole) {
    List<Slot> texts =
        sequence.slots().stream()
            .filter(slot -> slot.value().constant() instanceof String)
            .toList();
    List<Slot> sources = texts.stream().filter(slot -> textOf(slot).contains(from)).toList();
    if (texts.isEmpty()) {
      return null;
    }
    Slot slot = pick(sources.isEmpty() || random.nextInt(8) == 0 ? texts : sources);
    String own = textOf(slot);
    int start = Math.max(0, random.nextBoolean() ? own.indexOf(from) : own.lastIndexOf(from));
    int end = own.contains(from) ? start + from.length() : own.length();
    int inside = start + random.nextInt(end - start + 1);
    String changed =
        switch (isWhole ? 0 : random.nextInt(5)) {
          case 0, 1 -> own.substring(0, start) + to + own.substring(end);
          case 2 -> own.substring(0, start) + to + own.substring(start);
          case 3 -> own.substring(0, end) + to + own.substring(end);
          default -> own.substring(0, inside) + to + own.substring(inside);
        };
    return changed.length() > PrimitiveGenerator.MAX_TEXT ? null : slot.fillConstant(changed);
  }

  private Sequence ofNumber(Sequence sequence, Number from, Number to) {
    int nudge = random.nextInt(2) * (random.nextBoolean() ? 1 : -1);
    List<Supplier<Sequence>> likely = new ArrayList<>();
    List<Supplier<Sequence>> possible = new ArrayList<>();
    for (Slot slot : sequence.slots()) {
      Object own =
          slot.value().constant() instanceof Character letter
              ? (Object) (int) letter
              : slot.value().constant();
      if (own instanceof Number number) {
        boolean isIt =
            number.doubleValue() == from.doubleValue()
                || (own instanceof Byte && (number.intValue() & 0xff) == from.intValue());
        (isIt ? likely : possible)
            .add(() -> slot.fill(shifted(slot, number, from, to, isIt ? nudge : -nudge)));
      } else if (own instanceof String text) {
        addForText(slot, text, from.longValue(), to.longValue() + nudge, likely, possible);
      } else if (slot.value() instanceof Items items && !items.parts().isEmpty()) {
        long size = items.parts().size() + to.longValue() - from.longValue() + nudge;
        if (size >= 0 && size <= MAX_ITEMS) {
          (items.parts().size() == from.longValue() ? likely : possible)
              .add(() -> slot.fill(resized(items, (int) size)));
        }
      }
    }
    List<Supplier<Sequence>> choices =
        likely.isEmpty() || (!possible.isEmpty() && random.nextInt(4) == 0) ? possible : likely;
    return choices.isEmpty() ? null : pick(choices).get();
  }

  /** The operand may be one of its letters, its length, or a number in it. */
  private void addForText(
      Slot slot,
      String text,
      long from,
      long to,
      List<Supplier<Sequence>> likely,
      List<Supplier<Sequence>> possible) {
    for (int index = 0; index < text.length(); index++) {
      if (text.charAt(index) == from && to == (char) to) {
        String head = text.substring(0, index) + (char) to;
        String tail = text.substring(index);
        likely.add(() -> slot.fillConstant(head + tail.substring(random.nextInt(2))));
      }
    }
    long length = text.length() + to - from;
    if (length >= 0 && length <= PrimitiveGenerator.MAX_TEXT) {
      String filler = text.isEmpty() ? "a" : text.substring(text.length() - 1);
      int size = (int) length;
      (text.length() == from ? likely : possible)
          .add(() -> slot.fillConstant((text + filler.repeat(size)).substring(0, size)));
    }
    String digits = String.valueOf(from);
    if (text.contains(digits) && text.length() < PrimitiveGenerator.MAX_TEXT) {
      likely.add(() -> slot.fillConstant(text.replaceFirst(digits, String.valueOf(to))));
    }
  }

  /** As if the operand were a multiple of the argument, plus a constant. */
  private Literal shifted(Slot slot, Number own, Number from, Number to, int nudge) {
    Class<?> box = slot.value().constant().getClass();
    double slope = own.doubleValue() == from.doubleValue() ? 1 : guessSlope(own, from);
    boolean isReal =
        box == Double.class
            || box == Float.class
            || from instanceof Double
            || from instanceof BigDecimal;
    long gap = to.longValue() - from.longValue();
    Number moved =
        isReal
            ? (Number) (own.doubleValue() + (to.doubleValue() - from.doubleValue()) / slope + nudge)
            : (Number) (own.longValue() + (slope == 1 ? gap : Math.round(gap / slope)) + nudge);
    return new Literal(Literals.convert(moved, box));
  }

  private double guessSlope(Number argument, Number operand) {
    double ratio = operand.doubleValue() / argument.doubleValue();
    return switch (random.nextInt(5)) {
      case 0, 1 -> 1;
      case 2 -> -1;
      default -> Double.isFinite(ratio) && ratio != 0 ? ratio : 2;
    };
  }

  private static Value resized(Items items, int size) {
    List<Value> parts = new ArrayList<>();
    for (int index = 0; index < size; index++) {
      parts.add(items.parts().get(index % items.parts().size()));
    }
    return items.with(parts);
  }

  private String sample(String regex) {
    if (samplers.size() > MAX_SAMPLERS) {
      samplers.clear();
    }
    return samplers.computeIfAbsent(regex, own -> RegexSampler.of(own, random)).get();
  }

  private static String textOf(Slot slot) {
    return (String) slot.value().constant();
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
