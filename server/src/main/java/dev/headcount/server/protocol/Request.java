package dev.headcount.server.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.server.value.Integers;
import dev.headcount.server.value.Key;
import dev.headcount.sketch.ValueHash;
import java.util.Arrays;
import java.util.Locale;

/**
 * A command's name, at 0, and its arguments. They are views of the connection's buffer, valid until
 * the command returns.
 */
public final class Request {
  public static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";

  private static final byte[] NO_BYTES = {};
  private static final int FIRST_ELEMENT = 2;
  private static final int KEPT_ARGUMENTS = 1024;

  private byte[] buffer = NO_BYTES;
  private int base;

  /** Each argument's offset from the base, then its length. */
  private int[] spans = new int[16];

  private int count;

  /** The hashes of the arguments from the third up to this one, where they were kept. */
  private int hashed = FIRST_ELEMENT;

  private long[] hashes = {};

  /** 0 unless it was noted. */
  private int keyHash;

  private int keyHint;
  private int command = -1;

  Request() {}

  /** How many parts there are, the name included. */
  public int count() {
    return count;
  }

  /** About how many bytes it was sent in. */
  public int size() {
    return spans[2 * count - 2] + spans[2 * count - 1];
  }

  public byte[] buffer() {
    return buffer;
  }

  public int offset(int index) {
    return base + spans[2 * index];
  }

  public int length(int index) {
    return spans[2 * index + 1];
  }

  public Key key(int index) {
    return index == 1 && keyHash != 0
        ? new Key(buffer, offset(index), length(index), keyHash, keyHint)
        : new Key(buffer, offset(index), length(index));
  }

  /** Keeps what is known of the first argument for {@link #key}. */
  public void noteKey(int hash, int hint) {
    keyHash = hash;
    keyHint = hint;
  }

  /** The argument's {@link ValueHash}. */
  public long hash(int index) {
    return index >= FIRST_ELEMENT && index < hashed ? hashes[index] : hashAnew(index);
  }

  /** Hashes the next argument after the key, and keeps the result for {@link #hash}. */
  public long hashNextElement() {
    if (hashes.length < count) {
      hashes = Arrays.copyOf(hashes, spans.length / 2);
    }
    long hash = hashAnew(hashed);
    hashes[hashed++] = hash;
    return hash;
  }

  /** What {@link #noteCommand} was given, or -1. */
  public int command() {
    return command;
  }

  /** Keeps a number that stands for the command, so that its name is looked up once. */
  public void noteCommand(int number) {
    command = number;
  }

  private long hashAnew(int index) {
    return ValueHash.of(buffer, offset(index), length(index));
  }

  /** A copy of the argument. */
  public byte[] bytes(int index) {
    return Arrays.copyOfRange(buffer, offset(index), offset(index) + length(index));
  }

  /** The argument with one character for each byte. */
  public String text(int index) {
    return new String(buffer, offset(index), length(index), ISO_8859_1);
  }

  /** The argument's first 128 bytes, to be quoted in an error. */
  public String excerpt(int index) {
    return new String(buffer, offset(index), Math.min(128, length(index)), ISO_8859_1);
  }

  /** The argument in lower case, to be compared with the names of options. */
  public String word(int index) {
    return excerpt(index).toLowerCase(Locale.ROOT);
  }

  /** Whether the argument is this lower-case word, in any letter case. It makes no string. */
  public boolean is(int index, String word) {
    if (length(index) != word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if ((buffer[offset(index) + i] | 0x20) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** The argument as a number, or else Redis's usual error. */
  public long integer(int index) {
    return integer(index, NOT_AN_INTEGER);
  }

  /** The argument as a number, or else this error. */
  public long integer(int index, String error) {
    long number = Integers.parse(buffer, offset(index), length(index));
    return number != Integers.NONE ? number : parseInteger(excerpt(index), error);
  }

  /** Reads a number as Redis does: with no plus sign, space or leading zero. */
  public static long parseInteger(String text, String error) {
    try {
      long value = Long.parseLong(text);
      if (Long.toString(value).equals(text)) {
        return value;
      }
    } catch (NumberFormatException e) {
      throw new ErrorReply(error);
    }
    throw new ErrorReply(error);
  }

  /** A request that outlasts the connection's buffer. */
  public Request copy() {
    var copy = new Request();
    copy.buffer = Arrays.copyOfRange(buffer, base, offset(count - 1) + length(count - 1));
    copy.spans = Arrays.copyOf(spans, 2 * count);
    copy.count = count;
    return copy;
  }

  /** About the heap that a copy takes. */
  public long memoryBytes() {
    return 80L + size() + 8L * count;
  }

  void clear() {
    count = 0;
    command = -1;
    hashed = FIRST_ELEMENT;
    keyHash = 0;
    if (spans.length > 2 * KEPT_ARGUMENTS) {
      spans = new int[2 * KEPT_ARGUMENTS];
    }
  }

  void add(int offset, int length) {
    if (2 * count == spans.length) {
      spans = Arrays.copyOf(spans, 4 * count);
    }
    spans[2 * count] = offset;
    spans[2 * count + 1] = length;
    count++;
  }

  void locate(byte[] buffer, int base) {
    // Storing a reference costs the garbage collector's barrier, and this one seldom changes.
    if (this.buffer != buffer) {
      this.buffer = buffer;
    }
    this.base = base;
  }

  /** Lets go of the buffer, which may be large. */
  void forget() {
    buffer = NO_BYTES;
  }
}
