package statewalk.agent.sandbox;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.file.Path;

/**
 * Refuses what would reach beyond the JVM's temporary folder. {@link Sandbox} makes the JDK call
 * it, so it is loaded with the JDK's own classes, and can use no other class of the agent.
 */
public final class Guard {
  private static final int O_ACCMODE = 3;
  private static final int RANDOM_ACCESS_READ_ONLY = 1;

  private static final boolean IS_LENIENT = Boolean.getBoolean("statewalk.allowSideEffects");

  private static String folder;
  private static volatile String refused;
  private static volatile boolean hasWritten;

  private Guard() {}

  /** Until this is called, everything is allowed. */
  public static void confine() throws IOException {
    folder = new File(System.getProperty("java.io.tmpdir")).getCanonicalPath();
  }

  /** What was refused since the last call, such as {@code write /etc/hosts}, or null. */
  public static String takeRefusal() {
    String what = refused;
    if (what != null) {
      refused = null;
    }
    return what;
  }

  /** Whether anything in the folder was written since the last call. */
  public static boolean takeWritten() {
    boolean was = hasWritten;
    if (was) {
      hasWritten = false;
    }
    return was;
  }

  /** Throws what the caller would get from an operating system that refuses. */
  public static void check(String owner, String method, Object[] arguments) throws IOException {
    try {
      if (folder != null) {
        judge(owner, method, arguments);
      }
    } catch (IOException | SecurityException refusal) {
      if (!isLenient()) {
        throw refusal;
      }
      // It is not repeated in a test either.
      refused = null;
      hasWritten = true;
    }
  }

  /** With --allow-side-effects, it only keeps track. */
  public static boolean isLenient() {
    return IS_LENIENT;
  }

  private static void judge(String owner, String method, Object[] arguments) throws IOException {
    switch (owner) {
      case "Basic" -> write(fileOf(arguments[0]), method);
      case "FileOutputStream" -> write(new File((String) arguments[1]), method);
      case "RandomAccessFile" -> {
        if (((int) arguments[2] & RANDOM_ACCESS_READ_ONLY) == 0) {
          write(new File((String) arguments[1]), method);
        }
      }
      case "File" -> checkFile(method, arguments);
      case "UnixNativeDispatcher" -> checkSystemCall(method, arguments);
      case "ProcessImpl" -> throw new IOException(refuse("start " + ((String[]) arguments[0])[0]));
      case "ProcessHandleImpl" -> throw new SecurityException(refuse("end a process"));
      case "InetAddress" -> throw new UnknownHostException(refuse("look up " + hostIn(arguments)));
      default -> throw new SocketException(refuse(method + " to " + hostIn(arguments)));
    }
  }

  private static void checkFile(String method, Object[] arguments) throws IOException {
    boolean isTemporary = method.equals("createTempFile");
    hasWritten |= isTemporary;
    try {
      for (Object argument : arguments) {
        if (argument instanceof File file) {
          write(isTemporary ? new File(file, "*") : file, method);
        }
      }
    } catch (IOException refusal) {
      if (method.startsWith("create")) {
        throw refusal;
      }
      // The other methods declare no IOException.
      throw new SecurityException(refusal.getMessage());
    }
  }

  /**
   * JDK 17 sets a file's times by a native method, on a descriptor that is only open for reading.
   */
  private static File fileOf(Object attributeView) throws IOException {
    try {
      Field file =
          Class.forName("sun.nio.fs.UnixFileAttributeViews$Basic").getDeclaredField("file");
      file.setAccessible(true);
      return new File(file.get(attributeView).toString());
    } catch (ReflectiveOperationException unknownJdk) {
      throw new IOException(refuse("set a file's times"));
    }
  }

  /** A path may follow the descriptor of the folder that it starts from. */
  private static void checkSystemCall(String method, Object[] arguments) throws IOException {
    if (method.startsWith("open") && ((int) arguments[arguments.length - 2] & O_ACCMODE) == 0) {
      return;
    }
    File start = null;
    boolean hasPath = false;
    for (Object argument : arguments) {
      if (argument instanceof Path || argument instanceof byte[]) {
        String path = argument instanceof byte[] bytes ? new String(bytes) : argument.toString();
        write(new File(path.startsWith("/") ? null : start, path), method);
        hasPath = true;
      }
      start = argument instanceof Integer open && open >= 0 ? new File("/dev/fd/" + open) : null;
    }
    if (!hasPath) {
      write(new File("/dev/fd/" + arguments[0]), method);
    }
  }

  private static void write(File file, String method) throws IOException {
    String path = file.getCanonicalPath();
    if (path.startsWith(folder + File.separator)) {
      hasWritten = true;
    } else if (!(method.equals("open") && path.equals("/dev/null"))
        && !(method.equals("mkdir") && file.exists())) {
      boolean deletes = method.matches("delete.*|unlink.*|rmdir");
      throw new FileNotFoundException(refuse((deletes ? "delete " : "write ") + path));
    }
  }

  private static String hostIn(Object[] arguments) {
    for (int index = 0; index < arguments.length; index++) {
      if (arguments[index] instanceof InetAddress address) {
        boolean hasPort = index + 1 < arguments.length && arguments[index + 1] instanceof Integer;
        return address.getHostAddress() + (hasPort ? ":" + arguments[index + 1] : "");
      } else if (arguments[index] instanceof String || arguments[index] instanceof Path) {
        return arguments[index].toString();
      }
    }
    return "a socket";
  }

  private static String refuse(String what) {
    refused = what;
    return "statewalk does not let a class " + what;
  }
}
