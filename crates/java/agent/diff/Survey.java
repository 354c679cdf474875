package statewalk.agent.diff;

import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.*;
import java.util.stream.Stream;
import statewalk.agent.loading.*;
import statewalk.agent.model.Members;
import statewalk.agent.wire.Options;

/** What differs between the class files of two builds. None of their code is run. */
public final class Survey {
  private final Loader newLoader;
  private final Loader oldLoader;
  private final CallGraph newCalls;
  private final CallGraph oldCalls;
  private final List<Map<String, ?>> classes = new ArrayList<>();
  private final Set<String> added = new TreeSet<>();
  private final Set<String> gone = new TreeSet<>();
  private final Set<ChangedMethods.Method> changed = new LinkedHashSet<>();

  private Survey(Options options) {
    newLoader = new Loader(options.classpath(), null);
    oldLoader = new Loader(options.otherBuild(), null);
    newCalls = new CallGraph(new ChangedMethods(options.classpath(), options.otherBuild()));
    oldCalls = new CallGraph(new ChangedMethods(options.otherBuild(), options.classpath()));
  }

  /** The subject is a class, or a package with a star. */
  public static Map<String, ?> of(String subject, Options options) {
    Survey survey = new Survey(options);
    Set<String> names = new TreeSet<>();
    if (subject.endsWith("*")) {
      String packageName = subject.substring(0, Math.max(0, subject.length() - ".*".length()));
      names.addAll(ClassFinder.namesIn(packageName, options.classpath()));
      names.addAll(ClassFinder.namesIn(packageName, options.otherBuild()));
    } else {
      names.add(ClassFinder.find(subject, survey.newLoader, options).getName());
    }
    names.forEach(survey::add);
    return Map.of(
        "classes", survey.classes,
        "added", survey.added,
        "gone", survey.gone,
        "is_identical", Contents.areSame(options.classpath(), options.otherBuild()),
        "changed", survey.changed.stream().map(ChangedMethods.Method::describe).toList());
  }

  private void add(String name) {
    boolean isNew = has(newLoader, name);
    boolean isOld = has(oldLoader, name);
    if (isNew && isOld) {
      compareMembers(name);
    } else if (isNew || isOld) {
      String outer = name.substring(0, Math.max(0, name.lastIndexOf('$')));
      // A nested class comes and goes with its outer one.
      if (!added.contains(outer) && !gone.contains(outer)) {
        (isNew ? added : gone).add(name);
      }
    }
    if (isNew) {
      Set<ChangedMethods.Method> reached = newCalls.changedFrom(name);
      changed.addAll(reached);
      // A method that has gone shows only from the old build's side.
      boolean isChanged = !reached.isEmpty() || !oldCalls.changedFrom(name).isEmpty();
      classes.add(Map.of("name", name, "is_in_both", isOld, "is_changed", isChanged));
    }
  }

  private static boolean has(Loader loader, String name) {
    try {
      Class<?> type = Class.forName(name, false, loader);
      return ClassFinder.isPublic(type) && !Loader.isJdk(type);
    } catch (ClassNotFoundException absent) {
      return false;
    } catch (LinkageError unloadable) {
      // Opening it will say what is wrong.
      return true;
    }
  }

  private void compareMembers(String name) {
    try {
      Class<?> now = Class.forName(name, false, newLoader);
      Class<?> before = Class.forName(name, false, oldLoader);
      addThoseOnlyIn(now, before, name, added);
      addThoseOnlyIn(before, now, name, gone);
    } catch (ClassNotFoundException | LinkageError unloadable) {
      // As above.
    }
  }

  /** A member is named by its declaring class, so that all which inherit it share one entry. */
  private static void addThoseOnlyIn(
      Class<?> ours, Class<?> theirs, String name, Set<String> found) {
    Set<String> signatures = membersOf(theirs).keySet();
    // With the bridges, by which an override with a narrower result still serves old callers.
    Set<String> linkable = new HashSet<>();
    Stream.<Member[]>of(theirs.getConstructors(), theirs.getMethods(), theirs.getFields())
        .flatMap(Stream::of)
        .forEach(member -> linkable.add(keyOf(member)));
    membersOf(ours)
        .forEach(
            (signature, member) -> {
              Class<?> declarer = member.getDeclaringClass();
              boolean isNameable = ClassFinder.isPublic(declarer) && !Loader.isJdk(declarer);
              String owner = isNameable ? declarer.getName() : name;
              String shown = owner + "." + Members.signature(member, Class::getSimpleName);
              if (!signatures.contains(signature)) {
                found.add(shown);
              } else if (!linkable.contains(keyOf(member))) {
                found.add(kindOf(member) + shown);
              }
            });
  }

  /** All that a compiled caller is linked by. */
  private static String keyOf(Member member) {
    return kindOf(member) + Members.signature(member, Class::getName);
  }

  /** What a declaration has before the name, such as {@code "static int "}. The type is erased. */
  private static String kindOf(Member member) {
    String modifier = Modifier.isStatic(member.getModifiers()) ? "static " : "";
    if (member instanceof Method method) {
      return modifier + method.getReturnType().getTypeName() + " ";
    }
    return member instanceof Field field ? modifier + field.getType().getTypeName() + " " : "";
  }

  private static Map<String, Member> membersOf(Class<?> type) {
    Map<String, Member> members = new HashMap<>();
    // Nobody calls the constructor of an abstract class but its subclasses.
    boolean isAbstract = Modifier.isAbstract(type.getModifiers());
    Stream.<List<? extends Member>>of(
            isAbstract ? List.of() : List.of(type.getConstructors()),
            Members.staticMethods(type),
            Members.instanceMethods(type),
            List.of(type.getFields()))
        .flatMap(List::stream)
        .forEach(member -> members.put(Members.signature(member, Class::getName), member));
    return members;
  }
}
