package statewalk.agent.model;

import java.lang.invoke.MethodType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import statewalk.agent.bytecode.*;
import statewalk.agent.loading.PerClass;

/** Generates the class of a {@link Stub} for an abstract class, which no proxy can extend. */
final class StubClasses extends ClassLoader {
  /** Fingerprints and baselines hold this name, so it must not change. */
  private static final String NAME = "StandIn";

  private static final String ANSWERS = "java/util/function/IntFunction";
  private static final int JAVA_8 = 52;

  private static final PerClass<Class<?>> GENERATED = new PerClass<>(StubClasses::generate);

  private StubClasses(Class<?> parent) {
    super(parent.getClassLoader());
  }

  static boolean canExtend(Class<?> type) {
    return Stream.of(type.getDeclaredConstructors())
            .anyMatch(constructor -> constructor.getParameterCount() == 0 && isOpen(constructor))
        && Stub.openMethods(type).stream().allMatch(StubClasses::isOpen);
  }

  /** {@code answers} gives the result of each open method, by its index. */
  static Object instantiate(Class<?> parent, IntFunction<Object> answers)
      throws ReflectiveOperationException {
    return GENERATED.get(parent).getConstructor(IntFunction.class).newInstance(answers);
  }

  private static boolean isOpen(Member member) {
    return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
  }

  private static Class<?> generate(Class<?> parent) {
    ConstantPool pool = new ConstantPool();
    String type = "L" + ANSWERS + ";";
    int field = pool.addField(NAME, "answers", type);
    Bytes body = new Bytes().u2(Modifier.PUBLIC).u2(pool.addClass(NAME));
    body.u2(pool.addClass(nameOf(parent))).u2(0);
    body.u2(1).u2(Modifier.PRIVATE).u2(pool.addText("answers")).u2(pool.addText(type)).u2(0);

    List<Method> methods = Stub.openMethods(parent);
    body.u2(1 + methods.size());
    // The field is set first, since the parent's constructor may call an open method.
    Bytes code = new Bytes().u1(Opcodes.ALOAD).u1(0).u1(Opcodes.DUP).u1(Opcodes.ALOAD).u1(1);
    code.u1(Opcodes.PUTFIELD).u2(field);
    code.u1(Opcodes.INVOKESPECIAL).u2(pool.addMethod(nameOf(parent), "<init>", "()V"));
    addMethod(body, pool, "<init>", "(" + type + ")V", code.u1(Opcodes.RETURN));
    for (Method method : methods) {
      code = new Bytes().u1(Opcodes.ALOAD).u1(0).u1(Opcodes.GETFIELD).u2(field);
      code.u1(Opcodes.SIPUSH).u2(methods.indexOf(method)).u1(Opcodes.INVOKEINTERFACE);
      code.u2(pool.addInterfaceMethod(ANSWERS, "apply", "(I)Ljava/lang/Object;")).u1(2).u1(0);
      addReturn(code, pool, method.getReturnType());
      MethodType signature =
          MethodType.methodType(method.getReturnType(), method.getParameterTypes());
      addMethod(body, pool, method.getName(), signature.descriptorString(), code);
    }
    Bytes file = new Bytes().u4(0xCAFEBABE).u4(JAVA_8);
    pool.writeTo(file);
    byte[] bytes = file.append(body.u2(0)).toByteArray();
    return new StubClasses(parent).defineClass(NAME, bytes, 0, bytes.length);
  }

  private static void addReturn(Bytes code, ConstantPool pool, Class<?> type) {
    if (type == void.class) {
      code.u1(Opcodes.RETURN);
      return;
    }
    String box = nameOf(Types.Concrete.of(type).boxed());
    code.u1(Opcodes.CHECKCAST).u2(pool.addClass(box));
    if (type.isPrimitive()) {
      code.u1(Opcodes.INVOKEVIRTUAL);
      code.u2(pool.addMethod(box, type.getName() + "Value", "()" + type.descriptorString()));
    }
    code.u1(Opcodes.IRETURN + Opcodes.variantFor(type.descriptorString().charAt(0)));
  }

  private static void addMethod(
      Bytes body, ConstantPool pool, String name, String type, Bytes code) {
    // No parameter takes more than two slots, nor less than a letter of the descriptor.
    Bytes attribute = new Bytes().u2(3).u2(2 * type.length()).u4(code.size()).append(code).u4(0);
    body.u2(Modifier.PUBLIC).u2(pool.addText(name)).u2(pool.addText(type));
    body.u2(1).attribute(pool.addText("Code"), attribute);
  }

  private static String nameOf(Class<?> type) {
    return type.getName().replace('.', '/');
  }
}
