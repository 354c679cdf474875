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
  public record Member(int access, String name, String descriptor, int code) {}

  private static final int POOL_OFFSET = 8;

  private final ByteBuffer file;
  private final ConstantPool pool;
  private final int header;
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
      Bytes edited = editor == null ? null : new Code(file, member.code() + 6, pool).edit(editor);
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
