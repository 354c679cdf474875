package statewalk.agent.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import statewalk.agent.exec.*;
import statewalk.agent.model.*;
import statewalk.agent.oracle.ContractChecker.Violation;
import statewalk.agent.wire.Fault;

/** Runs a sequence on plain classes, as a user would, and says what goes wrong in it. */
public final class Replayer {
  private Replayer() {}

  /** Its {@code faults}, each with its steps, or the index of an {@code unreadable} statement. */
  public static Map<String, ?> replay(Environment env, String source) {
    try {
      List<Map<String, ?>> faults;
      do {
        env.checkAllStaticsNext();
        faults = faultsOf(env.api().parser.sequence(source), new Runner(env));
      } while (env.restore());
      return Map.of("faults", faults);
    } catch (Parser.Unreadable outdated) {
      return Map.of("unreadable", outdated.statement);
    }
  }

  private static List<Map<String, ?>> faultsOf(Sequence sequence, Runner runner) {
    ApiModel api = runner.env.api();
    Execution execution = runner.runUntilItThrows(sequence);
    List<Map<String, ?>> faults = new ArrayList<>();
    if (execution.hasReturned()) {
      ContractChecker contracts = new ContractChecker(runner);
      for (int check = 0; check < contracts.count(); check++) {
        Violation violation = contracts.confirm(check, sequence);
        if (violation != null) {
          faults.add(violation.describe(sequence, api));
        }
      }
    } else if (Triage.faultOf(execution) != null) {
      Sequence ran = execution.sequence();
      Fault fault =
          Preconditions.classify(runner, ran, execution.thrown, Triage.faultOf(execution));
      faults.add(Map.of("fault", fault.describe(), "steps", api.stepsOf(ran)));
    }
    return faults;
  }
}
