package statewalk.agent.loading;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
    for (Class<?> parent : parentsOf(type)) {
      if (!Loader.isJdk(parent) && parents.add(parent.getName())) {
        addParentsOf(parent);
      }
    }
  }

  private static List<Class<?>> parentsOf(Class<?> type) {
    List<Class<?>> parents = new ArrayList<>(List.of(type.getInterfaces()));
    if (type.getSuperclass() != null) {
      parents.add(type.getSuperclass());
    }
    return parents;
  }
}
