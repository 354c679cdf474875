package statewalk.agent;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;

/**
 * Rewrites a class file to report to {@link Branches}. Each jump becomes a detour past the end of
 * its method, so no instruction moves and the tables of handlers and lines stay true. The detours
 * have no stack maps, so the JVM must run without its verifier.
 */
final class Instrumenter {
  private static final int SIPUSH = 17;
  private static final int IINC = 132;
  private static final int GOTO = 167;
  private static final int TABLESWITCH = 170;
  private static final int LOOKUPSWITCH = 171;
  private static final int INVOKESTATIC = 184;
  private static final int WIDE = 196;

  /** Three instructions of three bytes: push the number, report it, and go on. */
  private static final int REPORT_BYTES = 9;

  private static final int ADDED_CONSTANTS = 6;
  private static final Set<String> CLOCKS =
      Set.of("now", "currentTimeMillis", "java/util/Date", "java/util/Calendar");

  private final ByteBuffer input;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final DataOutputStream output = new DataOutputStream(bytes);
  private String[] texts = {};
  private int reporter;
  private int nextBranch;

  Instrumenter(byte[] classFile, int firstBranch) {
    input = ByteBuffer.wrap(classFile);
    nextBranch = firstBranch;
  }

  int nextBranch() {
    return nextBranch;
  }

  boolean namesAClock() {
    return Arrays.stream(texts).anyMatch(text -> text != null && CLOCKS.contains(text));
  }

  byte[] rewrite() throws IOException {
    copy(8);
    texts = new String[input.getChar()];
    if (texts.length + ADDED_CONSTANTS > Character.MAX_VALUE) {
      return input.array();
    }
    output.writeShort(texts.length + ADDED_CONSTANTS);
    copyConstants();
    addReporter();
    copy(6);
    copy(2 * copyShort());
    copyMembers();
    copyMembers();
    copy(input.remaining());
    return bytes.toByteArray();
  }

  private void copyConstants() throws IOException {
    for (int index = 1; index < texts.length; index++) {
      switch (copy(1)[0]) {
        case 1 -> texts[index] = new String(copy(copyShort()), StandardCharsets.UTF_8);
        case 5, 6 -> {
          // A long or a double takes two places.
          copy(8);
          index++;
        }
        case 7, 8, 16, 19, 20 -> copy(2);
        case 15 -> copy(3);
        default -> copy(4);
      }
    }
  }

  /** Three texts, a class, a name with its type, and the method that those make up. */
  private void addReporter() throws IOException {
    int first = texts.length;
    for (String text : new String[] {"statewalk/agent/Branches", "take", "(I)V"}) {
      output.writeByte(1);
      output.writeUTF(text);
    }
    ByteBuffer rest = ByteBuffer.allocate(13);
    rest.put((byte) 7).putChar((char) first);
    rest.put((byte) 12).putChar((char) (first + 1)).putChar((char) (first + 2));
    rest.put((byte) 10).putChar((char) (first + 3)).putChar((char) (first + 4));
    output.write(rest.array());
    reporter = first + 5;
  }

  private void copyMembers() throws IOException {
    for (int members = copyShort(); members > 0; members--) {
      copy(6);
      for (int attributes = copyShort(); attributes > 0; attributes--) {
        boolean isCode = texts[copyShort()].equals("Code");
        byte[] body = new byte[input.getInt()];
        input.get(body);
        body = isCode ? withDetours(body) : body;
        output.writeInt(body.length);
        output.write(body);
      }
    }
  }

  private byte[] withDetours(byte[] attribute) {
    ByteBuffer old = ByteBuffer.wrap(attribute);
    int length = old.getInt(4);
    // No instruction grows eightfold.
    ByteBuffer code = ByteBuffer.allocate(length * 9).put(attribute, 8, length);
    int firstBranch = nextBranch;
    for (int place = 0; place < length; ) {
      place = divert(code, place);
    }
    int grown = code.position();
    if (grown > Short.MAX_VALUE || nextBranch > Branches.MOST) {
      nextBranch = firstBranch;
      return attribute;
    }
    return ByteBuffer.allocate(attribute.length + grown - length)
        .putChar((char) (old.getChar(0) + 1))
        .putChar(old.getChar(2))
        .putInt(grown)
        .put(code.array(), 0, grown)
        .put(attribute, 8 + length, attribute.length - 8 - length)
        .array();
  }

  /** Returns the place of the next instruction. */
  private int divert(ByteBuffer code, int place) {
    int opcode = code.get(place) & 0xff;
    if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
      int table = (place + 4) & ~3;
      int stride = opcode == TABLESWITCH ? 4 : 8;
      int cases =
          opcode == TABLESWITCH
              ? code.getInt(table + 8) - code.getInt(table + 4) + 1
              : code.getInt(table + 4);
      for (int index = -1; index < cases; index++) {
        int slot = index < 0 ? table : table + 12 + index * stride;
        int target = place + code.getInt(slot);
        code.putInt(slot, code.position() - place);
        report(code, target);
      }
      return table + (opcode == TABLESWITCH ? 12 : 8) + cases * stride;
    } else if (isConditionalJump(opcode)) {
      int target = place + code.getShort(place + 1);
      code.put(place, (byte) GOTO).putShort(place + 1, (short) (code.position() - place));
      code.put((byte) opcode).putShort((short) (3 + REPORT_BYTES));
      report(code, place + 3);
      report(code, target);
      return place + 3;
    } else if (opcode == WIDE) {
      return place + ((code.get(place + 1) & 0xff) == IINC ? 6 : 4);
    }
    return place + lengthOf(opcode);
  }

  private void report(ByteBuffer code, int target) {
    code.put((byte) SIPUSH).putShort((short) nextBranch++);
    code.put((byte) INVOKESTATIC).putChar((char) reporter);
    int jump = target - code.position();
    code.put((byte) GOTO).putShort((short) jump);
  }

  private static boolean isConditionalJump(int opcode) {
    return (opcode >= 153 && opcode <= 166) || opcode == 198 || opcode == 199;
  }

  /** By chapter 6 of the JVM's specification. */
  private static int lengthOf(int opcode) {
    return switch (opcode) {
      case 16, 18, 21, 22, 23, 24, 25, 54, 55, 56, 57, 58, 169, 188 -> 2;
      case 17, 19, 20, 132, 167, 168, 178, 179, 180, 181, 182, 183, 184, 187, 189, 192, 193 -> 3;
      case 197 -> 4;
      case 185, 186, 200, 201 -> 5;
      default -> 1;
    };
  }

  private int copyShort() throws IOException {
    return ByteBuffer.wrap(copy(2)).getChar();
  }

  private byte[] copy(int length) throws IOException {
    byte[] part = new byte[length];
    input.get(part);
    output.write(part);
    return part;
  }
}
