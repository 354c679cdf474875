package statewalk.agent.model;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import statewalk.agent.model.Types.Concrete;

/** A Java expression. {@link Printer} writes it, and {@link Parser} reads it again. */
public sealed interface Value
    permits Value.Literal, Value.Variable, Value.Items, Value.Element, Value.Invocation, Stub {
  Value NULL = new Literal(null);

  /** The variables of an expression that has none. */
  IntFunction<Object> NO_VARIABLES = id -> null;

  /** Its static type, which {@link #NULL} does not have. */
  Concrete type();

  /** Makes it afresh. */
  Object evaluate(IntFunction<Object> variables) throws ReflectiveOperationException;

  default List<Value> parts() {
    return List.of();
  }

  default Value with(List<Value> parts) {
    return this;
  }

  /** Whether it passes the test, or any part of it does. */
  default boolean has(Predicate<Value> test) {
    if (test.test(this)) {
      return true;
    }
    for (Value part : parts()) {
      if (part.has(test)) {
        return true;
      }
    }
    return false;
  }

  default Stream<Variable> variables() {
    return this instanceof Variable own
        ? Stream.of(own)
        : parts().stream().flatMap(Value::variables);
  }

  /** Null unless it is a literal. */
  default Object constant() {
    return this instanceof Literal literal ? literal.value() : null;
  }

  default boolean isNull() {
    return this instanceof Literal && constant() == null;
  }

  default boolean isNegative() {
    return constant() instanceof Number number && number.doubleValue() < 0;
  }

  /** A number so large or so small that it may rightly overflow, or use up the heap or the time. */
  default boolean isExtreme() {
    Object number = constant();
    double limit =
        number instanceof Byte ? Byte.MAX_VALUE : number instanceof Short ? Short.MAX_VALUE : 1e6;
    double size = number instanceof Number own ? Math.abs(own.doubleValue()) : 0;
    return !(size < limit) || (size > 0 && size < 1 / limit);
  }

  default boolean isPlain() {
    return !isNull() && !isNegative() && !isExtreme();
  }

  static Object[] evaluateAll(List<Value> values, IntFunction<Object> variables)
      throws ReflectiveOperationException {
    Object[] made = new Object[values.size()];
    for (int index = 0; index < made.length; index++) {
      made[index] = values.get(index).evaluate(variables);
    }
    return made;
  }

  /** A primitive, a string, a class or null. */
  record Literal(Object value) implements Value {
    public static boolean canHold(Object value) {
      return value instanceof String || (value != null && primitiveOf(value).isPrimitive());
    }

    private static Class<?> primitiveOf(Object value) {
      return Concrete.of(value.getClass()).unboxed();
    }

    @Override
    public Concrete type() {
      return value == null ? null : Concrete.of(primitiveOf(value));
    }

    @Override
    public Object evaluate(IntFunction<Object> variables) {
      return value;
    }
  }

  /** The result of an earlier statement. */
  record Variable(int id, Concrete type) implements Value {
    @Override
    public Object evaluate(IntFunction<Object> variables) {
      return variables.apply(id);
    }
  }

  /** An array with these elements, or {@code List.of} them. */
  record Items(Concrete type, List<Value> parts) implements Value {
    static Items listOf(Concrete element, List<Value> items) {
      return new Items(new Concrete(List.class, List.of(element)), items);
    }

    @Override
    public Object evaluate(IntFunction<Object> variables) throws ReflectiveOperationException {
      Object[] items = evaluateAll(parts, variables);
      if (!type.raw().isArray()) {
        return List.of(items);
      }
      Object array = Array.newInstance(type.raw().componentType(), items.length);
      for (int index = 0; index < items.length; index++) {
        Array.set(array, index, items[index]);
      }
      return array;
    }

    @Override
    public Value with(List<Value> others) {
      return new Items(type, others);
    }
  }

  /** One element of an array. */
  record Element(Value array, int index) implements Value {
    @Override
    public Concrete type() {
      return array.type().argument(0);
    }

    @Override
    public Object evaluate(IntFunction<Object> variables) throws ReflectiveOperationException {
      return Array.get(array.evaluate(variables), index);
    }
  }

  /** The use of an operation. The receiver is null if it has none. */
  record Invocation(Operation operation, Value receiver, List<Value> arguments) implements Value {
    @Override
    public Concrete type() {
      return operation.result;
    }

    @Override
    public Object evaluate(IntFunction<Object> variables) throws ReflectiveOperationException {
      Object target = receiver == null ? null : receiver.evaluate(variables);
      return operation.invoke(target, evaluateAll(arguments, variables));
    }

    /** The arguments, and then the receiver. */
    @Override
    public List<Value> parts() {
      if (receiver == null) {
        return arguments;
      }
      List<Value> parts = new ArrayList<>(arguments);
      parts.add(receiver);
      return parts;
    }

    @Override
    public Value with(List<Value> parts) {
      Value target = receiver == null ? null : parts.get(arguments.size());
      return new Invocation(operation, target, parts.subList(0, arguments.size()));
    }
  }
}
