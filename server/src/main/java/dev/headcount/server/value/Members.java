package dev.headcount.server.value;

import java.util.AbstractCollection;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.stream.StreamSupport;

/**
 * A list of members in one array, as a large set holds them and as files store them. Each starts
 * with twice its length, seven bits a byte, low bits first. The lowest bit marks one that was
 * removed, which keeps its place and is never stored.
 */
public final class Members implements Iterable<Key> {
  private static final int MAX_BYTES = 1 << 30;
  private static final int REMOVED = 1;
  private static final byte[] NOTHING = {};

  private byte[] bytes;
  private int end;
  private int size;
  private int removedBytes;

  /** A set cannot take another member. */
  public static final class TooLargeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private TooLargeException() {
      super("a set's members may take at most 1 GiB");
    }
  }

  public Members() {
    bytes = NOTHING;
  }

  /** Reads what {@link #toBytes} wrote, and takes it over. */
  public Members(byte[] bytes) {
    this.bytes = bytes;
    end = bytes.length;
    int place = 0;
    for (; place < end; place = next(place)) {
      if (isRemoved(place) || next(place) <= place || next(place) > end) {
        throw new IllegalArgumentException("a set's members are damaged");
      }
      size++;
    }
  }

  private Members(byte[] bytes, int size) {
    this.bytes = bytes;
    this.size = size;
    end = bytes.length;
  }

  public static Members of(Iterable<Key> members) {
    var list = new Members();
    members.forEach(list::add);
    return list;
  }

  public static Members ofArrays(Collection<byte[]> members) {
    var list = new Members();
    members.forEach(member -> list.add(new Key(member)));
    return list;
  }

  /** How many there are, without those that were removed. */
  public int size() {
    return size;
  }

  /** Appends a member, and returns its place. */
  public int add(Key member) {
    int place = end;
    int header = member.length() << 1;
    int start = place + headerBytes(header);
    long needed = (long) start + member.length();
    if (needed > bytes.length) {
      grow(needed);
    }
    for (int at = place; at < start; at++, header >>>= 7) {
      bytes[at] = (byte) (at + 1 < start ? header | 0x80 : header);
    }
    System.arraycopy(member.buffer(), member.offset(), bytes, start, member.length());
    end = (int) needed;
    size++;
    return place;
  }

  /** The bytes of the members, which later changes leave alone. */
  public byte[] toBytes() {
    byte[] kept = new byte[end - removedBytes];
    int filled = 0;
    int from = 0;
    for (int place = 0; from - filled < removedBytes; place = next(place)) {
      if (isRemoved(place)) {
        System.arraycopy(bytes, from, kept, filled, place - from);
        filled += place - from;
        from = next(place);
      }
    }
    System.arraycopy(bytes, from, kept, filled, end - from);
    return kept;
  }

  /** A view that gives each member as an array of its own. */
  public Collection<byte[]> asArrays() {
    return new AbstractCollection<>() {
      @Override
      public Iterator<byte[]> iterator() {
        return StreamSupport.stream(Members.this.spliterator(), false).map(Key::toBytes).iterator();
      }

      @Override
      public int size() {
        return size;
      }
    };
  }

  @Override
  public Iterator<Key> iterator() {
    return new Iterator<>() {
      private int place = skipRemoved(0);

      @Override
      public boolean hasNext() {
        return place < end;
      }

      @Override
      public Key next() {
        Key member = at(place);
        place = skipRemoved(member.offset() + member.length());
        return member;
      }
    };
  }

  /** A list without the removed members, and with no room to spare. */
  Members compactCopy() {
    return new Members(toBytes(), size);
  }

  /** The place of the next member to be added. */
  int end() {
    return end;
  }

  int capacity() {
    return bytes.length;
  }

  int removedBytes() {
    return removedBytes;
  }

  long memoryBytes() {
    return 32 + Value.arrayBytes(bytes.length);
  }

  Key at(int place) {
    int header = header(place);
    return new Key(bytes, place + headerBytes(header), header >>> 1);
  }

  boolean isAt(int place, Key member) {
    int header = header(place);
    return member.is(bytes, place + headerBytes(header), header >>> 1);
  }

  /** The place after this one. */
  int next(int place) {
    int header = header(place);
    return place + headerBytes(header) + (header >>> 1);
  }

  boolean isRemoved(int place) {
    return (bytes[place] & REMOVED) != 0;
  }

  void setRemoved(int place, boolean isRemoved) {
    if (isRemoved != isRemoved(place)) {
      int sign = isRemoved ? 1 : -1;
      bytes[place] ^= REMOVED;
      size -= sign;
      removedBytes += sign * (next(place) - place);
    }
  }

  /** Goes back to an earlier end and capacity. No member since then may be removed. */
  void truncate(int formerEnd, int formerCapacity) {
    for (int place = formerEnd; place < end; place = next(place)) {
      size--;
    }
    end = formerEnd;
    if (bytes.length > formerCapacity) {
      bytes = Arrays.copyOf(bytes, formerCapacity);
    }
  }

  private void grow(long needed) {
    if (needed > MAX_BYTES) {
      throw new TooLargeException();
    }
    // The spare room counts towards the memory limit, so it is small.
    bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(needed, end * 9L / 8 + 24)));
  }

  private int skipRemoved(int from) {
    int place = from;
    while (place < end && isRemoved(place)) {
      place = next(place);
    }
    return place;
  }

  private int header(int place) {
    int header = bytes[place] & 0x7f;
    for (int at = place, shift = 7; bytes[at] < 0; shift += 7) {
      header |= (bytes[++at] & 0x7f) << shift;
    }
    return header;
  }

  private static int headerBytes(int header) {
    return header < 0x80 ? 1 : (38 - Integer.numberOfLeadingZeros(header)) / 7;
  }
}
