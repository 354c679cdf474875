package statewalk.agent.bytecode;

import java.nio.ByteBuffer;
import java.util.*;
import statewalk.agent.bytecode.Code.Instruction;
import statewalk.agent.bytecode.ConstantPool.Reference;

/**
 * A method's code as text that two builds can be compared by. It holds neither indices into the
 * constant pool, nor offsets, nor line numbers.
 */
public final class Listing {
  /** The fields and methods that the code names, those of its lambdas included. */
  public final Set<Reference> references = new LinkedHashSet<>();

  private final StringBuilder text = new StringBuilder();
  private final ClassFile file;

  /** The method must have code. */
  public Listing(ClassFile file, ClassFile.Member method) {
    this.file = file;
    Code code = file.codeOf(method);
    List<Instruction> instructions = code.instructions();
    Map<Integer, Integer> indices = new HashMap<>();
    instructions.forEach(instruction -> indices.put(instruction.offset, indices.size()));
    text.append(withoutNumber(method.name())).append(method.descriptor());
    for (Instruction instruction : instructions) {
      int opcode = instruction.opcode;
      text.append('\n').append(opcode == Opcodes.LDC_W ? Opcodes.LDC : opcode).append(' ');
      List<Integer> jumps = instruction.jumps();
      if (Opcodes.namesAConstant(opcode)) {
        addConstant(instruction.operand());
      } else if (jumps.isEmpty()) {
        text.append(Arrays.toString(instruction.operandBytes()));
      } else {
        text.append(Opcodes.isSwitch(opcode) ? Arrays.toString(instruction.keys()) : "");
        jumps.forEach(offset -> text.append(' ').append(indices.get(offset)));
      }
    }
    ByteBuffer handlers = code.tables();
    for (int left = handlers.getChar(); left > 0; left--) {
      text.append("\ncatch ");
      for (int field = 0; field < 3; field++) {
        text.append(indices.get((int) handlers.getChar())).append(' ');
      }
      int type = handlers.getChar();
      text.append(type == 0 ? "" : file.pool().className(type));
    }
  }

  public String text() {
    return text.toString();
  }

  /** The compiler numbers these through the class, so one more renames all that follow. */
  private static String withoutNumber(String name) {
    return name.startsWith("lambda$") || name.startsWith("access$")
        ? name.substring(0, name.lastIndexOf('$'))
        : name;
  }

  private void addConstant(int index) {
    ConstantPool pool = file.pool();
    int tag = pool.tag(index);
    switch (tag) {
      case ConstantPool.FIELD, ConstantPool.METHOD, ConstantPool.INTERFACE_METHOD -> {
        Reference member = pool.reference(index);
        references.add(member);
        text.append(member.owner()).append('.').append(withoutNumber(member.name()));
        text.append(member.descriptor());
      }
      case ConstantPool.CLASS, ConstantPool.METHOD_TYPE ->
          text.append(pool.text(pool.link(index, 0)));
      case ConstantPool.METHOD_HANDLE -> addConstant(pool.memberOfHandle(index));
      case ConstantPool.DYNAMIC, ConstantPool.INVOKE_DYNAMIC -> {
        file.bootstrapConstants(pool.link(index, 0)).forEach(this::addConstant);
        int nameAndType = pool.link(index, 1);
        text.append(pool.text(pool.link(nameAndType, 0)));
        text.append(pool.text(pool.link(nameAndType, 1)));
      }
      default -> text.append(tag).append(':').append(pool.literal(index));
    }
    text.append(' ');
  }
}
