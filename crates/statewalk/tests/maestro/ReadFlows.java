import java.nio.file.Path;
import maestro.orchestra.yaml.YamlCommandReader;

/** Prints the commands that Maestro's own parser finds in each flow, and fails where it does. */
final class ReadFlows {
  private ReadFlows() {}

  public static void main(String[] flows) {
    for (String flow : flows) {
      YamlCommandReader.INSTANCE
          .readCommands(Path.of(flow))
          .forEach(command -> System.out.println(command.description()));
    }
  }
}
