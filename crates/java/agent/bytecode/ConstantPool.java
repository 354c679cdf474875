package statewalk.agent.bytecode;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The constants of a class file, and those that are added to them. See JVMS 4.4. */
public final class ConstantPool {
  private static final int TEXT = 1;
  private static final int INTEGER = 3;
  private static final int FLOAT = 4;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  static final int CLASS = 7;
  private static final int STRING = 8;
  static final int FIELD = 9;
  static final int METHOD = 10;
  static final int INTERFACE_METHOD = 11;
  private static final int NAME_AND_TYPE = 12;
  static final int METHOD_HANDLE = 15;
  static final int METHOD_TYPE = 16;
  static final int DYNAMIC = 17;
  static final int INVOKE_DYNAMIC = 18;

  /** A method, with the names that a class file uses, such as {@code java/lang/String}. */
  public record Reference(String owner, String name, String descriptor) {}

  private final ByteBuffer file;
  private final int[] offsets;
  private final int start;
  private final int end;
  private final Bytes added = new Bytes();
  private final Map<String, Integer> indices = new HashMap<>();
  private int count;

  /** An empty one. */
  public ConstantPool() {
    this(ByteBuffer.wrap(new byte[] {0, 1}));
  }

  /** Reads from the buffer's position, and leaves it after the pool. */
  ConstantPool(ByteBuffer file) {
    this.file = file;
    count = file.getChar();
    offsets = new int[count];
    start = file.position();
    for (int index = 1; index < count; index++) {
      offsets[index] = file.position();
      int tag = file.get();
      int length =
          switch (tag) {
            case TEXT -> file.getChar();
            case LONG, DOUBLE -> 8;
            case CLASS, STRING, METHOD_TYPE, 19, 20 -> 2;
            case METHOD_HANDLE -> 3;
            default -> 4;
          };
      file.position(file.position() + length);
      // A long or a double takes two indices.
      index += tag == LONG || tag == DOUBLE ? 1 : 0;
    }
    end = file.position();
  }

  String text(int index) {
    int offset = offsets[index] + 1;
    try {
      return new DataInputStream(new ByteArrayInputStream(file.array(), offset, end - offset))
          .readUTF();
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  public String className(int index) {
    return text(link(index, 0));
  }

  public boolean namesAnyClass(Predicate<String> test) {
    for (int index = 1; index < offsets.length; index++) {
      if (offsets[index] != 0 && file.get(offsets[index]) == CLASS && test.test(className(index))) {
        return true;
      }
    }
    return false;
  }

  public Reference reference(int index) {
    int nameAndType = link(index, 1);
    return new Reference(
        className(link(index, 0)), text(link(nameAndType, 0)), text(link(nameAndType, 1)));
  }

  /** Null unless it is a number or a string. */
  public Object literal(int index) {
    int offset = offsets[index] + 1;
    return switch (file.get(offset - 1)) {
      case INTEGER -> file.getInt(offset);
      case FLOAT -> file.getFloat(offset);
      case LONG -> file.getLong(offset);
      case DOUBLE -> file.getDouble(offset);
      case STRING -> text(link(index, 0));
      default -> null;
    };
  }

  public int addText(String text) {
    return add(text + " text", new Bytes().u1(TEXT).text(text));
  }

  public int addString(String text) {
    return add(text + " string", new Bytes().u1(STRING).u2(addText(text)));
  }

  public int addClass(String name) {
    return add(name + " class", new Bytes().u1(CLASS).u2(addText(name)));
  }

  public int addField(String owner, String name, String descriptor) {
    return addMember(FIELD, owner, name, descriptor);
  }

  public int addMethod(String owner, String name, String descriptor) {
    return addMember(METHOD, owner, name, descriptor);
  }

  public int addInterfaceMethod(String owner, String name, String descriptor) {
    return addMember(INTERFACE_METHOD, owner, name, descriptor);
  }

  boolean isOverfull() {
    return count > Character.MAX_VALUE;
  }

  public void writeTo(Bytes output) {
    output.u2(count).copy(file, start, end - start).append(added);
  }

  private int addMember(int tag, String owner, String name, String descriptor) {
    String key = owner + " " + name + " " + descriptor;
    if (indices.containsKey(key)) {
      return indices.get(key);
    }
    Bytes pair = new Bytes().u1(NAME_AND_TYPE).u2(addText(name)).u2(addText(descriptor));
    int nameAndType = add(name + " " + descriptor, pair);
    return add(key, new Bytes().u1(tag).u2(addClass(owner)).u2(nameAndType));
  }

  private int add(String key, Bytes entry) {
    if (indices.putIfAbsent(key, count) == null) {
      added.append(entry);
      count++;
    }
    return indices.get(key);
  }

  int tag(int index) {
    return file.get(offsets[index]);
  }

  int memberOfHandle(int index) {
    return file.getChar(offsets[index] + 2);
  }

  int link(int index, int field) {
    return file.getChar(offsets[index] + 1 + 2 * field);
  }
}
