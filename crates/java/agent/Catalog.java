package statewalk.agent;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.regex.Pattern;
import statewalk.agent.Call.Operation;
import statewalk.agent.Types.Concrete;

/** Every call that a walk may make on one class, numbered the same way each time. */
final class Catalog {
  private final Concrete subject;
  private final Options options;
  private final Types types;
  private final Pools pools;
  private final List<Operation> operations = new ArrayList<>();
  private final List<Call> calls = new ArrayList<>();
  private final List<Map<String, String>> skipped = new ArrayList<>();

  Catalog(
      Class<?> type,
      List<Class<?>> generators,
      Options options,
      Function<Value, OptionalLong> trial) {
    this.options = options;
    types = Types.seenFrom(Loader.isJdk(type) ? "" : type.getPackageName());
    subject = types.instantiate(type);
    pools = new Pools(subject, types, trial);
    List<Member> creators =
        new ArrayList<>(ClassFinder.isPublic(type) ? Members.creators(type) : List.of());
    for (Class<?> generator : generators) {
      for (Method method : supplyingMethods(generator)) {
        pools.addGenerator(method);
        if (type.isAssignableFrom(method.getReturnType()) && !creators.contains(method)) {
          creators.add(method);
        }
      }
    }
    creators.forEach(
        creator -> add(creator, creator instanceof Field ? "constant" : "creator", creators));
    if (calls.isEmpty()) {
      throw new Unusable(whyNoneCanBeMade(type));
    }
    List<Method> methods = Members.instanceMethods(type);
    methods.stream().filter(this::isWanted).forEach(method -> add(method, "method", methods));
    for (Method method : type.isEnum() ? List.<Method>of() : Members.staticMethods(type)) {
      if (!creators.contains(method)) {
        skip(
            Members.signature(method, Class::getSimpleName),
            "it is static, and makes no " + type.getSimpleName());
      }
    }
  }

  Call call(int id) {
    return calls.get(id);
  }

  List<Call> calls() {
    return calls;
  }

  /** Whether no pattern of --skip matches. */
  boolean allows(String name, String signature) {
    return options.skipped().stream()
        .map(Catalog::glob)
        .noneMatch(
            pattern -> pattern.matcher(name).matches() || pattern.matcher(signature).matches());
  }

  Map<String, ?> describe() {
    return Map.of(
        "name", subject.raw().getName(),
        "operations", operations.stream().map(Operation::describe).toList(),
        "calls", calls.stream().map(Call::describe).toList(),
        "skipped", skipped);
  }

  private boolean isWanted(Method method) {
    Class<?> owner = method.getDeclaringClass();
    if (owner == Object.class
        || (owner == Enum.class
            && !List.of("name", "ordinal", "compareTo").contains(method.getName()))) {
      // Without the object's monitor these only throw, and with it they wait for ever.
      return options.objectMethods() && !method.getName().matches("wait|notify|notifyAll");
    }
    return true;
  }

  private void add(Member member, String kind, List<? extends Member> siblings) {
    String simple = Members.signature(member, Class::getSimpleName);
    boolean isTaken = operations.stream().anyMatch(other -> other.signature().equals(simple));
    String signature = isTaken ? Members.signature(member, Class::getTypeName) : simple;
    if (!allows(Members.name(member), signature)) {
      skip(signature, "--skip leaves it out");
      return;
    }
    Types context =
        kind.equals("method") ? types.inside(subject) : pools.contextOf(member, subject);
    Parameter[] parameters =
        member instanceof Executable executable ? executable.getParameters() : new Parameter[0];
    boolean isOverloaded =
        siblings.stream()
            .anyMatch(
                other ->
                    other != member
                        && other.getName().equals(member.getName())
                        && other instanceof Executable rival
                        && rival.getParameterCount() == parameters.length);
    List<List<Value>> choices = new ArrayList<>();
    for (Parameter parameter : parameters) {
      List<Value> values = new ArrayList<>(pools.forParameter(parameter, context));
      String type = types.name(context.resolve(parameter.getParameterizedType()));
      if (values.isEmpty()) {
        skip(
            signature,
            "no "
                + type
                + " can be made. Return one from a public static method of a class, and name that"
                + " class with --generators");
        return;
      }
      if (member instanceof Constructor<?> && choices.isEmpty() && Members.isInner(subject.raw())) {
        // No Java expression gives an inner object a null outer one.
        values.remove(Value.NULL);
      }
      if (signature.equals("equals(Object)")) {
        values.addAll(0, pools.likeTheSubject());
      }
      values.replaceAll(
          value ->
              needsCast(value, parameter, isOverloaded) ? value.written(cast(type, value)) : value);
      choices.add(values);
    }
    // Calling is quicker without access checks, and a public method may lie in a hidden class.
    ((AccessibleObject) member).trySetAccessible();
    boolean mayBlock =
        member instanceof Executable executable
            && List.of(executable.getExceptionTypes()).contains(InterruptedException.class);
    Operation operation = new Operation(operations.size(), member, signature, kind, mayBlock);
    operations.add(operation);
    for (List<Value> arguments : Tuples.of(choices)) {
      String source =
          operation.creates()
              ? pools.creation(member, subject, arguments)
              : member.getName() + "(" + Value.join(arguments) + ")";
      calls.add(new Call(operation, arguments, source));
    }
  }

  /** Whether the bare expression could mean another overload, or a list of variable arguments. */
  private static boolean needsCast(Value value, Parameter parameter, boolean isOverloaded) {
    boolean isNull = value.nature() == Value.Nature.NULL;
    boolean isExact =
        parameter.getType().isPrimitive()
            || (value.source().startsWith("\"") && parameter.getType() == String.class);
    return isOverloaded ? !isExact : isNull && parameter.isVarArgs();
  }

  private static String cast(String type, Value value) {
    return "("
        + type
        + ") "
        + (value.source().startsWith("-") ? "(" + value.source() + ")" : value.source());
  }

  private void skip(String signature, String reason) {
    skipped.add(Map.of("what", signature, "why", reason));
  }

  private static List<Method> supplyingMethods(Class<?> generator) {
    List<Method> methods =
        Members.staticMethods(generator).stream()
            .filter(
                method ->
                    method.getParameterCount() == 0
                        && method.getReturnType() != void.class
                        && method.trySetAccessible())
            .toList();
    if (methods.isEmpty()) {
      throw new Unusable(
          "the generators class "
              + generator.getName()
              + " has no public static method that takes nothing and returns a value. Add one");
    }
    return methods;
  }

  private String whyNoneCanBeMade(Class<?> type) {
    String cause =
        !ClassFinder.isPublic(type)
            ? "is not public"
            : !skipped.isEmpty()
                ? "cannot be made by "
                    + skipped.get(0).get("what")
                    + ", since "
                    + skipped.get(0).get("why").split("\\. ")[0]
                : type.isInterface()
                    ? "is an interface, with no static factory"
                    : Modifier.isAbstract(type.getModifiers())
                        ? "is abstract, with no static factory"
                        : "has no public constructor or static factory";
    return type.getName()
        + " "
        + cause
        + ". Walk a class that can be made, or supply what is missing with --generators";
  }

  private static Pattern glob(String pattern) {
    String loose =
        Pattern.quote(pattern.replace(" ", "")).replace("*", "\\E.*\\Q").replace(",", ",\\E ?\\Q");
    return Pattern.compile(loose);
  }
}
