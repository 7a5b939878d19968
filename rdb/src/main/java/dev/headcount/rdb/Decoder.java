package dev.headcount.rdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.LongConsumer;

/** Reads the format's numbers and strings, and keeps their checksum. It never reads ahead. */
final class Decoder {
  static final int LENGTH_32 = 0x80;
  static final int LENGTH_64 = 0x81;

  private static final int INTEGER_8 = 0xc0;
  private static final int INTEGER_16 = 0xc1;
  private static final int INTEGER_32 = 0xc2;
  private static final int COMPRESSED = 0xc3;

  /** The longest string of Redis's and of ours. */
  private static final int MAX_STRING_BYTES = 512 << 20;

  /** A length may be damaged, so it gets no more memory than this until its bytes arrive. */
  private static final int TRUSTED_BYTES = 1 << 20;

  /** Reads one element of a sequence. */
  interface Element {
    void read() throws IOException;
  }

  private final InputStream in;
  private final LongConsumer allocating;
  private byte[] passed = {};
  private long position;
  private long checksum;

  /** Tells {@code allocating} how many bytes a compressed or a long string is about to take. */
  Decoder(InputStream in, LongConsumer allocating) {
    this.in = in;
    this.allocating = allocating;
  }

  /** Says that a value is about to take this many bytes. */
  void announce(long bytes) {
    allocating.accept(bytes);
  }

  long checksum() {
    return checksum;
  }

  int oneByte() throws IOException {
    int value = in.read();
    if (value < 0) {
      throw cut();
    }
    position++;
    checksum = Crc64.update(checksum, value);
    return value;
  }

  long littleEndian(int bytes) throws IOException {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (long) oneByte() << (8 * i);
    }
    return value;
  }

  /** An unsigned number, written in 6, 14, 32 or 64 bits. */
  long number() throws IOException {
    return number(oneByte());
  }

  void skipNumbers(int count) throws IOException {
    for (int i = 0; i < count; i++) {
      number();
    }
  }

  /** Reads a count, and then that many elements. */
  void sequence(Element element) throws IOException {
    for (long left = atMost(number(), Long.MAX_VALUE); left > 0; left--) {
      element.read();
    }
  }

  byte[] string() throws IOException {
    int first = oneByte();
    return switch (first) {
      case INTEGER_8 -> decimal((byte) oneByte());
      case INTEGER_16 -> decimal((short) littleEndian(2));
      case INTEGER_32 -> decimal((int) littleEndian(4));
      case COMPRESSED -> compressedString();
      default -> bytes(stringLength(number(first)));
    };
  }

  /** Takes no memory, however long the string is. */
  void skipString() throws IOException {
    int first = oneByte();
    switch (first) {
      case INTEGER_8, INTEGER_16, INTEGER_32 -> skip(1L << (first - INTEGER_8));
      case COMPRESSED -> {
        long packed = number();
        number();
        skip(packed);
      }
      default -> skip(number(first));
    }
  }

  byte[] bytes(int length) throws IOException {
    if (length > TRUSTED_BYTES) {
      allocating.accept(length);
    }
    byte[] bytes = new byte[Math.min(length, TRUSTED_BYTES)];
    fill(bytes, 0, bytes.length);
    while (bytes.length < length) {
      int filled = bytes.length;
      bytes = Arrays.copyOf(bytes, (int) Math.min(length, 4L * filled));
      fill(bytes, filled, bytes.length);
    }
    return bytes;
  }

  void skip(long length) throws IOException {
    if (passed.length == 0) {
      passed = new byte[16 << 10];
    }
    for (long left = atMost(length, Long.MAX_VALUE); left > 0; left -= passed.length) {
      fill(passed, 0, (int) Math.min(left, passed.length));
    }
  }

  long atMost(long number, long most) throws RdbException {
    if (number < 0 || number > most) {
      throw damaged(tooLarge(number));
    }
    return number;
  }

  RdbException damaged(String cause) {
    return failure("is damaged", cause);
  }

  RdbException failure(String state, String cause) {
    return new RdbException("the RDB data " + state + ": " + cause + ", at byte " + position);
  }

  private long number(int first) throws IOException {
    if (first < LENGTH_32) {
      return first < 0x40 ? first : (first & 0x3f) << 8 | oneByte();
    }
    return switch (first) {
      case LENGTH_32 -> Long.reverseBytes(littleEndian(4)) >>> 32;
      case LENGTH_64 -> Long.reverseBytes(littleEndian(8));
      default -> throw damaged("no length starts with the byte " + first);
    };
  }

  /** A Redis can be set to allow longer strings, so one is not always damage. */
  private int stringLength(long length) throws RdbException {
    if (length < 0 || length > MAX_STRING_BYTES) {
      throw failure("is damaged, or has a string of over 512 MiB", tooLarge(length));
    }
    return (int) length;
  }

  private static String tooLarge(long number) {
    return "the number " + Long.toUnsignedString(number) + " is too large";
  }

  private byte[] compressedString() throws IOException {
    int packedLength = stringLength(number());
    int length = stringLength(atMost(number(), (long) packedLength * Lzf.MAX_EXPANSION));
    byte[] packed = bytes(packedLength);
    allocating.accept(length);
    byte[] string = new byte[length];
    if (!Lzf.unpack(packed, string)) {
      throw damaged("a compressed string is invalid");
    }
    return string;
  }

  private void fill(byte[] bytes, int from, int to) throws IOException {
    int count = in.readNBytes(bytes, from, to - from);
    position += count;
    if (count < to - from) {
      throw cut();
    }
    checksum = Crc64.update(checksum, bytes, from, to);
  }

  private RdbException cut() {
    return new RdbException("the RDB data is cut short: it ends after " + position + " bytes");
  }

  private static byte[] decimal(int number) {
    return Integer.toString(number).getBytes(US_ASCII);
  }
}
