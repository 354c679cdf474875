package statewalk.agent.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.Predicate;
import statewalk.agent.loading.ClassFinder;
import statewalk.agent.model.Sequence.Statement;
import statewalk.agent.model.Types.Concrete;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Variable;

/** Every call that the exhaustive walk may make on one class, numbered the same way each time. */
public final class Alphabet {
  private final ApiModel api;
  private final Variable object;
  private final Set<String> signatures = new HashSet<>();
  private final List<Map<String, ?>> operations = new ArrayList<>();
  private final List<Call> calls = new ArrayList<>();
  private final List<Map<String, String>> skipped = new ArrayList<>();

  /** The class has operations that are not among the calls. */
  private boolean needsSearch;

  /**
   * The alphabet is empty if no constructor, factory or constant can be called with the pools'
   * values.
   */
  public Alphabet(ApiModel api, boolean hasObjectMethods) {
    this.api = api;
    Concrete subject = api.subject;
    Class<?> type = subject.raw();
    object = new Variable(0, subject);
    List<Member> creators =
        new ArrayList<>(ClassFinder.isPublic(type) ? Members.creators(type) : List.of());
    for (Method supplier : api.suppliers) {
      if (type.isAssignableFrom(supplier.getReturnType()) && !creators.contains(supplier)) {
        creators.add(supplier);
      }
    }
    creators.forEach(creator -> add(api.pools.creator(creator, subject)));
    for (Method method : calls.isEmpty() ? List.<Method>of() : Members.instanceMethods(type)) {
      if (isWanted(method, hasObjectMethods)) {
        add(new Operation(method, subject, List.of(), api.types));
      }
    }
    for (Method method : Members.staticMethods(type)) {
      if (!creators.contains(method)) {
        needsSearch |= passesSkips(method, Members.signature(method, Class::getSimpleName));
      }
    }
  }

  public Call call(int id) {
    return calls.get(id);
  }

  public List<Call> calls() {
    return calls;
  }

  /** The first call with this source or signature, or -1. */
  public int idOf(String label) {
    for (int id = 0; id < calls.size(); id++) {
      Call call = call(id);
      if ((call.creates() || label.startsWith(call.operation().name()))
          && (label.equals(call.signature()) || label.equals(call.source(api.types)))) {
        return id;
      }
    }
    return -1;
  }

  /** The route is the id of a creator, and then those of methods. */
  public Sequence sequenceOf(int[] route) {
    List<Statement> statements = new ArrayList<>();
    for (int id : route) {
      Invocation call = call(id).invocation();
      statements.add(statements.isEmpty() ? new Statement(object, call) : Statement.of(call));
    }
    return new Sequence(statements);
  }

  public Map<String, ?> describe() {
    return Map.of(
        "name",
        api.subject.raw().getName(),
        "operations",
        operations,
        "calls",
        calls.stream().map(call -> call.describe(api.types)).toList(),
        "needs_search",
        needsSearch,
        "skipped",
        skipped);
  }

  private static boolean isWanted(Method method, boolean hasObjectMethods) {
    Class<?> owner = method.getDeclaringClass();
    if (owner == Object.class
        || (owner == Enum.class
            && !List.of("name", "ordinal", "compareTo").contains(method.getName()))) {
      // Without the object's monitor these only throw, and with it they wait for ever.
      return hasObjectMethods && !method.getName().matches("wait|notify|notifyAll");
    }
    return true;
  }

  private void add(Operation operation) {
    Member member = operation.member;
    boolean isTaken = signatures.contains(operation.signature);
    String signature =
        isTaken ? Members.signature(member, Class::getTypeName) : operation.signature;
    List<List<Value>> choices =
        passesSkips(member, signature) ? choicesFor(operation, signature) : null;
    if (choices == null) {
      return;
    }
    for (List<Value> arguments : Tuples.of(choices)) {
      Invocation call =
          new Invocation(operation, operation.hasReceiver() ? object : null, arguments);
      calls.add(new Call(operations.size(), signature, call));
    }
    String kind =
        operation.hasReceiver() ? "method" : member instanceof Field ? "constant" : "creator";
    Class<?> type = member instanceof Method method ? method.getReturnType() : Object.class;
    String returns = type == void.class ? "nothing" : type == boolean.class ? "truth" : "value";
    signatures.add(signature);
    operations.add(Map.of("signature", signature, "kind", kind, "returns", returns));
  }

  /** The values for each parameter. Null if one has none. */
  private List<List<Value>> choicesFor(Operation operation, String signature) {
    List<List<Value>> choices = new ArrayList<>();
    for (Concrete type : operation.parameters) {
      List<Value> values = api.pools.forParameter(operation, choices.size());
      if (values.isEmpty()) {
        needsSearch = true;
        skip(
            signature,
            "the exhaustive walk has no "
                + api.types.name(type)
                + ", so only the search tried it. Return one from a public static method of a"
                + " class, and name that class with --generators");
        return null;
      }
      if (operation.member instanceof Constructor<?>
          && choices.isEmpty()
          && Members.isInner(api.subject.raw())) {
        // No Java expression gives an inner object a null outer one.
        values.remove(Value.NULL);
      }
      if (signature.equals("equals(Object)")) {
        values.addAll(0, api.pools.plain(api.subject).stream().limit(2).toList());
      }
      choices.add(values);
    }
    return choices;
  }

  private boolean passesSkips(Member member, String signature) {
    boolean isAllowed = api.allows(Members.name(member), signature);
    if (!isAllowed) {
      skip(signature, "--skip leaves it out");
    }
    return isAllowed;
  }

  private void skip(String signature, String reason) {
    skipped.add(Map.of("what", signature, "why", reason));
  }

  /**
   * An operation with one list of arguments, as the exhaustive walk knows it.
   *
   * @param index that of its operation in the alphabet
   * @param signature that of its operation, with whole names if another has the same simple ones
   */
  public record Call(int index, String signature, Invocation invocation) {
    public Operation operation() {
      return invocation.operation();
    }

    List<Value> arguments() {
      return invocation.arguments();
    }

    public boolean creates() {
      return invocation.receiver() == null;
    }

    public Object[] makeArguments() throws ReflectiveOperationException {
      return Value.evaluateAll(arguments(), Value.NO_VARIABLES);
    }

    public boolean has(Predicate<Value> test) {
      return arguments().stream().anyMatch(test);
    }

    /** A whole expression for a creator, and {@code name(arguments)} for a method. */
    String source(Types types) {
      Printer printer = new Printer(types);
      return creates() ? printer.print(invocation) : printer.ofMethod(invocation);
    }

    Map<String, ?> describe(Types types) {
      return Map.of(
          "operation", index,
          "label", source(types),
          "key", key(types),
          "has_arguments", !arguments().isEmpty(),
          "is_awkward", has(argument -> !argument.isPlain()),
          "is_extreme", has(Value::isExtreme));
    }

    /** Such as {@code push(int) 1} or {@code new()}, which a subclass has too. */
    private String key(Types types) {
      StringJoiner key = new StringJoiner(", ", " ", "").setEmptyValue("");
      for (Value argument : arguments()) {
        // The signature says already that a number is a byte or a short.
        String source = Printer.bare(types).print(argument);
        boolean isCast = argument.constant() instanceof Number && source.startsWith("(");
        key.add(isCast ? argument.constant().toString() : source);
      }
      return operation().member instanceof Constructor<?>
          ? "new" + signature.substring(signature.indexOf('(')) + key
          : signature + key;
    }
  }
}
