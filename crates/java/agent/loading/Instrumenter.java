package statewalk.agent.loading;

import java.util.*;
import statewalk.agent.bytecode.*;
import statewalk.agent.bytecode.Code.Instruction;
import statewalk.agent.bytecode.ConstantPool.Reference;
import statewalk.agent.loading.Branches.Origin;

/** Makes classes report their branches to {@link Branches}, and collects their constants. */
public final class Instrumenter {
  private static final String BRANCHES = "statewalk/agent/loading/Branches";
  private static final String OBJECT = "Ljava/lang/Object;";

  /** The methods that compare their receiver with their one argument. */
  private static final Set<String> COMPARISONS =
      Set.of(
          ("equals equalsIgnoreCase contentEquals startsWith endsWith contains indexOf lastIndexOf"
                  + " split compareTo matches matcher")
              .split(" "));

  private static final Set<String> TEXTS = Set.of("java/lang/String", "java/util/regex/Matcher");

  /** In the order of their opcodes. */
  private static final List<String> WIDE_COMPARISONS =
      List.of("lcmp(JJ)I", "fcmpl(FF)I", "fcmpg(FF)I", "dcmpl(DD)I", "dcmpg(DD)I");

  /** The numbers, strings and tested types of some classes, each once. */
  public static final class Constants {
    public final List<Number> numbers = new ArrayList<>();
    public final List<String> strings = new ArrayList<>();
    public final Set<String> testedTypes = new LinkedHashSet<>();
    private final Set<Object> known = new HashSet<>();

    public void add(Object constant) {
      if (constant instanceof Number number && known.add(number)) {
        numbers.add(number);
      } else if (constant instanceof String text && known.add(text)) {
        strings.add(text);
      }
    }
  }

  public final Constants own = new Constants();
  public final Constants others = new Constants();
  private final OwnCode ownCode;
  private final Map<String, byte[]> done = new HashMap<>();
  private boolean isAfterReplacement;

  /** Null unless there is another build. */
  private final ChangedMethods changed;

  private final Map<Integer, ChangedMethods.Method> byEntry = new HashMap<>();

  public Instrumenter(OwnCode ownCode, ChangedMethods changed) {
    this.ownCode = ownCode;
    this.changed = changed;
  }

  /** Those that have begun since the last call. */
  public synchronized Set<ChangedMethods.Method> takeChangedMethodsRun() {
    Set<ChangedMethods.Method> run = new HashSet<>();
    byEntry.forEach(
        (entry, method) -> {
          if (Branches.takeEntered(entry)) {
            run.add(method);
          }
        });
    return run;
  }

  /** A class that is loaded again keeps the numbers of its branches. */
  synchronized byte[] instrument(String name, byte[] bytes) {
    return done.computeIfAbsent(name, key -> rewrite(new ClassFile(bytes), ownCode.includes(name)));
  }

  private byte[] rewrite(ClassFile file, boolean isOwn) {
    ConstantPool pool = file.pool();
    return file.rewrite(
        method -> {
          ChangedMethods.Method change = changed == null ? null : changed.find(file.name(), method);
          Origin origin = new Origin(isOwn, change != null);
          return (instruction, inserted) -> {
            collect(instruction, pool, origin.isSought() ? own : others);
            if (change != null && instruction.offset == 0) {
              probeEntry(change, inserted, pool, origin);
            }
            // A static initialiser runs once, so no sequence could take its branches again.
            if (method.name().equals("<clinit>")) {
              return true;
            }
            probeReplacement(instruction, inserted, pool, origin);
            return probe(instruction, inserted, pool, origin);
          };
        });
  }

  private void probeEntry(
      ChangedMethods.Method method, Bytes code, ConstantPool pool, Origin origin) {
    int entry = Branches.registerEntry(origin);
    if (entry >= 0) {
      byEntry.put(entry, method);
      String callee = method.isInitialiser() ? "initialise(I)V" : "enter(I)V";
      call(code.u1(Opcodes.SIPUSH).u2(entry), pool, callee);
    }
  }

  /** Code that works on text often has its rules in replacements, and no branch for them. */
  private void probeReplacement(Instruction old, Bytes code, ConstantPool pool, Origin origin) {
    int first = isAfterReplacement ? Branches.registerReplacement(origin) : -1;
    if (first >= 0) {
      call(code.u1(Opcodes.DUP).u1(Opcodes.SIPUSH).u2(first), pool, "replaced(" + OBJECT + "I)V");
    }
    Reference callee = old.opcode == Opcodes.INVOKEVIRTUAL ? pool.reference(old.operand()) : null;
    isAfterReplacement =
        callee != null && callee.name().startsWith("replace") && TEXTS.contains(callee.owner());
    if (isAfterReplacement && callee.owner().equals("java/lang/String")) {
      // This copies the first two of its three operands.
      code.u1(Opcodes.DUP_X2).u1(Opcodes.POP).u1(Opcodes.DUP2_X1);
      String argument = callee.descriptor().startsWith("(C") ? "I" : OBJECT;
      call(code, pool, "compare(" + OBJECT + argument + ")V");
    }
  }

  private static void collect(Instruction instruction, ConstantPool pool, Constants constants) {
    switch (instruction.opcode) {
      case Opcodes.BIPUSH, Opcodes.SIPUSH -> constants.add(instruction.operand());
      case Opcodes.LDC, Opcodes.LDC_W, Opcodes.LDC2_W ->
          constants.add(pool.literal(instruction.operand()));
      case Opcodes.INSTANCEOF ->
          constants.testedTypes.add(pool.className(instruction.operand()).replace('/', '.'));
      default -> {}
    }
  }

  /** Returns whether the instruction stays. */
  private static boolean probe(Instruction old, Bytes code, ConstantPool pool, Origin origin) {
    int opcode = old.opcode;
    if (opcode >= Opcodes.LCMP && opcode <= Opcodes.DCMPG) {
      // Their operands are too wide to be duplicated.
      call(code, pool, WIDE_COMPARISONS.get(opcode - Opcodes.LCMP));
      return false;
    } else if (opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE) {
      Reference callee = pool.reference(old.operand());
      if (COMPARISONS.contains(callee.name())
          && callee.descriptor().matches("\\((I|L[^;]*;)\\).*")) {
        String argument = callee.descriptor().startsWith("(I") ? "I" : OBJECT;
        call(code.u1(Opcodes.DUP2), pool, "compare(" + OBJECT + argument + ")V");
      }
    } else if (Opcodes.isSwitch(opcode) || Opcodes.isConditionalJump(opcode)) {
      int first = Branches.register(opcode, Opcodes.isSwitch(opcode) ? old.keys() : null, origin);
      if (first >= 0) {
        probeJump(opcode, first, code, pool);
      }
    }
    return true;
  }

  private static void probeJump(int opcode, int branch, Bytes code, ConstantPool pool) {
    boolean hasTwoOperands = opcode >= Opcodes.IF_ICMPEQ && opcode < Opcodes.GOTO;
    code.u1(hasTwoOperands ? Opcodes.DUP2 : Opcodes.DUP);
    if (opcode >= Opcodes.IFNULL) {
      code.u1(Opcodes.ACONST_NULL);
    }
    String operands = opcode >= Opcodes.IF_ACMPEQ ? OBJECT + OBJECT : hasTwoOperands ? "II" : "I";
    String method = Opcodes.isSwitch(opcode) ? "select(II)V" : "jump(" + operands + "I)V";
    call(code.u1(Opcodes.SIPUSH).u2(branch), pool, method);
  }

  private static void call(Bytes code, ConstantPool pool, String method) {
    int split = method.indexOf('(');
    int index = pool.addMethod(BRANCHES, method.substring(0, split), method.substring(split));
    code.u1(Opcodes.INVOKESTATIC).u2(index);
  }
}
