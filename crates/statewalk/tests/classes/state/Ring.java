package state;

public class Ring {
  private static final class Node {
    Node next = this;
  }

  private final Node head = new Node();

  public void grow() {
    head.next = new Node();
    head.next.next = head;
  }

  public void shrink() {
    head.next = head;
  }
}
