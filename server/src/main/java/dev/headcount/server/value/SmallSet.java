package dev.headcount.server.value;

import java.util.Arrays;
import java.util.Iterator;

/**
 * A set that is one array, which never changes. The table holds that array as it holds a string's,
 * so the set needs no object. Its first byte tells it apart: no UTF-8 text starts with these.
 */
public abstract sealed class SmallSet implements SetValue permits IntegerSet, PackedSet {
  /** The first byte of a {@link PackedSet}. That of an {@link IntegerSet} is 1 to 8 higher. */
  static final byte MARK = (byte) 0xf7;

  final byte[] bytes;

  SmallSet(byte[] bytes) {
    this.bytes = bytes;
  }

  public static boolean isMarked(byte[] bytes) {
    return bytes.length > 0 && bytes[0] < 0 && bytes[0] >= MARK;
  }

  public static SmallSet ofMarked(byte[] bytes) {
    return bytes[0] == MARK ? new PackedSet(bytes) : new IntegerSet(bytes);
  }

  /** The array for the table to hold, which must not be changed. */
  public final byte[] marked() {
    return bytes;
  }

  @Override
  public final long memoryBytes() {
    return Value.arrayBytes(bytes.length);
  }

  @Override
  public final Iterator<Key> iterator() {
    return new Iterator<>() {
      private int place = first();

      @Override
      public boolean hasNext() {
        return place < bytes.length;
      }

      @Override
      public Key next() {
        Key member = memberAt(place);
        place = after(place);
        return member;
      }
    };
  }

  /** The first member's place in the array. */
  abstract int first();

  /** The place of the next member, or the array's length. */
  abstract int after(int place);

  abstract Key memberAt(int place);

  /** A copy of the array that lacks this many bytes at this place. */
  final byte[] cut(int at, int count) {
    byte[] rest = Arrays.copyOf(bytes, bytes.length - count);
    System.arraycopy(bytes, at + count, rest, at, rest.length - at);
    return rest;
  }
}
