package dev.headcount.analysis.groups;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A list of byte strings. Each lies behind its length in a page, so that none is ever moved. */
final class Names {
  /** How many of a name's bytes a {@link #sortWord} holds. */
  static final int WORD_BYTES = 7;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LENGTHS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

  /** Pages double up to 64 KB. A longer name has a page of its own. */
  private static final int PAGE_BITS = 16;

  /** Each reaches at least a word past its last name. */
  private byte[][] pages = {{}};

  private int lastPage;
  private int used;

  /** For each name, its page's number over the place where it starts. */
  private int[] places = new int[0];

  private int size;

  int size() {
    return size;
  }

  void add(byte[] source, int start, int length) {
    int room = Integer.BYTES + length + Long.BYTES;
    if (room > pages[lastPage].length - used) {
      addPage(room);
    }
    if (size == places.length) {
      places = Arrays.copyOf(places, 2 * size + 16);
    }
    LENGTHS.set(pages[lastPage], used, length);
    used += Integer.BYTES;
    System.arraycopy(source, start, pages[lastPage], used, length);
    places[size++] = lastPage << PAGE_BITS | used;
    used += length;
  }

  byte[] get(int name) {
    return Arrays.copyOfRange(page(name), start(name), start(name) + length(name));
  }

  /** Where a name starts in its page. */
  int start(int name) {
    return places[name] & ((1 << PAGE_BITS) - 1);
  }

  int length(int name) {
    return (int) LENGTHS.get(page(name), start(name) - Integer.BYTES);
  }

  /**
   * Seven bytes of a name from this depth, and then how many of them it has. Among names that agree
   * up to the depth, these words have the names' order when compared without a sign.
   */
  long sortWord(int name, int depth) {
    int length = Math.min(length(name) - depth, WORD_BYTES);
    long word = (long) WORDS.get(page(name), start(name) + depth);
    return (word & ~(-1L >>> (Byte.SIZE * length))) | length;
  }

  /** The depth up to which a name agrees with another, given that it lies in this range. */
  int agreement(int name, byte[] other, int least, int most) {
    int start = start(name);
    int end = Math.min(length(name), most);
    int mismatch = Arrays.mismatch(page(name), start + least, start + end, other, least, end);
    return mismatch < 0 ? end : least + mismatch;
  }

  private byte[] page(int name) {
    return pages[places[name] >>> PAGE_BITS];
  }

  private void addPage(int room) {
    if (lastPage + 1 == 1 << (Integer.SIZE - PAGE_BITS)) {
      throw new GroupLimitException("128 GB for the names of groups");
    }
    int length = Math.max(room, 2 * Math.min(pages[lastPage].length, 1 << (PAGE_BITS - 1)));
    if (lastPage + 1 == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pages.length);
    }
    pages[++lastPage] = new byte[length];
    used = 0;
  }
}
