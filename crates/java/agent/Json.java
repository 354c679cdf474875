package statewalk.agent;

import java.util.Collection;
import java.util.Map;
import java.util.StringJoiner;

/** Writes maps, collections, strings, numbers and booleans as JSON. The JDK has no writer. */
final class Json {
  private Json() {}

  static String write(Object value) {
    if (value instanceof Map<?, ?> map) {
      StringJoiner members = new StringJoiner(",", "{", "}");
      map.forEach((key, member) -> members.add(write(key) + ":" + write(member)));
      return members.toString();
    }
    if (value instanceof Collection<?> collection) {
      StringJoiner items = new StringJoiner(",", "[", "]");
      collection.forEach(item -> items.add(write(item)));
      return items.toString();
    }
    return value instanceof String text ? quote(text) : String.valueOf(value);
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char letter : text.toCharArray()) {
      if (letter == '"' || letter == '\\') {
        quoted.append('\\').append(letter);
      } else if (letter < ' ') {
        quoted.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
      } else {
        quoted.append(letter);
      }
    }
    return quoted.append('"').toString();
  }
}
