package statewalk.agent;

/** The JVM's instructions that the agent reads or writes. See JVMS 6. */
final class Opcodes {
  static final int ACONST_NULL = 1;
  static final int BIPUSH = 16;
  static final int SIPUSH = 17;
  static final int LDC = 18;
  static final int LDC_W = 19;
  static final int LDC2_W = 20;
  static final int ILOAD = 21;
  static final int ALOAD = 25;
  static final int AASTORE = 83;
  static final int POP = 87;
  static final int DUP = 89;
  static final int DUP_X2 = 91;
  static final int DUP2 = 92;
  static final int DUP2_X1 = 93;
  static final int IINC = 132;
  static final int LCMP = 148;
  static final int DCMPG = 152;
  static final int IFEQ = 153;
  static final int IF_ICMPEQ = 159;
  static final int IF_ACMPEQ = 165;
  static final int IF_ACMPNE = 166;
  static final int GOTO = 167;
  static final int JSR = 168;
  static final int TABLESWITCH = 170;
  static final int LOOKUPSWITCH = 171;
  static final int IRETURN = 172;
  static final int RETURN = 177;
  static final int GETFIELD = 180;
  static final int PUTFIELD = 181;
  static final int INVOKEVIRTUAL = 182;
  static final int INVOKESPECIAL = 183;
  static final int INVOKESTATIC = 184;
  static final int INVOKEINTERFACE = 185;
  static final int ANEWARRAY = 189;
  static final int CHECKCAST = 192;
  static final int INSTANCEOF = 193;
  static final int WIDE = 196;
  static final int IFNULL = 198;
  static final int IFNONNULL = 199;
  static final int GOTO_W = 200;
  static final int JSR_W = 201;

  private Opcodes() {}

  static boolean isConditionalJump(int opcode) {
    return (opcode >= IFEQ && opcode < GOTO) || opcode == IFNULL || opcode == IFNONNULL;
  }

  static boolean isSwitch(int opcode) {
    return opcode == TABLESWITCH || opcode == LOOKUPSWITCH;
  }

  /** What turns {@link #ILOAD} or {@link #IRETURN} into that of the type with this descriptor. */
  static int variantFor(char descriptor) {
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
