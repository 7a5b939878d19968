package dev.headcount.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Objects;

/**
 * One value, one hash: the rule that lets sketches from Java, files, Redis and Spark merge without
 * counting anything twice.
 *
 * <p>A value's hash is MurmurHash64A, with Redis's seed {@code 0xadc83b19}, over its bytes:
 *
 * <ul>
 *   <li>Text is UTF-8.
 *   <li>An integer of any width is its decimal text, so {@code 42}, {@code 42L} and {@code "42"}
 *       are one value.
 *   <li>A whole-valued double or decimal is that integer. Any other double is its eight
 *       little-endian IEEE bytes, with a single NaN. Any other decimal is its plain text without
 *       trailing zeros.
 *   <li>A boolean is {@code true} or {@code false}.
 *   <li>A value of several parts is a {@link CompositeKey}.
 * </ul>
 *
 * <p>The hash is public and can be inverted: it spreads honest values evenly, but whoever chooses
 * the values can choose the count.
 */
public final class ValueHash {
  /** Past this, the JDK's vectorised copy beats reading a string's characters one by one. */
  private static final int SHORT_TEXT = 16;

  private ValueHash() {}

  /** The hash of these bytes. */
  public static long of(byte[] bytes) {
    return hash(bytes, 0, bytes.length);
  }

  /** The hash of {@code length} bytes from {@code offset}. */
  public static long of(byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    return hash(bytes, offset, length);
  }

  /** The hash of this text's UTF-8 bytes. An unpaired surrogate is {@code ?}, as in the JDK. */
  public static long of(String text) {
    int length = text.length();
    if (length <= SHORT_TEXT) {
      long first = 0;
      long second = 0;
      int seen = 0;
      for (int i = length - 1; i >= 8; i--) {
        char c = text.charAt(i);
        seen |= c;
        second = second << 8 | c;
      }
      for (int i = Math.min(length, 8) - 1; i >= 0; i--) {
        char c = text.charAt(i);
        seen |= c;
        first = first << 8 | c;
      }
      if (seen < 0x80) {
        long state = Murmur.start(length);
        if (length >= 8) {
          state = Murmur.word(state, first);
          first = second;
        }
        if (length == 16) {
          state = Murmur.word(state, first);
        } else if ((length & 7) != 0) {
          state = Murmur.tail(state, first);
        }
        return Murmur.finish(state);
      }
    }
    return of(text.getBytes(UTF_8));
  }

  /** The hash of this character as text. */
  public static long of(char character) {
    return of(String.valueOf(character));
  }

  /** The hash of this integer's decimal text. */
  public static long of(long integer) {
    return integer >= 0 && integer < DecimalText.TWO_WORD_LIMIT
        ? DecimalText.hash(integer)
        : of(bytes(integer));
  }

  /** The hash of the integer that this number equals, or else of its IEEE bytes. */
  public static long of(double number) {
    if (isWhole(number)) {
      return Math.abs(number) < 0x1p63 ? of((long) number) : of(bytes(number));
    }
    return Murmur.finish(Murmur.word(Murmur.start(Long.BYTES), Double.doubleToLongBits(number)));
  }

  /** The hash of this number's plain text without trailing zeros after the point. */
  public static long of(BigDecimal number) {
    return of(bytes(number));
  }

  /** The hash of the text {@code true} or {@code false}. */
  public static long of(boolean truth) {
    return of(String.valueOf(truth));
  }

  static byte[] bytes(long integer) {
    return Long.toString(integer).getBytes(UTF_8);
  }

  static byte[] bytes(double number) {
    if (isWhole(number)) {
      return bytes(new BigDecimal(number));
    }
    byte[] bits = new byte[Long.BYTES];
    LittleEndian.putLong(bits, 0, Double.doubleToLongBits(number));
    return bits;
  }

  static byte[] bytes(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString().getBytes(UTF_8);
  }

  private static boolean isWhole(double number) {
    return number == Math.rint(number) && Double.isFinite(number);
  }

  private static long hash(byte[] bytes, int offset, int length) {
    long state = Murmur.start(length);
    int end = offset + length;
    int rest = length & 7;
    if (length >= 8) {
      // The first two words stand outside the loop: most values end there, and entering a
      // compiled loop costs more than hashing them.
      state = Murmur.word(state, LittleEndian.getLong(bytes, offset));
      if (length >= 16) {
        state = Murmur.word(state, LittleEndian.getLong(bytes, offset + 8));
        for (int at = offset + 16; at <= end - 8; at += 8) {
          state = Murmur.word(state, LittleEndian.getLong(bytes, at));
        }
      }
    }
    if (rest != 0) {
      state = Murmur.tail(state, lastBytes(bytes, end, rest));
    }
    return Murmur.finish(state);
  }

  /** The one to seven bytes before {@code end}: one load wherever a whole word ends there. */
  private static long lastBytes(byte[] bytes, int end, int count) {
    if (end >= 8) {
      return LittleEndian.getLong(bytes, end - 8) >>> (-8 * count);
    }
    long word = 0;
    for (int i = 1; i <= count; i++) {
      word = word << 8 | (bytes[end - i] & 0xff);
    }
    return word;
  }
}
