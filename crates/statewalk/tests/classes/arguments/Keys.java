package arguments;

public class Keys {
  public static Door.Key master() {
    return new Door.Key() {};
  }
}
