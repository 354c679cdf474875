package arguments;

public class Outer {
  public class Inner<T> {
    public Inner(int size) {}

    public void fail(T item) {
      assert false;
    }
  }
}
