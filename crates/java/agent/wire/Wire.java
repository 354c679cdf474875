package statewalk.agent.wire;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * The channel to statewalk, whose other end is wire.rs. It is two inherited pipes, which neither
 * the class's standard streams nor an interrupt can disturb.
 */
public final class Wire {
  private static final byte ANSWER = 'A';
  private static final byte OUTCOME = 'T';
  private static final byte NOTE = 'J';
  private static final byte END = 'E';
  private static final byte HEARTBEAT = 'P';
  private static final int ANSWER_BYTES = 19;

  private final DataInputStream input;
  private final OutputStream output;
  private final ByteBuffer pending = ByteBuffer.allocate(1 << 16);

  public Wire() throws IOException {
    input = new DataInputStream(new BufferedInputStream(new FileInputStream("/dev/fd/3")));
    output = new FileOutputStream("/dev/fd/4");
  }

  public int readInt() throws IOException {
    return input.readInt();
  }

  public int[] readInts() throws IOException {
    int[] numbers = new int[readInt()];
    for (int index = 0; index < numbers.length; index++) {
      numbers[index] = readInt();
    }
    return numbers;
  }

  public List<int[]> readRoutes() throws IOException {
    List<int[]> routes = new ArrayList<>();
    for (int left = readInt(); left > 0; left--) {
      routes.add(readInts());
    }
    return routes;
  }

  /** A text is sent as its code points. */
  public String readText() throws IOException {
    int[] text = readInts();
    return new String(text, 0, text.length);
  }

  public List<String> readTexts() throws IOException {
    return readRoutes().stream().map(text -> new String(text, 0, text.length)).toList();
  }

  /** A fault goes ahead of its answer. */
  public synchronized void send(Answer answer) {
    if (answer.fault() != null) {
      send(Map.of("fault", answer.fault().describe()));
    }
    put(ANSWER, answer);
  }

  /** For a baseline: an answer, and its outcomes in words. */
  public synchronized void send(Answer answer, List<String> texts) {
    put(OUTCOME, answer);
    makeRoom(1);
    pending.put((byte) texts.size());
    for (String text : texts) {
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      makeRoom(Short.BYTES + bytes.length);
      pending.putShort((short) bytes.length).put(bytes);
    }
  }

  public synchronized void send(Map<String, ?> note) {
    byte[] json = toJson(note).getBytes(StandardCharsets.UTF_8);
    makeRoom(1 + Integer.BYTES);
    pending.put(NOTE).putInt(json.length);
    flush();
    write(json, json.length);
  }

  public synchronized void endReply() {
    signal(END);
  }

  /** Tells statewalk that the JVM is alive, and ends the JVM if statewalk is gone. */
  synchronized void heartbeat() {
    signal(HEARTBEAT);
  }

  public synchronized void flush() {
    write(pending.array(), pending.position());
    pending.clear();
  }

  /** Ends the JVM without running the class's shutdown hooks, which might never return. */
  public synchronized void halt() {
    flush();
    Runtime.getRuntime().halt(0);
  }

  private void put(byte tag, Answer answer) {
    makeRoom(ANSWER_BYTES);
    pending.put(tag).put((byte) answer.ending().ordinal()).put((byte) (answer.changed() ? 1 : 0));
    pending.putLong(answer.state()).putLong(answer.result());
  }

  private void signal(byte tag) {
    makeRoom(1);
    pending.put(tag);
    flush();
  }

  private void makeRoom(int bytes) {
    if (pending.remaining() < bytes) {
      flush();
    }
  }

  private void write(byte[] bytes, int length) {
    try {
      output.write(bytes, 0, length);
    } catch (IOException statewalkIsGone) {
      Runtime.getRuntime().halt(0);
    }
  }

  /** Writes maps, collections, strings, numbers and booleans. The JDK has no writer. */
  private static String toJson(Object value) {
    if (value instanceof Map<?, ?> map) {
      StringJoiner members = new StringJoiner(",", "{", "}");
      map.forEach((key, member) -> members.add(toJson(key) + ":" + toJson(member)));
      return members.toString();
    }
    if (value instanceof Collection<?> collection) {
      StringJoiner items = new StringJoiner(",", "[", "]");
      collection.forEach(item -> items.add(toJson(item)));
      return items.toString();
    }
    return value instanceof String text ? quote(text) : String.valueOf(value);
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char letter : text.toCharArray()) {
      if (letter == '"' || letter == '\\') {
        quoted.append('\\').append(letter);
      } else if (letter < ' ') {
        quoted.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
      } else {
        quoted.append(letter);
      }
    }
    return quoted.append('"').toString();
  }
}
