package walks;

public enum Suit {
  HEARTS,
  SPADES;

  public boolean isRed() {
    return this == HEARTS;
  }
}
