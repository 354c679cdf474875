package statewalk.agent.loading;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** The code that counts as the class's own: itself, its supertypes, and what is nested in them. */
public final class OwnCode {
  private final String subject;
  private final Set<String> parents = new HashSet<>();

  public OwnCode(Class<?> type) {
    subject = type.getName();
    addParentsOf(type);
  }

  public boolean includes(String className) {
    String outermost = className.split("\\$", 2)[0];
    return className.equals(subject)
        || className.startsWith(subject + "$")
        || parents.contains(className)
        || parents.contains(outermost);
  }

  private void addParentsOf(Class<?> type) {
    Stream.concat(Stream.of(type.getInterfaces()), Stream.ofNullable(type.getSuperclass()))
        .filter(parent -> !Loader.isJdk(parent) && parents.add(parent.getName()))
        .forEach(this::addParentsOf);
  }
}
