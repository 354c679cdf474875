package innocent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

public class Scribbles {
  public void write() throws IOException {
    Path file = Files.writeString(Path.of("scribble"), "x");
    assert false : file.toAbsolutePath();
  }
}
