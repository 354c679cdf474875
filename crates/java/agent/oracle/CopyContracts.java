package statewalk.agent.oracle;

import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import statewalk.agent.exec.*;
import statewalk.agent.loading.Loader;
import statewalk.agent.model.*;
import statewalk.agent.model.Value.Invocation;
import statewalk.agent.model.Value.Literal;
import statewalk.agent.oracle.ContractChecker.Violation;
import statewalk.agent.wire.Fault;

/** Checks how one object is cloned and serialised. Each check returns null if it holds. */
final class CopyContracts {
  private static final int MAX_METHODS = 60;
  private static final Object[] NOTHING = {};
  private static final String WRITE =
      """
      var bytes = new java.io.ByteArrayOutputStream();
      new java.io.ObjectOutputStream(bytes).writeObject($0);
      """;
  private static final String READ =
      "new java.io.ObjectInputStream(new"
          + " java.io.ByteArrayInputStream(bytes.toByteArray())).readObject()";

  private final Runner runner;
  private final ApiModel api;
  private final Execution execution;
  private final Value.Variable variable;
  private final Object object;

  CopyContracts(Runner runner, Execution execution, Value.Variable variable) {
    this.runner = runner;
    this.execution = execution;
    this.variable = variable;
    api = runner.env.api();
    object = execution.find(variable.id());
  }

  /** A clone equals its original, if the class says what is equal, and is independent of it. */
  Violation ofClone() {
    List<Operation> methods = api.methodsOf(variable.type());
    Operation clone =
        methods.stream().filter(own -> own.signature.equals("clone()")).findFirst().orElse(null);
    if (clone == null || !variable.type().isDenotable()) {
      return null;
    }
    List<Invocation> calls = plainCalls(methods);
    return runner.guarded(
        () -> {
          Object copy = clone.invoke(object, NOTHING);
          if (copy == null || !isEqualIfItCan(copy)) {
            return violation(
                "a clone does not equal its original", "assert $0.equals($0.clone());");
          }
          return copy == object ? null : ofSharing(clone, calls);
        },
        null);
  }

  /** Checks the round trip, unless the object was given arguments that may not be serialisable. */
  Violation ofSerialisation() {
    boolean isGivenObjects =
        execution.sequence().slots().stream()
            .filter(slot -> slot.wanted() != null)
            .anyMatch(slot -> !(slot.value() instanceof Literal || slot.wanted().raw().isArray()));
    if (isGivenObjects || !variable.type().isDenotable()) {
      return null;
    }
    Violation violation = runner.guarded(this::ofRoundTrip, null);
    boolean isAboutEquality = violation != null && violation.source().contains(".equals(");
    return !isAboutEquality || isAValue() ? violation : null;
  }

  /** Whether an object that is made in the same way equals it. If not, a copy need not either. */
  private boolean isAValue() {
    Execution twin = runner.run(execution.sequence());
    return runner.guarded(() -> object.equals(variable.evaluate(twin)), false);
  }

  private Violation ofSharing(Operation clone, List<Invocation> calls)
      throws ReflectiveOperationException {
    List<Operation> observers = observers();
    List<String> before = answersOf(observers, object);
    long state = state();
    for (Invocation call : calls) {
      try {
        Object copy = clone.invoke(object, NOTHING);
        call.operation().invoke(copy, Value.evaluateAll(call.arguments(), Value.NO_VARIABLES));
      } catch (InvocationTargetException refused) {
        // A printed check would end here, so what it has changed cannot be shown.
        if (state() != state) {
          return null;
        }
      }
      if (state() != state) {
        List<String> after = answersOf(observers, object);
        for (int index = 0; index < observers.size(); index++) {
          if (!before.get(index).equals(after.get(index))) {
            String observer = "\"\" + $0." + observers.get(index).signature;
            String change = "copy." + new Printer(api.types).ofMethod(call) + ";";
            String source =
                String.join(
                    "\n",
                    copyOf("$0.clone()"),
                    "var before = " + observer + ";",
                    change,
                    "assert before.equals(" + observer + ");");
            return violation("a change to a clone shows in its original", source);
          }
        }
        return null;
      }
    }
    return null;
  }

  private Violation ofRoundTrip() throws IOException, ReflectiveOperationException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      new ObjectOutputStream(bytes).writeObject(object);
    } catch (NotSerializableException refusal) {
      // A class may refuse in its own writeObject.
      boolean isOnPurpose =
          !ExceptionOracle.isJdk(refusal.getStackTrace()[0]) || !declaresItself(object.getClass());
      String why = refusal.getMessage() + " is not Serializable";
      return isOnPurpose ? null : violation("it cannot be serialised, since " + why, WRITE);
    }
    String start = WRITE + copyOf(READ) + "\n";
    Object copy;
    try {
      copy = read(bytes.toByteArray());
    } catch (IOException | RuntimeException failure) {
      return violation("it cannot be read back once it is serialised", start);
    }
    for (Operation observer : observers()) {
      if (answersOf(List.of(observer), copy).contains(null)) {
        return violation(
            "a method throws once the object is serialised and read back",
            start + "copy." + observer.signature + ";");
      }
    }
    return isEqualIfItCan(copy)
        ? null
        : violation(
            "it is not equal to itself once it is serialised and read back",
            start + "assert $0.equals(copy);");
  }

  /** Every exception and many a collection is Serializable only by its superclass's choice. */
  private static boolean declaresItself(Class<?> type) {
    return List.of(type.getInterfaces()).contains(Serializable.class);
  }

  private static Object read(byte[] bytes) throws IOException, ClassNotFoundException {
    return new ObjectInputStream(new ByteArrayInputStream(bytes)) {
      @Override
      protected Class<?> resolveClass(ObjectStreamClass type)
          throws IOException, ClassNotFoundException {
        try {
          return Loader.userClass(type.getName());
        } catch (ClassNotFoundException primitive) {
          return super.resolveClass(type);
        }
      }
    }.readObject();
  }

  private boolean isEqualIfItCan(Object copy) throws NoSuchMethodException {
    boolean goesByIdentity =
        object.getClass().getMethod("equals", Object.class).getDeclaringClass() == Object.class;
    return goesByIdentity
        || !api.allows("equals", "equals(Object)")
        || !object.equals(object)
        || object.equals(copy);
  }

  private long state() {
    return runner.env.fingerprinter.ofState(object);
  }

  /** The methods that give plain data, leave the object as it is, and answer the same twice. */
  private List<Operation> observers() {
    List<Operation> observers = new ArrayList<>();
    for (Operation method : api.methodsOf(variable.type())) {
      Class<?> type = method.result.raw();
      boolean isData =
          (type.isPrimitive() && type != void.class)
              || List.of(String.class, Collection.class, Map.class).stream()
                  .anyMatch(method.result::is);
      if (isData
          && method.parameters.isEmpty()
          && method.name().matches("(get|is|has|to)[A-Z].*|size|length|count|total|.*s")) {
        long state = state();
        List<String> twice = answersOf(List.of(method, method), object);
        if (state() != state) {
          return List.of();
        } else if (twice.get(0) != null && twice.get(0).equals(twice.get(1))) {
          observers.add(method);
        }
      }
    }
    return observers;
  }

  /** Null for one that throws. */
  private static List<String> answersOf(List<Operation> observers, Object object) {
    List<String> answers = new ArrayList<>();
    for (Operation observer : observers) {
      try {
        answers.add(String.valueOf(observer.invoke(object, NOTHING)));
      } catch (ReflectiveOperationException threw) {
        answers.add(null);
      }
    }
    return answers;
  }

  private List<Invocation> plainCalls(List<Operation> methods) {
    List<Invocation> calls = new ArrayList<>();
    for (Operation method : methods) {
      List<List<Value>> pools = method.parameters.stream().map(api.pools::plain).toList();
      for (List<Value> arguments : Tuples.product(pools, 2, 2)) {
        if (calls.size() < MAX_METHODS
            && !runner.avoided.contains(method.signature)
            && !runner.avoided.contains(method.fullName())) {
          calls.add(new Invocation(method, new Value.Variable(0, method.owner), arguments));
        }
      }
    }
    return calls;
  }

  private String copyOf(String expression) {
    return "var copy = (" + api.types.name(variable.type()) + ") " + expression + ";";
  }

  private Violation violation(String message, String source) {
    return new Violation(Fault.ofContract(object, message), source, List.of(variable));
  }
}
