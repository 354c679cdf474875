package statewalk.agent.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import statewalk.agent.model.Types.Concrete;

/**
 * Chooses among the methods of one name as the compiler does (JLS 15.12.2), but by erased types.
 * That can only find more of them to fit, so a call that is unambiguous here is there too.
 */
public final class Overloads {
  /** In place of the type of null, and of a lambda that has no cast. */
  enum Untyped {}

  interface Lambda {}

  /** Each widens to those after it. A char widens as a short does. */
  static final List<Class<?>> NUMBERS =
      List.of(byte.class, short.class, int.class, long.class, float.class, double.class);

  private final Types context;
  private final Map<List<Class<?>>, Executable> candidates = new LinkedHashMap<>();

  /** The name is null for constructors. */
  Overloads(Concrete owner, String name, int arity, Types types) {
    context = types.inside(owner);
    for (Executable member : Members.overloads(owner.raw(), name)) {
      if (member.getParameterCount() == arity) {
        candidates.putIfAbsent(parametersOf(member), member);
      }
    }
  }

  static Overloads of(Operation operation, Concrete owner, Types types) {
    String name = operation.member instanceof Constructor<?> ? null : operation.name();
    return new Overloads(owner, name, operation.parameters.size(), types);
  }

  public static Class<?> typeOf(Value argument) {
    boolean isLambda = argument instanceof Stub stub && stub.isLambda();
    return isLambda ? Lambda.class : argument.isNull() ? Untyped.class : argument.type().raw();
  }

  List<Class<?>> parametersOf(Executable member) {
    return Stream.of(member.getParameters())
        .<Class<?>>map(parameter -> context.erase(parameter.getParameterizedType()))
        .toList();
  }

  /** Whether a call with arguments of these types means that member, or its override. */
  boolean means(Executable member, List<Class<?>> arguments) {
    Executable chosen = choose(arguments);
    return chosen != null && parametersOf(chosen).equals(parametersOf(member));
  }

  /** The same, for arguments of exactly the types of its parameters. */
  boolean means(Operation operation) {
    List<Class<?>> types = operation.parameters.stream().<Class<?>>map(Concrete::raw).toList();
    return means((Executable) operation.member, types);
  }

  /** Null if no public one fits, or if the call is ambiguous. */
  Executable choose(List<Class<?>> arguments) {
    List<List<Class<?>>> fitting = fitting(arguments, false);
    fitting = fitting.isEmpty() ? fitting(arguments, true) : fitting;
    // Which of several a lambda means depends on its body.
    boolean isDecidable = fitting.size() == 1 || !arguments.contains(Lambda.class);
    for (List<Class<?>> own : isDecidable ? fitting : List.<List<Class<?>>>of()) {
      if (fitting.stream().allMatch(other -> allFit(own, other, false))) {
        Executable chosen = candidates.get(own);
        return Modifier.isPublic(chosen.getModifiers()) ? chosen : null;
      }
    }
    return null;
  }

  private List<List<Class<?>>> fitting(List<Class<?>> arguments, boolean mayBox) {
    return candidates.keySet().stream().filter(own -> allFit(arguments, own, mayBox)).toList();
  }

  private static boolean allFit(List<Class<?>> given, List<Class<?>> wanted, boolean mayBox) {
    for (int index = 0; index < given.size(); index++) {
      if (!fits(given.get(index), wanted.get(index), mayBox)) {
        return false;
      }
    }
    return true;
  }

  private static boolean fits(Class<?> given, Class<?> wanted, boolean mayBox) {
    if (given == Untyped.class || given == Lambda.class) {
      // Object may be the erasure of a variable, for which a lambda can stand.
      return given == Lambda.class
          ? wanted.isInterface() || wanted == Object.class
          : !wanted.isPrimitive();
    } else if (given.isPrimitive() == wanted.isPrimitive()) {
      int from = NUMBERS.indexOf(given == char.class ? short.class : given);
      return wanted.isAssignableFrom(given) || (from >= 0 && from < NUMBERS.indexOf(wanted));
    }
    Class<?> converted =
        given.isPrimitive() ? Concrete.of(given).boxed() : Concrete.of(given).unboxed();
    return mayBox && converted != given && fits(converted, wanted, false);
  }
}
