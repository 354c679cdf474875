package statewalk.agent.bytecode;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** A part of a class file that is being written. The sizes are named as in JVMS 4. */
public final class Bytes extends ByteArrayOutputStream {
  public Bytes u1(int value) {
    write(value);
    return this;
  }

  public Bytes u2(int value) {
    return u1(value >> 8).u1(value);
  }

  public Bytes u4(int value) {
    return u2(value >> 16).u2(value);
  }

  Bytes text(String text) {
    try {
      new DataOutputStream(this).writeUTF(text);
    } catch (IOException tooLong) {
      throw new UncheckedIOException(tooLong);
    }
    return this;
  }

  Bytes copy(ByteBuffer source, int offset, int length) {
    write(source.array(), offset, length);
    return this;
  }

  public Bytes append(Bytes other) {
    write(other.buf, 0, other.count);
    return this;
  }

  public Bytes attribute(int name, Bytes body) {
    return u2(name).u4(body.size()).append(body);
  }
}
