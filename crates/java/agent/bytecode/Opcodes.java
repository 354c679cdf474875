package statewalk.agent.bytecode;

/** The JVM's instructions that the agent reads or writes. See JVMS 6. */
public final class Opcodes {
  public static final int ACONST_NULL = 1;
  public static final int BIPUSH = 16;
  public static final int SIPUSH = 17;
  public static final int LDC = 18;
  public static final int LDC_W = 19;
  public static final int LDC2_W = 20;
  public static final int ILOAD = 21;
  public static final int ALOAD = 25;
  public static final int AASTORE = 83;
  public static final int POP = 87;
  public static final int DUP = 89;
  public static final int DUP_X2 = 91;
  public static final int DUP2 = 92;
  public static final int DUP2_X1 = 93;
  static final int IINC = 132;
  public static final int LCMP = 148;
  public static final int DCMPG = 152;
  public static final int IFEQ = 153;
  public static final int IF_ICMPEQ = 159;
  public static final int IF_ACMPEQ = 165;
  public static final int IF_ACMPNE = 166;
  public static final int GOTO = 167;
  static final int JSR = 168;
  static final int TABLESWITCH = 170;
  public static final int LOOKUPSWITCH = 171;
  public static final int IRETURN = 172;
  public static final int RETURN = 177;
  public static final int GETFIELD = 180;
  public static final int PUTFIELD = 181;
  public static final int INVOKEVIRTUAL = 182;
  public static final int INVOKESPECIAL = 183;
  public static final int INVOKESTATIC = 184;
  public static final int INVOKEINTERFACE = 185;
  public static final int ANEWARRAY = 189;
  public static final int CHECKCAST = 192;
  public static final int INSTANCEOF = 193;
  static final int WIDE = 196;
  public static final int IFNULL = 198;
  public static final int IFNONNULL = 199;
  static final int GOTO_W = 200;
  static final int JSR_W = 201;

  private Opcodes() {}

  public static boolean isConditionalJump(int opcode) {
    return (opcode >= IFEQ && opcode < GOTO) || opcode == IFNULL || opcode == IFNONNULL;
  }

  public static boolean isSwitch(int opcode) {
    return opcode == TABLESWITCH || opcode == LOOKUPSWITCH;
  }

  /** Whether its first operand is an index into the constant pool. */
  static boolean namesAConstant(int opcode) {
    return switch (opcode) {
      case 18, 19, 20, 178, 179, 180, 181, 182, 183, 184, 185, 186, 187, 189, 192, 193, 197 -> true;
      default -> false;
    };
  }

  /** What turns {@link #ILOAD} or {@link #IRETURN} into that of the type with this descriptor. */
  public static int variantFor(char descriptor) {
    return "L[".indexOf(descriptor) >= 0 ? 4 : "JFD".indexOf(descriptor) + 1;
  }

  /** For any but a switch or {@link #WIDE}. */
  static int lengthOf(int opcode) {
    return switch (opcode) {
      case 16, 18, 21, 22, 23, 24, 25, 54, 55, 56, 57, 58, 169, 188 -> 2;
      case 17, 19, 20, 132, 167, 168, 178, 179, 180, 181, 182, 183, 184, 187, 189, 192, 193 -> 3;
      case 197 -> 4;
      case 185, 186, 200, 201 -> 5;
      default -> isConditionalJump(opcode) ? 3 : 1;
    };
  }
}
