package statewalk.agent.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import statewalk.agent.exec.Environment;
import statewalk.agent.loading.Branches.Approach;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.*;
import statewalk.agent.model.Sequence.Slot;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Items;
import statewalk.agent.model.Value.Literal;
import statewalk.agent.model.Value.Variable;

/** Makes new sequences, and varies known ones. The weights of its choices are guesses. */
public final class Mutator {
  private static final int MAX_STATEMENTS = 70;
  private static final int MAX_WEIGHT = 4000;
  private static final int MAX_REPEATS = 20;

  final PrimitiveGenerator primitives;
  final Generator generator;

  /** All operations of the class under test. */
  final List<Operation> operations = new ArrayList<>();

  private final List<Operation> entryPoints;
  private final ApiModel api;
  private final Random random;
  private final ComparisonMutator comparisons;
  private int turn;

  Mutator(Environment env, Random random) {
    this.random = random;
    api = env.api();
    primitives = new PrimitiveGenerator(random, env.instrumenter);
    generator = new Generator(env, random, primitives);
    comparisons = new ComparisonMutator(random);
    entryPoints = api.entryPoints();
    operations.addAll(entryPoints);
    operations.addAll(api.methodsOf(api.subject));
  }

  /** A new sequence that ends with the next operation in turn. */
  Sequence fresh() {
    List<Statement> statements = new ArrayList<>();
    Operation operation = operations.isEmpty() ? null : operations.get(turn++ % operations.size());
    Variable receiver =
        operation == null || operation.hasReceiver() ? generator.subject(statements) : null;
    if (operation != null && (receiver != null || !operation.hasReceiver())) {
      for (int calls = receiver == null ? 0 : random.nextInt(6) - 3; calls > 0; calls--) {
        add(generator.anyCall(statements), statements);
      }
      statements.add(generator.call(operation, receiver, statements));
    }
    return new Sequence(statements);
  }

  /**
   * @param hasReturned whether more can follow the parent's last statement
   * @param approach how near it came to the branch that it is varied for, or null
   */
  Sequence vary(Sequence parent, boolean hasReturned, Approach approach) {
    Sequence child =
        approach != null && random.nextInt(3) == 0 ? comparisons.steer(parent, approach) : null;
    int changes = child != null ? random.nextInt(4) / 3 : 1 + random.nextInt(1 + random.nextInt(4));
    child = child == null ? parent : child;
    for (; changes > 0 && child.size() > 0; changes--) {
      child = change(child, hasReturned);
    }
    return child;
  }

  static boolean isTooLong(Sequence sequence) {
    return sequence.size() > MAX_STATEMENTS || sequence.weight() > MAX_WEIGHT;
  }

  /** The donor's last call, with its arguments, on an object of this sequence. */
  public static Sequence splice(Sequence sequence, Sequence donor) {
    Variable theirs = donor.last().receiver();
    Sequence both = sequence.then(donor);
    for (int index = sequence.size(); theirs != null && index < both.size(); index++) {
      for (Statement own : sequence.statements) {
        if (own.variable().type().equals(both.get(index).variable().type())
            && both.uses(both.get(index).variable())) {
          return both.inlined(index, own.variable());
        }
      }
    }
    return both;
  }

  private Sequence change(Sequence sequence, boolean hasReturned) {
    int last = sequence.size() - 1;
    // Nothing can follow a statement that throws.
    int end = hasReturned ? last + 1 : last;
    int index = random.nextInt(sequence.size());
    int choice = random.nextInt(20);
    Sequence changed = null;
    if (choice < 4) {
      changed = withCall(sequence, end);
    } else if (choice < 7) {
      changed = withCall(sequence, random.nextBoolean() ? last : index);
    } else if (choice < 9) {
      changed = withRepeats(sequence, index);
    } else if (choice == 9 && last > 0) {
      changed = sequence.without(index);
    } else if (choice == 10) {
      changed = withOtherSubject(sequence);
    } else if (choice == 11) {
      changed = withEntryPoint(sequence.first(end));
    } else if (choice == 12) {
      changed = withArgumentPrepared(sequence);
    }
    changed = changed == null ? withOtherArgument(sequence) : changed;
    changed = changed == null ? withCall(sequence, end) : changed;
    return changed == null ? fresh() : changed;
  }

  private Sequence withCall(Sequence sequence, int index) {
    List<Statement> before = new ArrayList<>(sequence.statements.subList(0, index));
    return add(generator.anyCall(before), before) ? sequence.replaced(0, index, before) : null;
  }

  /** The objects that the sequence has prepared may be just what a constructor asks for. */
  private Sequence withEntryPoint(Sequence sequence) {
    List<Statement> statements = new ArrayList<>(sequence.statements);
    if (entryPoints.isEmpty()
        || statements.stream().allMatch(own -> Loader.isJdk(own.variable().type().raw()))) {
      return null;
    }
    statements.add(
        generator.call(entryPoints.get(random.nextInt(entryPoints.size())), null, statements));
    return new Sequence(statements);
  }

  /** An object that was made in its place gets a variable, and some calls before it is passed. */
  private Sequence withArgumentPrepared(Sequence sequence) {
    List<Slot> slots = sequence.slots();
    slots.removeIf(
        slot ->
            slot.wanted() == null
                || slot.value().isNull()
                || Loader.isJdk(slot.value().type().raw())
                || sequence.get(slot.statement()).value().has(Stub.class::isInstance));
    if (slots.isEmpty()) {
      return null;
    }
    Slot slot = slots.get(random.nextInt(slots.size()));
    List<Statement> before = new ArrayList<>(sequence.statements.subList(0, slot.statement()));
    if (!(slot.value() instanceof Variable)) {
      before.add(Statement.of(slot.value()));
    }
    Variable object =
        slot.value() instanceof Variable own ? own : before.get(before.size() - 1).variable();
    List<Operation> methods = api.methodsOf(object.type());
    for (int calls = methods.isEmpty() ? 0 : 1 + random.nextInt(2); calls > 0; calls--) {
      before.add(generator.call(methods.get(random.nextInt(methods.size())), object, before));
    }
    return slot.fill(object).replaced(0, slot.statement(), before);
  }

  /** Repeats a call, which fills, drains or iterates over an object. */
  private Sequence withRepeats(Sequence sequence, int index) {
    Statement model = sequence.get(index);
    if (model.receiver() == null) {
      return null;
    }
    List<Statement> before = new ArrayList<>(sequence.statements.subList(0, index));
    boolean isSame = random.nextInt(3) == 0;
    for (int times = 1 + random.nextInt(1 + random.nextInt(MAX_REPEATS)); times > 0; times--) {
      before.add(
          isSame
              ? Statement.of(model.value())
              : generator.call(model.operation(), model.receiver(), before));
    }
    return sequence.replaced(0, index, before);
  }

  private Sequence withOtherSubject(Sequence sequence) {
    for (int index = 0; index < sequence.size() - 1; index++) {
      if (sequence.get(index).variable().type().equals(api.subject)) {
        List<Statement> before = new ArrayList<>(sequence.statements.subList(0, index));
        Variable other = generator.subject(before);
        return other == null
            ? null
            : sequence.replaced(0, index, before).inlined(before.size(), other);
      }
    }
    return null;
  }

  private Sequence withOtherArgument(Sequence sequence) {
    List<Slot> slots = sequence.slots();
    slots.removeIf(slot -> slot.wanted() == null && !(slot.value() instanceof Items));
    if (slots.isEmpty()) {
      return null;
    }
    // The last call's arguments decide the most.
    int position = random.nextInt(slots.size());
    Slot slot =
        slots.get(
            random.nextBoolean() ? position : Math.max(position, random.nextInt(slots.size())));
    Object literal = slot.value().constant();
    if (literal instanceof String
        && slots.get(position).value().constant() instanceof String other
        && slots.get(position) != slot
        && random.nextBoolean()) {
      // One text is often looked for in another.
      return slot.fillConstant(primitives.partOf(other));
    } else if (Literal.canHold(literal) && random.nextInt(5) > 0) {
      return slot.fillConstant(primitives.mutate(literal));
    }
    boolean isAnswer = sequence.get(slot.statement()).value().has(Stub.class::isInstance);
    List<Statement> before =
        new ArrayList<>(sequence.statements.subList(0, isAnswer ? 0 : slot.statement()));
    int known = before.size();
    Value other =
        slot.value() instanceof Items items && (slot.wanted() == null || random.nextBoolean())
            ? withOtherItems(items, before)
            : generator.argument(slot.wanted(), before);
    // A stub's answers can use no variables, and the JDK's factories refuse null.
    boolean isOfTheJdk =
        slot.whole() instanceof Invocation call
            && call.receiver() == null
            && Loader.isJdk(call.operation().owner.raw())
            && call.operation().owner.raw() != api.subject.raw();
    if ((isAnswer && other.has(Variable.class::isInstance))
        || (other.isNull() && (isOfTheJdk || Members.isInner(slot.whole().type().raw())))) {
      return sequence;
    }
    return slot.fill(other)
        .replaced(slot.statement(), slot.statement(), before.subList(known, before.size()));
  }

  private Value withOtherItems(Items items, List<Statement> before) {
    List<Value> parts = new ArrayList<>(items.parts());
    int choice = parts.isEmpty() ? 0 : random.nextInt(4);
    int position = random.nextInt(Math.max(1, parts.size()));
    if (choice < 2) {
      parts.add(
          random.nextInt(parts.size() + 1), generator.argument(items.type().argument(0), before));
    } else if (choice == 2) {
      parts.add(parts.get(position));
    } else {
      parts.remove(position);
    }
    return items.with(parts);
  }

  private static boolean add(Statement statement, List<Statement> statements) {
    return statement != null && statements.add(statement);
  }
}
