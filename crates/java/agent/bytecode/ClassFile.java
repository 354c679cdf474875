package statewalk.agent.bytecode;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Reads a class without loading it, and rewrites its methods. JDK 17 has no API for that. */
public final class ClassFile {
  /**
   * A field or a method.
   *
   * @param code the offset of its Code attribute, or 0
   */
  public record Member(int access, String name, String descriptor, int code) {
    /** What tells it from the others of its class. */
    public String key() {
      return name + descriptor;
    }
  }

  private static final int POOL_OFFSET = 8;

  private final ByteBuffer file;
  private final ConstantPool pool;
  private final int header;
  private final int attributes;
  private final List<String> parents = new ArrayList<>();
  private final List<Member> members = new ArrayList<>();

  public ClassFile(byte[] bytes) {
    file = ByteBuffer.wrap(bytes).position(POOL_OFFSET);
    pool = new ConstantPool(file);
    header = file.position();
    int superclass = file.position(header + 4).getChar();
    if (superclass != 0) {
      parents.add(pool.className(superclass));
    }
    for (int left = file.getChar(); left > 0; left--) {
      parents.add(pool.className(file.getChar()));
    }
    readMembers();
    readMembers();
    attributes = file.position();
  }

  public ConstantPool pool() {
    return pool;
  }

  public int access() {
    return file.getChar(header);
  }

  public String name() {
    return pool.className(file.getChar(header + 2));
  }

  /** Its superclass and its interfaces. */
  public List<String> parents() {
    return parents;
  }

  public List<Member> members() {
    return members;
  }

  /** {@code editors} gives null for a method that stays. So does one that would grow too long. */
  public byte[] rewrite(Function<Member, Code.Editor> editors) {
    Bytes rest = new Bytes();
    int done = header;
    for (Member member : members) {
      Code.Editor editor = member.code() == 0 ? null : editors.apply(member);
      Bytes edited = editor == null ? null : codeOf(member).edit(editor);
      if (edited != null) {
        rest.copy(file, done, member.code() - done).attribute(file.getChar(member.code()), edited);
        done = member.code() + 6 + file.getInt(member.code() + 2);
      }
    }
    if (done == header || pool.isOverfull()) {
      return file.array();
    }
    Bytes whole = new Bytes().copy(file, 0, POOL_OFFSET);
    pool.writeTo(whole);
    return whole.append(rest).copy(file, done, file.limit() - done).toByteArray();
  }

  /** Such as {@code com/acme/Cart.java}. Empty if the class file does not say. */
  public String sourcePath() {
    int source = findAttribute(attributes, "SourceFile");
    String folder = name().substring(0, name().lastIndexOf('/') + 1);
    return source == 0 ? "" : folder + pool.text(file.getChar(source));
  }

  /** That of its first instruction, or 0. */
  public int lineOf(Member method) {
    int handlers = codeOf(method).tables().position();
    int lines = findAttribute(handlers + 2 + 8 * file.getChar(handlers), "LineNumberTable");
    return lines == 0 || file.getChar(lines) == 0 ? 0 : file.getChar(lines + 4);
  }

  Code codeOf(Member method) {
    return new Code(file, method.code() + 6, pool);
  }

  /** The indices of a bootstrap method's handle and of its arguments. See JVMS 4.7.23. */
  List<Integer> bootstrapConstants(int index) {
    int entry = findAttribute(attributes, "BootstrapMethods") + 2;
    for (int skipped = 0; skipped < index; skipped++) {
      entry += 4 + 2 * file.getChar(entry + 2);
    }
    List<Integer> constants = new ArrayList<>(List.of((int) file.getChar(entry)));
    for (int argument = 0; argument < file.getChar(entry + 2); argument++) {
      constants.add((int) file.getChar(entry + 4 + 2 * argument));
    }
    return constants;
  }

  /** The offset of its contents, or 0. {@code table} is that of the attributes' count. */
  private int findAttribute(int table, String name) {
    int start = table + 2;
    for (int left = file.getChar(table); left > 0; left--) {
      if (pool.text(file.getChar(start)).equals(name)) {
        return start + 6;
      }
      start += 6 + file.getInt(start + 2);
    }
    return 0;
  }

  private void readMembers() {
    for (int left = file.getChar(); left > 0; left--) {
      int access = file.getChar();
      String name = pool.text(file.getChar());
      String descriptor = pool.text(file.getChar());
      int code = 0;
      for (int attributes = file.getChar(); attributes > 0; attributes--) {
        int start = file.position();
        code = code == 0 && pool.text(file.getChar(start)).equals("Code") ? start : code;
        file.position(start + 6 + file.getInt(start + 2));
      }
      members.add(new Member(access, name, descriptor, code));
    }
  }
}
