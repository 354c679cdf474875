package unusable;

public class Doomed {
  private static final int LIMIT = Integer.parseInt("many");
}
