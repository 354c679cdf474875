package statewalk.agent.oracle;

import java.util.*;
import java.util.function.Predicate;
import statewalk.agent.exec.*;
import statewalk.agent.exec.Execution.Ending;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.*;
import statewalk.agent.oracle.ContractChecker.Violation;
import statewalk.agent.wire.*;

/**
 * Shrinks the faults that the search meets, and reports those that are not the caller's fault, once
 * for each cause.
 */
public final class Triage {
  private static final int TRIES_TO_SHRINK = 600;

  /** A cause is judged at each of its first sightings, and then ever less often. */
  private static final int FIRST_SIGHTINGS = 4;

  /** A loop that takes this many branches is taken never to end. It is some tenths of a second. */
  private static final int ENDLESS = 30_000_000;

  private final Runner runner;
  private final ApiModel api;
  private final ContractChecker contracts;
  private final Map<String, Integer> sightings = new HashMap<>();
  private final Set<String> blamedOnCaller = new HashSet<>();
  private final Set<String> reported = new HashSet<>();

  /** The causes that were reported as warnings. A valid use may yet make a failure of each. */
  private final Set<String> warned = new HashSet<>();

  private final List<Map<String, ?>> suspects = new ArrayList<>();

  public Triage(Runner runner) {
    this.runner = runner;
    api = runner.env.api();
    contracts = new ContractChecker(runner);
  }

  /** Null unless the last statement has run into an exception. */
  public static Fault faultOf(Execution execution) {
    Operation operation = execution.ending == Ending.THREW ? execution.last().operation() : null;
    return operation == null
        ? null
        : ExceptionOracle.judge(operation, operation.signature, execution.thrown);
  }

  /** A quick guess at whether the exception is a valid refusal. */
  public boolean seemsValid(Execution execution) {
    if (execution.thrown instanceof Error) {
      return false;
    }
    Fault fault = faultOf(execution);
    return fault == null
        || (!reported.contains(fault.cause())
            && !warned.contains(fault.cause())
            && (blamedOnCaller.contains(fault.cause())
                || CallerBlame.isEvident(execution.sequence(), execution.thrown)));
  }

  /**
   * Each has the {@code source} of a sequence, the {@code cause} that it should show, and for an
   * exception what was {@code seen}.
   */
  public List<Map<String, ?>> takeSuspects() {
    List<Map<String, ?>> taken = List.copyOf(suspects);
    suspects.clear();
    return taken;
  }

  public boolean hasSuspects() {
    return !suspects.isEmpty();
  }

  /** Triages an execution that did not return. */
  public void consider(Execution execution) {
    Operation operation = execution.last().operation();
    if (UnusableException.isMissingClass(execution.thrown) && operation != null) {
      String missing = execution.thrown.getCause().getMessage();
      runner.env.sideEffects.skip(
          operation.signature, "it needs " + missing + ", which is not on the classpath");
    } else if (execution.ending == Ending.OVERRAN && operation != null) {
      considerLoop(execution.sequence(), "loop " + operation.fullName());
    } else {
      Fault fault = faultOf(execution);
      if (fault != null && !reported.contains(fault.cause()) && isAboutTheClass(execution)) {
        considerException(execution, fault);
      }
    }
  }

  /** Checks the contracts on an execution that has just returned. */
  public void checkContracts(Execution execution) {
    if (!runner.avoided.contains(Runner.CONTRACTS)) {
      Sequence sequence = execution.sequence();
      contracts
          .suspect(execution)
          .forEach((check, violation) -> considerViolation(sequence, check, violation));
    }
  }

  private void considerException(Execution execution, Fault fault) {
    String cause = fault.cause();
    Sequence sequence = execution.sequence();
    boolean isOdd = CallerBlame.isEvident(sequence, execution.thrown);
    boolean isDoubtful = Preconditions.hasAvoidableUse(sequence);
    // Shrinking a stack overflow or a full heap takes seconds.
    if ((isOdd && execution.thrown instanceof VirtualMachineError)
        || !isDue(cause + isOdd + isDoubtful)) {
      return;
    }
    // Shrinking must not turn a valid use into a doubtful one, as by emptying an array.
    Predicate<Sequence> failsAlike =
        candidate -> {
          if (!isDoubtful && Preconditions.hasAvoidableUse(candidate)) {
            return false;
          }
          Execution other = runner.run(candidate);
          Fault theirs = other.threwAtTheEndOf(candidate) ? faultOf(other) : null;
          return theirs != null && theirs.cause().equals(cause);
        };
    int tries = execution.thrown instanceof OutOfMemoryError ? FIRST_SIGHTINGS : TRIES_TO_SHRINK;
    Sequence shortest = Shrinker.shrink(runner, sequence, tries, failsAlike);
    runner.env.checkAllStaticsNext();
    Execution again = runner.runUntilItThrows(shortest);
    if (!again.threwAtTheEndOf(shortest)) {
      return;
    } else if (CallerBlame.explains(runner, shortest, again.thrown)) {
      blamedOnCaller.add(cause);
      return;
    }
    Fault shown = Preconditions.classify(runner, shortest, again.thrown, fault);
    if ((shown.kind().equals(fault.kind()) ? reported : warned).add(cause)) {
      var seen = Map.of("fault", shown.describe(), "steps", api.stepsOf(shortest));
      suspects.add(Map.of("source", api.sourceOf(shortest), "cause", cause, "seen", seen));
    }
  }

  private void considerLoop(Sequence sequence, String cause) {
    if (Misuse.mayRunLong(sequence)
        || reported.contains(cause)
        || sightings.merge(cause, 1, Integer::sum) > 2) {
      return;
    }
    Predicate<Sequence> loops = candidate -> runner.run(candidate).ending == Ending.OVERRAN;
    Sequence shortest = Shrinker.shrink(runner, sequence, TRIES_TO_SHRINK / 10, loops);
    Execution patient = runner.runAllowing(ENDLESS, shortest);
    if (patient.ending == Ending.OVERRAN || patient.thrown instanceof OutOfMemoryError) {
      report(patient.sequence(), cause);
    }
  }

  private void considerViolation(Sequence sequence, int check, Violation violation) {
    String cause = violation.fault().cause();
    Predicate<Sequence> breaksIt = candidate -> contracts.confirm(check, candidate) != null;
    if (reported.contains(cause) || !isDue(cause) || !breaksIt.test(sequence)) {
      return;
    }
    Sequence shortest = Shrinker.shrink(runner, sequence, TRIES_TO_SHRINK, breaksIt);
    // NaN is unequal to itself, and an object that is made from null is incomplete. A stub keeps no
    // contract, and a class that is given a function may be meant to bend one.
    boolean isCallersFault =
        Misuse.isIn(shortest)
            || Misuse.passesAnObjectToItself(shortest)
            || shortest.statements.stream()
                .anyMatch(own -> own.receiver() == null && own.value().has(Value::isNull))
            || shortest.slots().stream().anyMatch(Triage::takesAFunction)
            || shortest.has(
                value ->
                    value instanceof Stub
                        || (value.constant() instanceof Number number
                            && Double.isNaN(number.doubleValue())));
    // Only the shortest sequence ends with the call that is to blame.
    Violation least = isCallersFault ? null : contracts.confirm(check, shortest);
    if (least != null && !reported.contains(least.fault().cause())) {
      report(shortest, least.fault().cause());
    }
  }

  /** What goes wrong in a call of another public class is for the walk of that class to report. */
  private boolean isAboutTheClass(Execution execution) {
    Object receiver = execution.lastReceiver();
    Class<?> owner =
        receiver == null ? execution.last().operation().owner.raw() : receiver.getClass();
    return api.isResponsibleFor(owner)
        || ExceptionOracle.frames(execution.thrown).stream()
            .anyMatch(frame -> api.ownCode.includes(frame.getClassName()));
  }

  private static boolean takesAFunction(Sequence.Slot slot) {
    Class<?> type = slot.wanted() == null ? Object.class : slot.wanted().raw();
    return !Loader.isJdk(type) && Stub.isFunctional(type);
  }

  private boolean isDue(String cause) {
    int seen = sightings.merge(cause, 1, Integer::sum);
    return seen <= FIRST_SIGHTINGS || Integer.bitCount(seen) == 1;
  }

  private void report(Sequence sequence, String cause) {
    reported.add(cause);
    suspects.add(Map.of("source", api.sourceOf(sequence), "cause", cause));
  }
}
