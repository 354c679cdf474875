package statewalk.agent.wire;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What statewalk passes as {@code key=value} arguments. A list repeats its key.
 *
 * @param otherBuild the classpath of the build that this one is compared with, or empty
 * @param zones the time zone to run in, if it is not the machine's
 */
public record Options(
    List<String> classpath,
    List<String> otherBuild,
    List<String> generators,
    List<String> skipped,
    List<String> zones,
    boolean objectMethods,
    int stateDepth,
    long hangMillis) {

  public static Options parse(String[] arguments) {
    Map<String, List<String>> values = new HashMap<>();
    for (String argument : arguments) {
      String[] pair = argument.split("=", 2);
      values.computeIfAbsent(pair[0], key -> new ArrayList<>()).add(pair[1]);
    }
    return new Options(
        values.getOrDefault("classpath", List.of()),
        values.getOrDefault("other-build", List.of()),
        values.getOrDefault("generator", List.of()),
        values.getOrDefault("skip", List.of()),
        values.getOrDefault("zone", List.of()),
        Boolean.parseBoolean(values.get("object-methods").get(0)),
        Integer.parseInt(values.get("state-depth").get(0)),
        Long.parseLong(values.get("hang-millis").get(0)));
  }
}
