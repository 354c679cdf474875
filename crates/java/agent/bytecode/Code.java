package statewalk.agent.bytecode;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Inserts instructions into one method, and moves its jumps and tables to match. What is inserted
 * has no jumps of its own, so the method's stack map stays true and the JVM can verify it.
 */
public final class Code {
  /** The most slots of the operand stack that inserted instructions may use. */
  private static final int EXTRA_STACK = 6;

  /** Adds to a method. */
  public interface Editor {
    /** Writes what comes before the instruction. Returns false if that takes its place. */
    boolean edit(Instruction instruction, Bytes inserted);
  }

  /** One instruction of the method as it was. */
  public final class Instruction {
    public final int offset;
    public final int opcode;
    private final Bytes inserted = new Bytes();
    private boolean stays;

    private Instruction(int offset) {
      this.offset = offset;
      opcode = file.get(start + offset) & 0xff;
    }

    /** Its first operand: a constant that it pushes, or an index into the pool. */
    public int operand() {
      return switch (opcode) {
        case Opcodes.BIPUSH -> file.get(start + offset + 1);
        case Opcodes.SIPUSH -> file.getShort(start + offset + 1);
        case Opcodes.LDC -> file.get(start + offset + 1) & 0xff;
        default -> file.getChar(start + offset + 1);
      };
    }

    /** Those of a switch, in rising order. */
    public int[] keys() {
      boolean isDense = opcode == Opcodes.TABLESWITCH;
      int[] keys = new int[isDense ? word(2) - word(1) + 1 : word(1)];
      for (int index = 0; index < keys.length; index++) {
        keys[index] = isDense ? word(1) + index : word(2 + 2 * index);
      }
      return keys;
    }

    /** The offsets that it may jump to. */
    List<Integer> jumps() {
      List<Integer> jumps = new ArrayList<>();
      if (Opcodes.isSwitch(opcode)) {
        for (int index = 0, words = words(); index < words; index++) {
          if (isJump(index)) {
            jumps.add(offset + word(index));
          }
        }
      } else if (isFarJump()) {
        jumps.add(offset + file.getInt(start + offset + 1));
      } else if (isNearJump()) {
        jumps.add(offset + file.getShort(start + offset + 1));
      }
      return jumps;
    }

    byte[] operandBytes() {
      byte[] bytes = new byte[lengthAt(offset) - 1];
      file.get(start + offset + 1, bytes);
      return bytes;
    }

    private boolean isFarJump() {
      return opcode == Opcodes.GOTO_W || opcode == Opcodes.JSR_W;
    }

    private boolean isNearJump() {
      return Opcodes.isConditionalJump(opcode) || opcode == Opcodes.GOTO || opcode == Opcodes.JSR;
    }

    /** Whether this word of a switch is an offset. */
    private boolean isJump(int index) {
      return index == 0 || (index > 2 && (opcode == Opcodes.TABLESWITCH || index % 2 == 1));
    }

    /** The operands of a switch are words, which start at a multiple of four. */
    private int word(int index) {
      return file.getInt(start + ((offset + 4) & ~3) + 4 * index);
    }

    private int words() {
      return opcode == Opcodes.TABLESWITCH ? 3 + keys().length : 2 + 2 * keys().length;
    }

    private int lengthAt(int position) {
      if (opcode == Opcodes.WIDE) {
        return (file.get(start + offset + 1) & 0xff) == Opcodes.IINC ? 6 : 4;
      }
      return Opcodes.isSwitch(opcode) ? 4 - position % 4 + 4 * words() : Opcodes.lengthOf(opcode);
    }
  }

  private final ByteBuffer file;
  private final ConstantPool pool;
  private final int start;
  private final int length;

  /** For each old offset: where a jump to it now leads, and where its own instruction now is. */
  private final int[] targets;

  private final int[] positions;

  /** {@code body} is the offset of the Code attribute's contents. */
  Code(ByteBuffer file, int body, ConstantPool pool) {
    this.file = file;
    this.pool = pool;
    start = body + 8;
    length = file.getInt(body + 4);
    targets = new int[length + 1];
    positions = new int[length + 1];
  }

  List<Instruction> instructions() {
    List<Instruction> instructions = new ArrayList<>();
    for (int offset = 0; offset < length; ) {
      Instruction instruction = new Instruction(offset);
      instructions.add(instruction);
      offset += instruction.lengthAt(offset);
    }
    return instructions;
  }

  /** What follows the instructions: the handlers, and then the attributes. */
  ByteBuffer tables() {
    return file.duplicate().position(start + length);
  }

  /** Null if nothing was added, or if a jump could no longer span the method. */
  Bytes edit(Editor editor) {
    List<Instruction> instructions = instructions();
    int position = 0;
    boolean isChanged = false;
    for (Instruction instruction : instructions) {
      int offset = instruction.offset;
      instruction.stays = editor.edit(instruction, instruction.inserted);
      isChanged |= instruction.inserted.size() > 0;
      targets[offset] = position;
      position += instruction.inserted.size();
      positions[offset] = position;
      position += instruction.stays ? instruction.lengthAt(position) : 0;
    }
    targets[length] = position;
    if (!isChanged || position > Short.MAX_VALUE) {
      return null;
    }
    Bytes output = new Bytes().u2(file.getChar(start - 8) + EXTRA_STACK);
    output.copy(file, start - 6, 2).u4(position);
    for (Instruction instruction : instructions) {
      output.append(instruction.inserted);
      if (instruction.stays) {
        write(instruction, output);
      }
    }
    writeTables(tables(), output);
    return output;
  }

  private void write(Instruction old, Bytes output) {
    int operands = start + old.offset + 1;
    int position = positions[old.offset];
    output.u1(old.opcode);
    if (Opcodes.isSwitch(old.opcode)) {
      output.writeBytes(new byte[3 - position % 4]);
      for (int index = 0, words = old.words(); index < words; index++) {
        int word = old.word(index);
        output.u4(old.isJump(index) ? targets[old.offset + word] - position : word);
      }
    } else if (old.isFarJump()) {
      output.u4(targets[old.offset + file.getInt(operands)] - position);
    } else if (old.isNearJump()) {
      output.u2(targets[old.offset + file.getShort(operands)] - position);
    } else {
      output.copy(file, operands, old.lengthAt(old.offset) - 1);
    }
  }

  /** The handlers, and the attributes that the verifier and exceptions' messages need. */
  private void writeTables(ByteBuffer input, Bytes output) {
    for (int left = copyCount(input, output); left > 0; left--) {
      output.u2(targets[input.getChar()]).u2(targets[input.getChar()]);
      output.u2(targets[input.getChar()]).u2(input.getChar());
    }
    Bytes attributes = new Bytes();
    int count = 0;
    for (int left = input.getChar(); left > 0; left--) {
      int name = input.getChar();
      int end = input.getInt() + input.position();
      Bytes body =
          switch (pool.text(name)) {
            case "StackMapTable" -> frames(input);
            case "LineNumberTable" -> lines(input);
            case "LocalVariableTable" -> variables(input);
            default -> null;
          };
      if (body != null) {
        attributes.attribute(name, body);
        count++;
      }
      input.position(end);
    }
    output.u2(count).append(attributes);
  }

  private Bytes lines(ByteBuffer input) {
    Bytes output = new Bytes();
    for (int left = copyCount(input, output); left > 0; left--) {
      output.u2(targets[input.getChar()]).u2(input.getChar());
    }
    return output;
  }

  private Bytes variables(ByteBuffer input) {
    Bytes output = new Bytes();
    for (int left = copyCount(input, output); left > 0; left--) {
      int from = input.getChar();
      output.u2(targets[from]).u2(targets[from + input.getChar()] - targets[from]);
      output.u4(input.getInt()).u2(input.getChar());
    }
    return output;
  }

  /** By JVMS 4.7.4. The two short forms become their long ones, which fit any distance. */
  private Bytes frames(ByteBuffer input) {
    Bytes output = new Bytes();
    int offset = -1;
    int position = -1;
    for (int left = copyCount(input, output); left > 0; left--) {
      int kind = input.get() & 0xff;
      offset += 1 + (kind < 128 ? kind % 64 : input.getChar());
      kind = kind < 64 ? 251 : kind < 128 ? 247 : kind;
      output.u1(kind).u2(targets[offset] - position - 1);
      position = targets[offset];
      if (kind == 255) {
        copyTypes(copyCount(input, output), input, output);
        copyTypes(copyCount(input, output), input, output);
      } else {
        copyTypes(kind == 247 ? 1 : kind - 251, input, output);
      }
    }
    return output;
  }

  private void copyTypes(int count, ByteBuffer input, Bytes output) {
    for (; count > 0; count--) {
      int tag = input.get();
      output.u1(tag);
      // A class, or an object that is known by the offset of its "new".
      if (tag >= 7) {
        output.u2(tag == 7 ? input.getChar() : positions[input.getChar()]);
      }
    }
  }

  private static int copyCount(ByteBuffer input, Bytes output) {
    int count = input.getChar();
    output.u2(count);
    return count;
  }
}
