package statewalk.agent;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import statewalk.agent.Contracts.Breach;

/** Runs a sequence on plain classes, as a user would, and says what goes wrong in it. */
final class Replayer {
  private Replayer() {}

  /** Its {@code faults}, each with its steps, or the index of an {@code unreadable} statement. */
  static Map<String, ?> replay(World world, String source) {
    try {
      List<Map<String, ?>> faults;
      do {
        world.suspectStatics();
        faults = faultsOf(world.api().parser.sequence(source), new Runner(world));
      } while (world.restore());
      return Map.of("faults", faults);
    } catch (Parser.Unreadable outdated) {
      return Map.of("unreadable", outdated.statement);
    }
  }

  private static List<Map<String, ?>> faultsOf(Sequence sequence, Runner runner) {
    ApiModel api = runner.world.api();
    Execution execution = runner.runUntilItThrows(sequence);
    List<Map<String, ?>> faults = new ArrayList<>();
    if (execution.hasReturned()) {
      Contracts contracts = new Contracts(runner);
      for (int check = 0; check < contracts.count(); check++) {
        Breach breach = contracts.confirm(check, sequence);
        if (breach != null) {
          faults.add(breach.describe(sequence, api));
        }
      }
    } else if (Triage.faultOf(execution) != null) {
      var steps = Steps.of(execution.sequence(), List.of(), api);
      Fault fault =
          Preconditions.classify(
              runner, execution.sequence(), execution.thrown, Triage.faultOf(execution));
      faults.add(Map.of("fault", fault.describe(), "steps", steps));
    }
    return faults;
  }
}
