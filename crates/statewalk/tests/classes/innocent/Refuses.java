package innocent;

import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

public class Refuses {
  private String name;

  public void state() {
    throw new IllegalStateException();
  }

  public void checked() throws IOException {
    throw new IOException();
  }

  public void nullPointer() {
    throw new NullPointerException();
  }

  public void nullPointerSaying() {
    throw new NullPointerException("Cannot read a closed file");
  }

  public void index() {
    throw new IndexOutOfBoundsException(3);
  }

  public void arrayIndex() {
    throw new ArrayIndexOutOfBoundsException(3);
  }

  public void required() {
    Objects.requireNonNull(name);
  }

  public void checkedIndex() {
    Objects.checkIndex(0, 0);
  }

  public void supplied() {
    Optional.ofNullable(name).orElseThrow(NullPointerException::new);
  }

  public void suppliedIndex() {
    Optional.ofNullable(name).orElseThrow(IndexOutOfBoundsException::new);
  }
}
