package statewalk.agent.wire;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What statewalk passes as {@code key=value} arguments. A list repeats its key.
 *
 * @param subject empty when the agent is only to list the classes of {@code packageName}
 * @param avoided expressions that hung or ended an earlier JVM while it was choosing arguments
 * @param zones the time zone to run in, if it is not the machine's
 * @param exports the agent is to write tests, and not to explore
 */
public record Options(
    String subject,
    String packageName,
    List<String> classpath,
    List<String> generators,
    List<String> skipped,
    List<String> avoided,
    List<String> zones,
    boolean exports,
    boolean objectMethods,
    int stateDepth,
    long hangMillis) {

  public Options about(String otherSubject) {
    return new Options(
        otherSubject,
        "",
        classpath,
        generators,
        skipped,
        List.of(),
        zones,
        exports,
        objectMethods,
        stateDepth,
        hangMillis);
  }

  public static Options parse(String[] arguments) {
    Map<String, List<String>> values = new HashMap<>();
    for (String argument : arguments) {
      String[] pair = argument.split("=", 2);
      values.computeIfAbsent(pair[0], key -> new ArrayList<>()).add(pair[1]);
    }
    return new Options(
        values.getOrDefault("subject", List.of("")).get(0),
        values.getOrDefault("package", List.of("")).get(0),
        values.getOrDefault("classpath", List.of()),
        values.getOrDefault("generator", List.of()),
        values.getOrDefault("skip", List.of()),
        values.getOrDefault("avoid", List.of()),
        values.getOrDefault("zone", List.of()),
        values.containsKey("export"),
        Boolean.parseBoolean(values.get("object-methods").get(0)),
        Integer.parseInt(values.get("state-depth").get(0)),
        Long.parseLong(values.get("hang-millis").get(0)));
  }
}
