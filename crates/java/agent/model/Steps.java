package statewalk.agent.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Value.Variable;

/** A sequence as statewalk stores and shows it. */
public final class Steps {
  private Steps() {}

  /** The steps of a finding: each statement, with the signature of its operation. */
  public static List<Map<String, String>> of(
      Sequence sequence, Collection<Variable> kept, ApiModel api) {
    return of(sequence, kept, new Printer(api.types));
  }

  public static List<Map<String, String>> of(
      Sequence sequence, Collection<Variable> kept, Printer printer) {
    List<Map<String, String>> steps = new ArrayList<>();
    for (String label : printer.print(sequence, kept)) {
      steps.add(Map.of("signature", signatureOf(sequence.get(steps.size())), "label", label));
    }
    return steps;
  }

  /** The source of the sequence, on one line. */
  public static String text(Sequence sequence, ApiModel api) {
    return String.join(" ", new Printer(api.types).print(sequence, List.of()));
  }

  /** Parses the texts, and leaves out those that no longer compile against the classes. */
  public static List<Sequence> readAll(List<String> texts, ApiModel api) {
    List<Sequence> sequences = new ArrayList<>();
    for (String text : texts) {
      try {
        Sequence sequence = api.parser.sequence(text);
        if (!sequence.has(api::isSkipped)) {
          sequences.add(sequence);
        }
      } catch (Parser.Unreadable outdated) {
        // What it reached is searched for again.
      }
    }
    return sequences;
  }

  public static String signatureOf(Statement statement) {
    return statement.operation() == null ? "new()" : statement.operation().signature;
  }
}
