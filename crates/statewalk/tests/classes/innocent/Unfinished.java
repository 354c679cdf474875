package innocent;

public class Unfinished {
  private static final class Holder {
    static final int LIMIT = Integer.parseInt("many");
  }

  public int limit() {
    return Holder.LIMIT;
  }

  @Override
  public int hashCode() {
    throw new Error("to do");
  }

  @Override
  public String toString() {
    throw new Error("to do");
  }
}
