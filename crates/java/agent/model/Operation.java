package statewalk.agent.model;

import java.lang.reflect.*;
import java.util.List;
import java.util.stream.Stream;
import statewalk.agent.loading.FailedInitialisers;
import statewalk.agent.model.Types.Concrete;

/** A constant, constructor or method, with a choice for each of its type variables. */
public final class Operation {
  public final Member member;

  /** The type of its receiver, or the class that it is named after. */
  public final Concrete owner;

  /** Those that a call spells out. Without them, the compiler infers a method's own variables. */
  public final List<Concrete> typeArguments;

  public final List<Concrete> parameters;
  public final Concrete result;

  /** Such as {@code push(int)}. */
  public final String signature;

  /** It declares InterruptedException, and so waits by design. */
  public final boolean mayBlock;

  public Operation(Member member, Concrete owner, List<Concrete> typeArguments, Types types) {
    this.member = member;
    this.owner = owner;
    this.typeArguments = typeArguments;
    signature = Members.signature(member, Class::getSimpleName);
    mayBlock = declaredExceptions().contains(InterruptedException.class);
    Types context = types.inside(owner);
    if (member instanceof Method method) {
      context = context.with(method.getTypeParameters(), typeArguments);
      // The members of a raw type have no generics.
      result =
          hasReceiver() && owner.isRaw()
              ? Concrete.of(method.getReturnType())
              : context.resolveResult(method.getGenericReturnType());
    } else {
      result = member instanceof Field field ? types.resolveResult(field.getGenericType()) : owner;
    }
    parameters =
        Stream.of(declaredParameters())
            .map(Parameter::getParameterizedType)
            .map(context::resolve)
            .toList();
    // Calling is quicker without access checks, and a public method may lie in a hidden class.
    ((AccessibleObject) member).trySetAccessible();
  }

  /** What a call with arguments of these types means. The name is null for a constructor. */
  public static Operation find(Concrete owner, String name, List<Class<?>> arguments, Types types) {
    Member member = new Overloads(owner, name, arguments.size(), types).choose(arguments);
    return new Operation(member, owner, List.of(), types);
  }

  /**
   * An operation with explicit type arguments, so that the type of its result does not depend on
   * inference.
   */
  static Operation spelledOut(Member member, Concrete owner, Types types) {
    boolean isGeneric =
        member instanceof Method method
            && !(method.getGenericReturnType() instanceof Class)
            && (Modifier.isStatic(method.getModifiers()) || !owner.isRaw());
    List<Concrete> choices =
        !isGeneric
            ? List.of()
            : Stream.of(((Method) member).getTypeParameters())
                .map(types.inside(owner)::resolve)
                .toList();
    return new Operation(member, owner, choices, types);
  }

  public String name() {
    return Members.name(member);
  }

  /** The signature with the declaring class, which tells it from those of other classes. */
  public String fullName() {
    return member.getDeclaringClass().getName() + "." + signature;
  }

  public boolean hasReceiver() {
    return member instanceof Method && !Modifier.isStatic(member.getModifiers());
  }

  Parameter[] declaredParameters() {
    return member instanceof Executable executable ? executable.getParameters() : new Parameter[0];
  }

  public List<Class<?>> declaredExceptions() {
    return member instanceof Executable own ? List.of(own.getExceptionTypes()) : List.of();
  }

  /** What the member itself throws comes wrapped in an {@link InvocationTargetException}. */
  public Object invoke(Object receiver, Object[] arguments) throws ReflectiveOperationException {
    Callbacks.begin();
    try {
      if (member instanceof Method method) {
        return method.invoke(receiver, arguments);
      }
      return member instanceof Constructor<?> constructor
          ? constructor.newInstance(arguments)
          : ((Field) member).get(null);
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getCause() instanceof LinkageError error
          ? new InvocationTargetException(FailedInitialisers.firstOf(error))
          : wrapper;
    } catch (LinkageError whileInitialising) {
      throw new InvocationTargetException(FailedInitialisers.firstOf(whileInitialising));
    }
  }
}
