package statewalk.agent;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import statewalk.agent.Types.Concrete;

/** Values for functional interfaces: lambdas that do nothing, or always give one answer. */
final class Lambdas {
  private static final int ANSWERS = 2;

  private Lambdas() {}

  /** Behaves as the lambda that its source shows. The answer is null for {@code void}. */
  record Stub(String source, Value answer) implements InvocationHandler {
    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
      if (method.isDefault()) {
        return InvocationHandler.invokeDefault(proxy, method, arguments);
      } else if (method.getDeclaringClass() != Object.class) {
        return answer == null ? null : answer.maker().call();
      }
      return switch (method.getName()) {
        case "equals" -> proxy == arguments[0];
        case "hashCode" -> source.hashCode();
        default -> source;
      };
    }
  }

  /** Empty for a type that is not a functional interface. */
  static List<Value> of(Concrete type, Types types, Function<Concrete, List<Value>> plainValues) {
    if (type.raw() == Comparator.class) {
      // A comparator with one answer would break its contract, and be blamed on the class.
      return Comparable.class.isAssignableFrom(type.argument(0).raw())
          ? List.of(
              Value.constant("java.util.Comparator.naturalOrder()", Comparator.naturalOrder()),
              Value.constant("java.util.Comparator.reverseOrder()", Comparator.reverseOrder()))
          : List.of(stub(type, "(x, y) -> 0", Value.constant("0", 0)));
    }
    List<Method> open = Stream.of(type.raw().getMethods()).filter(Lambdas::needsABody).toList();
    if (!type.raw().isInterface() || type.raw().isSealed() || open.size() != 1) {
      return List.of();
    }
    Method method = open.get(0);
    String head =
        IntStream.range(0, method.getParameterCount())
            .mapToObj(index -> "x" + index)
            .collect(Collectors.joining(", ", "(", ") -> "));
    Concrete returned = types.inside(type).resolve(method.getGenericReturnType());
    if (returned.raw() == void.class) {
      return List.of(stub(type, head + "{}", null));
    }
    return plainValues.apply(returned).stream()
        .limit(ANSWERS)
        .map(answer -> stub(type, head + answer.source(), answer))
        .toList();
  }

  private static Value stub(Concrete type, String source, Value answer) {
    Class<?>[] interfaces = {type.raw()};
    return Value.constant(
        source,
        Proxy.newProxyInstance(type.raw().getClassLoader(), interfaces, new Stub(source, answer)));
  }

  private static boolean needsABody(Method method) {
    return Modifier.isAbstract(method.getModifiers()) && !Members.isLikeObjects(method);
  }
}
