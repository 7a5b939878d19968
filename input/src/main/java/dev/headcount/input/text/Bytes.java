package dev.headcount.input.text;

import dev.headcount.input.Batch;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches byte arrays a word at a time. An array must reach {@link #PADDING} bytes past the place
 * where a search ends.
 */
public final class Bytes {
  static final int PADDING = Batch.PADDING;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  private Bytes() {}

  /** A word that holds this ASCII character eight times: what the searches look for. */
  public static long pattern(int character) {
    return character * ONES;
  }

  /** The first place from {@code from} that holds the character, which must be there. */
  public static int find(byte[] bytes, int from, long pattern) {
    for (int at = from; ; at += Long.BYTES) {
      long found = firstZero(word(bytes, at) ^ pattern);
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  /** The first place that holds either character, one of which must be there. */
  public static int find(byte[] bytes, int from, long first, long second) {
    for (int at = from; ; at += Long.BYTES) {
      long word = word(bytes, at);
      long found = firstZero(word ^ first) | firstZero(word ^ second);
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  /** The first place that holds any of the characters, one of which must be there. */
  public static int find(byte[] bytes, int from, long first, long second, long third) {
    for (int at = from; ; at += Long.BYTES) {
      long word = word(bytes, at);
      long found = firstZero(word ^ first) | firstZero(word ^ second) | firstZero(word ^ third);
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  /** In a {@link Batch}'s bytes, the first place of either ASCII character, or else {@code to}. */
  public static int findEither(byte[] bytes, int from, int to, char one, char other) {
    int at = from;
    long found;
    do {
      long word = word(bytes, at);
      found = firstZero(word ^ pattern(one)) | firstZero(word ^ pattern(other));
      at += Long.numberOfTrailingZeros(found) >>> 3;
    } while (found == 0 && at < to);
    return Math.min(at, to);
  }

  /** The first place whose byte is not one of these ASCII characters. There must be one. */
  public static int skipRange(byte[] bytes, int from, char lowest, char highest) {
    for (int at = from; ; at += Long.BYTES) {
      long word = word(bytes, at);
      long low = word & ~HIGH_BITS;
      long below = ~(low + pattern(0x80 - lowest));
      long above = low + pattern(0x7f - highest);
      long outside = (below | above | word) & HIGH_BITS;
      if (outside != 0) {
        return at + (Long.numberOfTrailingZeros(outside) >>> 3);
      }
    }
  }

  /** The first place in the range that holds the byte, or -1. Needs no padding. */
  public static int indexOf(byte[] bytes, int from, int to, int wanted) {
    for (int at = from; at < to; at++) {
      if (bytes[at] == wanted) {
        return at;
      }
    }
    return -1;
  }

  /** The last place in the range that holds the byte, or -1. Needs no padding. */
  public static int lastIndexOf(byte[] bytes, int from, int to, int wanted) {
    for (int at = to - 1; at >= from; at--) {
      if (bytes[at] == wanted) {
        return at;
      }
    }
    return -1;
  }

  public static int count(byte[] bytes, int from, int to, int wanted) {
    int count = 0;
    for (int at = from; at < to; at++) {
      count += bytes[at] == wanted ? 1 : 0;
    }
    return count;
  }

  /** Where a line ends without the carriage returns before its line feed. */
  public static int withoutReturns(byte[] bytes, int start, int lineEnd) {
    // The usual cases stand outside the loop, which is slow to enter once it is compiled.
    if (lineEnd == start || bytes[lineEnd - 1] != '\r') {
      return lineEnd;
    }
    int end = lineEnd - 1;
    while (end > start && bytes[end - 1] == '\r') {
      end--;
    }
    return end;
  }

  /** The place after a byte-order mark at {@code at}, or {@code at} if there is none. */
  public static int afterByteOrderMark(byte[] bytes, int at) {
    return (word(bytes, at) & 0xffffff) == 0xbfbbef ? at + 3 : at;
  }

  /** Whether the range holds nothing but spaces and tabs. */
  public static boolean isBlank(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      if (bytes[at] != ' ' && bytes[at] != '\t') {
        return false;
      }
    }
    return true;
  }

  public static long word(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  /** The bits of a {@link #word} that hold so many of its first bytes: none, some or all. */
  public static long mask(int length) {
    return length >= Long.BYTES ? -1 : ~(-1L << (Byte.SIZE * Math.max(length, 0)));
  }

  /** Sets the top bit of the word's lowest zero byte, and maybe of higher bytes. */
  private static long firstZero(long word) {
    return (word - ONES) & ~word & HIGH_BITS;
  }
}
