package statewalk.agent.model;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import statewalk.agent.loading.ClassFinder;
import statewalk.agent.loading.PerClass;
import statewalk.agent.model.Types.Concrete;

/** A lambda or an anonymous class, whose methods do nothing, or always give one answer. */
public final class Stub implements Value, InvocationHandler, IntFunction<Object> {
  private static final PerClass<List<Method>> OPEN_METHODS = new PerClass<>(Stub::findOpenMethods);

  private final Concrete type;
  private final Types types;
  private final List<Method> methods;

  /** One for each open method that returns something. */
  private final List<Value> answers;

  private Object instance;
  private String source;

  Stub(Concrete type, Types types, List<Value> answers) {
    this.type = type;
    this.types = types;
    this.answers = answers;
    methods = openMethods(type.raw());
  }

  /** {@code answer} gives the value for a type. */
  public static Stub answering(Concrete type, Types types, Function<Concrete, Value> answer) {
    List<Value> answers = new ArrayList<>();
    Types context = types.inside(type);
    for (Method method : openMethods(type.raw())) {
      Concrete result = context.resolve(method.getGenericReturnType());
      // No one value is of every type that a caller may ask for.
      boolean isOpen = method.getTypeParameters().length > 0 && !result.raw().isPrimitive();
      if (result.raw() != void.class) {
        answers.add(isOpen ? NULL : answer.apply(result));
      }
    }
    return new Stub(type, types, answers);
  }

  /** Those that need a body, always in one order. */
  public static List<Method> openMethods(Class<?> type) {
    return OPEN_METHODS.get(type);
  }

  public static boolean isFunctional(Class<?> type) {
    return type.isInterface()
        && !type.isSealed()
        && openMethods(type).size() == 1
        && openMethods(type).get(0).getTypeParameters().length == 0;
  }

  public static boolean canImplement(Class<?> type) {
    return ClassFinder.isPublic(type)
        && Modifier.isAbstract(type.getModifiers())
        && !(type.isSealed() || type.isEnum() || type.isArray() || type.isAnnotation())
        && (type.isInterface() || StubClasses.canExtend(type));
  }

  public boolean isLambda() {
    return isFunctional(type.raw());
  }

  /** Null for a method that returns nothing. */
  Value answerOf(Method method) {
    int position = 0;
    for (Method earlier : methods.subList(0, methods.indexOf(method))) {
      position += earlier.getReturnType() == void.class ? 0 : 1;
    }
    return method.getReturnType() == void.class ? null : answers.get(position);
  }

  @Override
  public Concrete type() {
    return type;
  }

  @Override
  public List<Value> parts() {
    return answers;
  }

  @Override
  public Value with(List<Value> others) {
    return new Stub(type, types, others);
  }

  /** A lambda is always the same object, so that a listener that was added can be removed. */
  @Override
  public Object evaluate(IntFunction<Object> variables) throws ReflectiveOperationException {
    Class<?> raw = type.raw();
    if (!raw.isInterface()) {
      return StubClasses.instantiate(raw, this);
    } else if (instance == null) {
      instance = Proxy.newProxyInstance(raw.getClassLoader(), new Class<?>[] {raw}, this);
    }
    return instance;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    if (method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    } else if (method.getDeclaringClass() != Object.class) {
      Callbacks.note(method, arguments);
      return apply(indexOf(method));
    }
    return switch (method.getName()) {
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> toString().hashCode();
      default -> toString();
    };
  }

  /** The answer of the open method with this index. */
  @Override
  public Object apply(int method) {
    Value answer = answerOf(methods.get(method));
    try {
      return answer == null ? null : answer.evaluate(NO_VARIABLES);
    } catch (ReflectiveOperationException refused) {
      throw new IllegalStateException(refused);
    }
  }

  @Override
  public String toString() {
    source = source == null ? Printer.bare(types).print(this) : source;
    return source;
  }

  /** A proxy may be asked for a supertype's version of the method. */
  private int indexOf(Method called) {
    int index = methods.indexOf(called);
    for (int other = 0; index < 0; other++) {
      Method method = methods.get(other);
      boolean isAlike =
          method.getName().equals(called.getName())
              && method.getParameterCount() == called.getParameterCount();
      index = isAlike ? other : index;
    }
    return index;
  }

  private static List<Method> findOpenMethods(Class<?> type) {
    Map<String, Method> bySignature = new LinkedHashMap<>();
    for (Method method : Members.instanceMethods(type)) {
      bySignature.put(Members.signature(method, Class::getName), method);
    }
    for (Class<?> own = type; own != null && !own.isInterface(); own = own.getSuperclass()) {
      for (Method method : Members.sorted(own.getDeclaredMethods())) {
        if ((method.getModifiers() & (Modifier.PUBLIC | Modifier.PRIVATE | Modifier.STATIC)) == 0) {
          bySignature.putIfAbsent(Members.signature(method, Class::getName), method);
        }
      }
    }
    return bySignature.values().stream()
        .filter(method -> Modifier.isAbstract(method.getModifiers()))
        .filter(method -> !type.isInterface() || !Members.isLikeObjects(method))
        .toList();
  }
}
