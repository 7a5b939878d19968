package dev.headcount.server.keyspace;

import dev.headcount.server.value.Key;
import java.util.Arrays;

/**
 * Short names with their short strings, side by side in shared arrays. As objects, millions of them
 * would keep the garbage collector busier than the commands that made them.
 */
final class PackedKeys {
  /*
   * A record is the two lengths in a byte each, the name and the string, padded to a whole number of
   * steps. That number names its shelf, which holds records of one size without gaps: the last one
   * moves into the place of one that is removed. A place is a shelf over an index in it.
   */

  /** No record's place. */
  static final int NOWHERE = 0;

  private static final int LENGTH_BYTES = 2;
  private static final int STEP_BYTES = 16;
  private static final int SHELVES = 16;
  private static final int INDEX_BITS = 27;
  private static final int INDEX_MASK = (1 << INDEX_BITS) - 1;
  private static final int PAGE_RECORDS = 64;

  private final byte[][][] pages = new byte[SHELVES + 1][0][];
  private final int[] sizes = new int[SHELVES + 1];

  /** The bytes of a record with these lengths, or 0 if they are too long for one. */
  static int recordBytes(int nameLength, long stringLength) {
    long steps = (LENGTH_BYTES + STEP_BYTES - 1 + stringLength + nameLength) / STEP_BYTES;
    return steps > SHELVES ? 0 : STEP_BYTES * (int) steps;
  }

  static int recordBytes(int place) {
    return STEP_BYTES * shelf(place);
  }

  /**
   * Writes a record over the one in this place if that has the same size, or else in a new place.
   * Returns where it is, or {@link #NOWHERE} if it cannot be packed.
   */
  int put(int former, byte[] name, byte[] string) {
    int shelf = recordBytes(name.length, string.length) / STEP_BYTES;
    if (shelf == 0 || sizes[shelf] == INDEX_MASK) {
      return NOWHERE;
    }
    int place = shelf(former) == shelf ? former : append(shelf);
    byte[] page = page(place);
    int at = start(place);
    page[at] = (byte) name.length;
    page[at + 1] = (byte) string.length;
    System.arraycopy(name, 0, page, at + LENGTH_BYTES, name.length);
    System.arraycopy(string, 0, page, at + LENGTH_BYTES + name.length, string.length);
    return place;
  }

  boolean isNamed(int place, Key key) {
    return key.is(page(place), start(place) + LENGTH_BYTES, nameLength(place));
  }

  /** A view of the name, valid until the next change. */
  Key key(int place) {
    return new Key(page(place), start(place) + LENGTH_BYTES, nameLength(place));
  }

  int nameLength(int place) {
    return page(place)[start(place)] & 0xff;
  }

  byte[] name(int place) {
    int from = start(place) + LENGTH_BYTES;
    return Arrays.copyOfRange(page(place), from, from + nameLength(place));
  }

  byte[] string(int place) {
    byte[] page = page(place);
    int from = start(place) + LENGTH_BYTES + nameLength(place);
    return Arrays.copyOfRange(page, from, from + (page[start(place) + 1] & 0xff));
  }

  /** The place of the record that {@link #remove} would move into this one. */
  int lastBeside(int place) {
    return (place & ~INDEX_MASK) | (sizes[shelf(place)] - 1);
  }

  void remove(int place) {
    int last = lastBeside(place);
    System.arraycopy(page(last), start(last), page(place), start(place), recordBytes(place));
    byte[][] shelf = pages[shelf(place)];
    // One empty page is kept, so that a key that comes and goes does not make one each time.
    int spare = --sizes[shelf(place)] / PAGE_RECORDS + 2;
    if (spare < shelf.length) {
      shelf[spare] = null;
    }
  }

  private int append(int shelf) {
    int page = sizes[shelf] / PAGE_RECORDS;
    if (page == pages[shelf].length) {
      pages[shelf] = Arrays.copyOf(pages[shelf], 2 * page + 1);
    }
    if (pages[shelf][page] == null) {
      pages[shelf][page] = new byte[PAGE_RECORDS * STEP_BYTES * shelf];
    }
    return shelf << INDEX_BITS | sizes[shelf]++;
  }

  private byte[] page(int place) {
    return pages[shelf(place)][(place & INDEX_MASK) / PAGE_RECORDS];
  }

  private static int start(int place) {
    return (place & (PAGE_RECORDS - 1)) * recordBytes(place);
  }

  private static int shelf(int place) {
    return place >>> INDEX_BITS;
  }
}
