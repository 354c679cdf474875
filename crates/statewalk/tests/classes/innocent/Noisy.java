package innocent;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

public class Noisy {
  private int calls;

  public void print() throws IOException {
    calls++;
    System.out.println("NOISE");
    System.err.println("NOISE");
    new FileOutputStream(FileDescriptor.out).write('A');
  }

  public int read() {
    try {
      return System.in.read();
    } catch (IOException closed) {
      return -1;
    }
  }

  public void close() throws IOException {
    System.in.close();
    System.out.close();
    System.err.close();
  }

  public void interrupt() {
    Thread.currentThread().interrupt();
  }
}
