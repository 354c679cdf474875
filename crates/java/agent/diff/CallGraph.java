package statewalk.agent.diff;

import java.lang.reflect.Modifier;
import java.util.*;
import statewalk.agent.bytecode.*;
import statewalk.agent.bytecode.ConstantPool.Reference;
import statewalk.agent.loading.ChangedMethods;

/**
 * Finds the changed methods that a class may call. Any method of an object that is made counts as
 * called, since the JDK or the user may do that. Reflection is not seen.
 */
final class CallGraph {
  private static final String INITIALISER = "<clinit>()V";

  private record Node(ClassFile file, ClassFile.Member method) {}

  private final ChangedMethods changed;
  private final Map<String, Map<String, Node>> methods = new HashMap<>();
  private final Map<Node, Set<Node>> callees = new HashMap<>();

  CallGraph(ChangedMethods changed) {
    this.changed = changed;
  }

  Set<ChangedMethods.Method> changedFrom(String binaryName) {
    Set<Node> seen = new LinkedHashSet<>(methodsOf(binaryName.replace('.', '/')).values());
    Set<ChangedMethods.Method> found = new LinkedHashSet<>();
    for (Deque<Node> queue = new ArrayDeque<>(seen); !queue.isEmpty(); ) {
      Node node = queue.remove();
      found.add(changed.find(node.file().name(), node.method()));
      callees.computeIfAbsent(node, this::findCallees).stream()
          .filter(seen::add)
          .forEach(queue::add);
    }
    found.remove(null);
    return found;
  }

  private Set<Node> findCallees(Node caller) {
    Set<Node> found = new LinkedHashSet<>();
    for (Reference member : new Listing(caller.file(), caller.method()).references) {
      Map<String, Node> theirs = methodsOf(member.owner());
      found.add(theirs.get(member.name() + member.descriptor()));
      found.add(theirs.get(INITIALISER));
      boolean isCallOfSuper =
          caller.method().name().equals("<init>")
              && caller.file().parents().contains(member.owner());
      if (member.name().equals("<init>") && !isCallOfSuper) {
        theirs.values().stream().filter(CallGraph::isVirtual).forEach(found::add);
      }
    }
    found.remove(null);
    return found;
  }

  private static boolean isVirtual(Node node) {
    return (node.method().access() & (Modifier.PRIVATE | Modifier.STATIC)) == 0
        && !node.method().name().startsWith("<");
  }

  /** Those with code that the class declares or inherits, by name and descriptor. */
  private Map<String, Node> methodsOf(String className) {
    Map<String, Node> all = methods.get(className);
    if (all != null) {
      return all;
    }
    // It is stored first, so that a malformed cycle of parents ends.
    methods.put(className, all = new LinkedHashMap<>());
    ClassFile file = changed.read(className);
    if (file == null) {
      return all;
    }
    for (ClassFile.Member method : file.members()) {
      if (method.code() != 0) {
        all.put(method.key(), new Node(file, method));
      }
    }
    for (String parent : file.parents()) {
      for (Node node : List.copyOf(methodsOf(parent).values())) {
        if (!Modifier.isPrivate(node.method().access()) && !node.method().name().equals("<init>")) {
          all.putIfAbsent(node.method().key(), node);
        }
      }
    }
    return all;
  }
}
