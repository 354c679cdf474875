package faults;

/** The argument is a number, and yet not the index that fails. */
public class Overfills {
  private final int[] slots = new int[2];
  private int size;

  public void push(int value) {
    slots[size] = value;
    size++;
  }
}
