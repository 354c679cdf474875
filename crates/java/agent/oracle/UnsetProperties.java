package statewalk.agent.oracle;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import statewalk.agent.bytecode.*;
import statewalk.agent.bytecode.Code.Instruction;
import statewalk.agent.bytecode.ConstantPool.Reference;
import statewalk.agent.loading.Loader;
import statewalk.agent.loading.PerClass;
import statewalk.agent.model.*;

/**
 * Recognises a null that comes from a required property which nobody has set: a field with a public
 * setter, or an annotated one that the class leaves for a framework to inject.
 *
 * <p>The class's own code says whether a field is required. If it tests the field for null
 * anywhere, or clears it, then it knows that the field may be null, and a use without the test is a
 * bug.
 */
final class UnsetProperties {
  /** How the JVM says that a field of {@code this} was null, or the result of a getter. */
  private static final Pattern NULL_SOURCE =
      Pattern.compile(
          "because (?:\"this\\.(\\w+)\"|the return value of \"([\\w.$]+)\\.get(\\w+)\\(\\)\")"
              + " is null$");

  /** The usual helpers that take the place of a comparison with null. */
  private static final Pattern NULL_TEST =
      Pattern.compile("ofNullable|isNull|nonNull|requireNonNullElse\\w*|is\\w*(Empty|Blank)");

  private static final PerClass<FieldUses> USES = new PerClass<>(FieldUses::new);

  /** What the code of one class does with fields, by their names. */
  private static final class FieldUses {
    final Set<String> nullable = new HashSet<>();
    final Set<String> assigned = new HashSet<>();
    private Instruction previous;

    FieldUses(Class<?> type) {
      String path = "/" + type.getName().replace('.', '/') + ".class";
      try (InputStream bytes = type.getResourceAsStream(path)) {
        ClassFile file = new ClassFile(bytes.readAllBytes());
        file.rewrite(method -> (next, inserted) -> note(next, method.name(), file.pool()));
      } catch (IOException | RuntimeException generated) {
        // Then nothing is known of its fields.
      }
    }

    private boolean note(Instruction next, String method, ConstantPool pool) {
      if (next.opcode == Opcodes.PUTFIELD) {
        String field = pool.reference(next.operand()).name();
        assigned.add(field);
        if (previous.opcode == Opcodes.ACONST_NULL && !method.equals("<init>")) {
          nullable.add(field);
        }
      } else if (isNullTest(next, pool) && previous != null) {
        if (previous.opcode == Opcodes.GETFIELD) {
          nullable.add(pool.reference(previous.operand()).name());
        } else if (previous.opcode == Opcodes.INVOKEVIRTUAL) {
          Reference getter = pool.reference(previous.operand());
          nullable.add(decapitalised(getter.name().replaceFirst("^get(?=.)", "")));
        }
      }
      previous = next;
      return true;
    }

    private static boolean isNullTest(Instruction instruction, ConstantPool pool) {
      return instruction.opcode == Opcodes.IFNULL
          || instruction.opcode == Opcodes.IFNONNULL
          // As in "null == field".
          || instruction.opcode == Opcodes.IF_ACMPEQ
          || instruction.opcode == Opcodes.IF_ACMPNE
          || (instruction.opcode == Opcodes.INVOKESTATIC
              && NULL_TEST.matcher(pool.reference(instruction.operand()).name()).matches());
    }
  }

  private UnsetProperties() {}

  /** The name of the property that this NullPointerException is due to, or null. */
  static String blamedFor(Throwable thrown, Sequence sequence) {
    Matcher source = NULL_SOURCE.matcher(String.valueOf(thrown.getMessage()));
    List<StackTraceElement> frames = ExceptionOracle.frames(thrown);
    if (!source.find() || frames.isEmpty() || ExceptionOracle.isJdk(frames.get(0))) {
      return null;
    }
    boolean isField = source.group(1) != null;
    String name = isField ? source.group(1) : decapitalised(source.group(3));
    try {
      Class<?> user = Loader.userClass(frames.get(0).getClassName());
      Field field = fieldOf(isField ? user : Loader.userClass(source.group(2)), name);
      boolean isUnset =
          field != null
              && Stream.of(user, field.getDeclaringClass())
                  .noneMatch(type -> USES.get(type).nullable.contains(name))
              && (isInjected(field) || hasUnusedSetter(field, sequence));
      return isUnset ? name : null;
    } catch (ClassNotFoundException | LinkageError unloadable) {
      return null;
    }
  }

  private static boolean isInjected(Field field) {
    return field.getAnnotations().length > 0
        && !USES.get(field.getDeclaringClass()).assigned.contains(field.getName());
  }

  private static boolean hasUnusedSetter(Field field, Sequence sequence) {
    String setter = "set" + field.getName();
    Class<?> owner = field.getDeclaringClass();
    boolean wasCalled =
        sequence.has(
            value ->
                value instanceof Value.Invocation call
                    && call.operation().name().equalsIgnoreCase(setter));
    // Then the setter may have been called on one of the two objects only.
    boolean takesAnother =
        ((Value.Invocation) sequence.last().value())
            .arguments().stream().anyMatch(value -> !value.isNull() && value.type().is(owner));
    return (!wasCalled || takesAnother)
        && Stream.of(owner.getMethods()).anyMatch(own -> own.getName().equalsIgnoreCase(setter));
  }

  private static Field fieldOf(Class<?> type, String name) {
    return Stream.<Class<?>>iterate(type, own -> own != null, Class::getSuperclass)
        .flatMap(own -> Stream.of(own.getDeclaredFields()))
        .filter(field -> field.getName().equals(name))
        .findFirst()
        .orElse(null);
  }

  private static String decapitalised(String name) {
    return Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }
}
