package innocent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** Leaves its process id in the working folder, and then waits. */
public class Waits {
  public void await() throws IOException {
    Files.writeString(Path.of("pid"), ProcessHandle.current().pid() + "\n");
    while (true) {
      LockSupport.park();
    }
  }
}
