package faults;

public class HashesTooMuch {
  private boolean marked;

  public void mark() {
    marked = true;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof HashesTooMuch;
  }

  @Override
  public int hashCode() {
    return marked ? 1 : 0;
  }
}
