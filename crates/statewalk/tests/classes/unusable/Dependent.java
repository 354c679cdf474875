package unusable;

public class Dependent {
  public void use(walks.Counter counter) {}
}
