package faults;

@SuppressWarnings("overrides")
public class NoHashCode {
  @Override
  public boolean equals(Object other) {
    return other instanceof NoHashCode;
  }
}
