package statewalk.agent.sandbox;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Modifier;
import java.security.ProtectionDomain;
import java.util.*;
import statewalk.agent.bytecode.*;

/**
 * Makes the JDK ask {@link Guard} before it changes a file, starts a program or uses the network.
 * It is a Java agent, since JDK 24 has no security manager. It stops accidents and not attacks:
 * native code is not confined.
 */
public final class Sandbox implements ClassFileTransformer {
  /**
   * The last methods in Java on the way to the operating system. The first of each class must be
   * there. The others come and go with the JDK's version.
   */
  private static final Map<String, String> GUARDED =
      Map.of(
          "java.io.FileOutputStream",
          "open",
          "java.io.RandomAccessFile",
          "open",
          "java.io.File",
          "delete deleteOnExit mkdir renameTo createNewFile createTempFile setLastModified"
              + " setReadOnly setWritable setReadable setExecutable",
          "sun.nio.fs.UnixNativeDispatcher",
          "open openat link symlink unlink unlinkat mknod rename renameat mkdir rmdir chown"
              + " lchown fchown chmod fchmod fchmodat utimes lutimes futimes futimens utimensat"
              + " fsetxattr fremovexattr",
          "sun.nio.fs.UnixFileAttributeViews$Basic",
          "setTimes",
          "java.lang.ProcessImpl",
          "start",
          "java.lang.ProcessHandleImpl",
          "destroyProcess",
          "java.net.InetAddress",
          "getAllByName0 getAddressesFromNameService getHostFromNameService isReachable",
          "sun.nio.ch.Net",
          "connect bind",
          "sun.nio.ch.UnixDomainSockets",
          "connect bind");

  private static final String BOXED = "ZBCSIJFD";
  private static final String[] BOXES =
      "Boolean Byte Character Short Integer Long Float Double".split(" ");

  private final Set<String> unguarded = new TreeSet<>(GUARDED.keySet());

  private Sandbox() {}

  /** The JVM calls it before {@code main}, and ends if it throws. */
  public static void premain(String unused, Instrumentation jvm)
      throws ClassNotFoundException, UnmodifiableClassException {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : GUARDED.keySet()) {
      classes.add(Class.forName(name, false, null));
    }
    Map<String, Set<Module>> opened = Map.of("sun.nio.fs", Set.of(Guard.class.getModule()));
    jvm.redefineModule(Object.class.getModule(), Set.of(), Map.of(), opened, Set.of(), Map.of());
    Sandbox sandbox = new Sandbox();
    jvm.addTransformer(sandbox, true);
    jvm.retransformClasses(classes.toArray(new Class<?>[0]));
    jvm.removeTransformer(sandbox);
    if (!sandbox.unguarded.isEmpty() && !Guard.isLenient()) {
      System.err.println(
          "statewalk cannot confine a class on this JDK, for want of "
              + sandbox.unguarded
              + ". Give --allow-side-effects to walk it unconfined");
      System.exit(1);
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
    if (type == null || !GUARDED.containsKey(type.getName())) {
      return null;
    }
    List<String> names = List.of(GUARDED.get(type.getName()).split(" "));
    ClassFile file = new ClassFile(bytes);
    Map<ClassFile.Member, Code.Editor> editors = new IdentityHashMap<>();
    boolean hasFirst = false;
    for (ClassFile.Member method : file.members()) {
      if (method.code() != 0 && names.contains(method.name())) {
        Bytes prologue = prologue(type.getSimpleName(), method, file.pool());
        editors.put(
            method,
            (instruction, inserted) -> {
              inserted.append(instruction.offset == 0 ? prologue : new Bytes());
              return true;
            });
        hasFirst |= method.name().equals(names.get(0));
      }
    }
    byte[] guarded = file.rewrite(editors::get);
    if (hasFirst && guarded != bytes) {
      unguarded.remove(type.getName());
    }
    return guarded;
  }

  /** Calls {@link Guard#check} with the receiver, if there is one, and the arguments. */
  private static Bytes prologue(String owner, ClassFile.Member method, ConstantPool pool) {
    String kinds = (Modifier.isStatic(method.access()) ? "" : "L") + kindsIn(method.descriptor());
    Bytes code = new Bytes().u1(Opcodes.LDC_W).u2(pool.addString(owner));
    code.u1(Opcodes.LDC_W).u2(pool.addString(method.name()));
    code.u1(Opcodes.BIPUSH).u1(kinds.length());
    code.u1(Opcodes.ANEWARRAY).u2(pool.addClass("java/lang/Object"));
    for (int index = 0, slot = 0; index < kinds.length(); index++) {
      char kind = kinds.charAt(index);
      code.u1(Opcodes.DUP).u1(Opcodes.BIPUSH).u1(index);
      code.u1(Opcodes.ILOAD + Opcodes.variantFor(kind)).u1(slot);
      if (kind != 'L') {
        String box = "java/lang/" + BOXES[BOXED.indexOf(kind)];
        String type = "(" + kind + ")L" + box + ";";
        code.u1(Opcodes.INVOKESTATIC).u2(pool.addMethod(box, "valueOf", type));
      }
      code.u1(Opcodes.AASTORE);
      slot += kind == 'J' || kind == 'D' ? 2 : 1;
    }
    String type = "(Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V";
    return code.u1(Opcodes.INVOKESTATIC)
        .u2(pool.addMethod("statewalk/agent/sandbox/Guard", "check", type));
  }

  /** One letter for each parameter, with {@code L} for every reference. */
  private static String kindsIn(String descriptor) {
    String parameters = descriptor.substring(1, descriptor.indexOf(')'));
    return parameters.replaceAll("\\[*L[^;]*;|\\[+.", "L");
  }
}
