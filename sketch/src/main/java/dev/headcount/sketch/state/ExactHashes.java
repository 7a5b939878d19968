package dev.headcount.sketch.state;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;

/** Whole hashes in an open-addressed table that is at most two thirds full. */
public final class ExactHashes implements SketchState {
  /** The most that a sketch may keep. */
  public static final int MAX_SIZE = 100_000_000;

  private static final long[] NO_SLOTS = new long[2];

  /** A table of this many slots no longer fits the processor's cache. */
  private static final int LARGE = 1 << 18;

  /** A power of two long; 0 marks a free slot. */
  private long[] slots = NO_SLOTS;

  /**
   * Odd, and new for each table. So no input can be made to crowd one part of it, and neither can
   * the order in which another table gives its hashes. A large table keeps it when it grows, which
   * then takes one sweep of memory, unless it was copied from another.
   */
  private long spread;

  private boolean isSpreadCopied;

  private boolean hasZero;
  private int size;

  /** A table of these hashes, which may repeat. It overwrites the array. */
  public static ExactHashes of(long[] hashes) {
    var exact = new ExactHashes();
    if (hashes.length > 0) {
      exact.reserve(hashes.length);
    }
    for (int left = hashes.length, step = 0; left > 0; step++) {
      left = exact.place(hashes, left, step);
    }
    return exact.slots.length > 4 && holds(exact.slots.length / 2, exact.size)
        ? of(exact.hashes())
        : exact;
  }

  /**
   * Tries one slot for each hash, this many steps past its first. Those that find another hash
   * there move to the start of the array, and their number is returned. Adding them one by one
   * would mispredict a branch for every third.
   */
  private int place(long[] hashes, int count, int step) {
    long[] table = slots;
    int mask = table.length - 1;
    int left = 0;
    long placed = 0;
    for (int i = 0; i < count; i++) {
      long hash = hashes[i];
      if (hash == 0) {
        add(0);
        continue;
      }
      int slot = ((int) ((hash * spread) >>> Long.numberOfLeadingZeros(mask)) + step) & mask;
      long held = table[slot];
      long isTaken = signIfSet(held) >> 63;
      table[slot] = held | (hash & ~isTaken);
      placed += 1 + isTaken;
      hashes[left] = hash;
      left += (int) ((isTaken & signIfSet(held ^ hash)) >>> 63);
    }
    size += (int) placed;
    return left;
  }

  public int size() {
    return size;
  }

  @Override
  public boolean add(long hash) {
    if (hash == 0) {
      if (hasZero) {
        return false;
      }
      hasZero = true;
    } else {
      int slot = find(slots, hash);
      if (slots[slot] == hash) {
        return false;
      }
      if (slots == NO_SLOTS || !holds(slots.length, size + 1)) {
        reserve(size + 1);
        slot = find(slots, hash);
      }
      slots[slot] = hash;
    }
    size++;
    return true;
  }

  @Override
  public boolean covers(long hash) {
    long[] table = slots;
    return hash == 0 ? hasZero : table[find(table, hash)] == hash;
  }

  /**
   * The place of the first hash that may be new, or {@code to}. Nearly every hash lies in one of
   * three slots, and looking at all of them costs less than guessing which.
   */
  public int firstUncovered(long[] hashes, int from, int to) {
    long[] table = slots;
    for (int i = from; i < to; i++) {
      if (mayLack(table, hashes[i]) < 0) {
        return i;
      }
    }
    return to;
  }

  public boolean isLarge() {
    return slots.length >= LARGE;
  }

  /** Copies the hashes that may be new to the start of an array, and returns how many. */
  public int selectUncovered(long[] hashes, int from, int to, long[] selected) {
    long[] table = slots;
    // The sum is stored only so that the reads are made.
    selected[0] = prefetch(table, hashes, from, to);
    int count = 0;
    for (int i = from; i < to; i++) {
      selected[count] = hashes[i];
      count += (int) (mayLack(table, hashes[i]) >>> 63);
    }
    return count;
  }

  /** Reads these hashes' slots. Cache misses only overlap well where so little waits for them. */
  private long prefetch(long[] table, long[] hashes, int from, int to) {
    int mask = table.length - 1;
    long sum = 0;
    for (int i = from; i < to; i++) {
      int slot = (int) ((hashes[i] * spread) >>> Long.numberOfLeadingZeros(mask));
      sum += table[slot & mask] + table[(slot + 2) & mask];
    }
    return sum;
  }

  /** Is negative unless the hash lies in one of its first three slots. */
  private long mayLack(long[] table, long hash) {
    int mask = table.length - 1;
    int slot = (int) ((hash * spread) >>> Long.numberOfLeadingZeros(mask));
    long missing =
        signIfSet(table[slot & mask] ^ hash)
            & signIfSet(table[(slot + 1) & mask] ^ hash)
            & signIfSet(table[(slot + 2) & mask] ^ hash);
    return missing | ~signIfSet(hash);
  }

  /** Is negative unless the word is 0. */
  private static long signIfSet(long word) {
    return word | -word;
  }

  /** Makes room for this many hashes. */
  public void reserve(int count) {
    int length = Math.max(slots.length, 4);
    while (!holds(length, count)) {
      length *= 2;
    }
    if (length != slots.length) {
      long[] grown = new long[length];
      if (!isLarge() || isSpreadCopied) {
        spread = ThreadLocalRandom.current().nextLong() | 1;
        isSpreadCopied = false;
      }
      for (long hash : slots) {
        if (hash != 0) {
          grown[find(grown, hash)] = hash;
        }
      }
      slots = grown;
    }
  }

  @Override
  public void forEachHash(LongConsumer action) {
    for (long hash : hashes()) {
      action.accept(hash);
    }
  }

  /** The hashes in no particular order. */
  @Override
  public long[] hashes() {
    long[] hashes = new long[size];
    copyTo(hashes, 0);
    return hashes;
  }

  /** Puts the hashes into an array that is still 0 from this place on, and returns their end. */
  public int copyTo(long[] hashes, int from) {
    long[] table = slots;
    int end = table.length;
    while (end > 0 && table[end - 1] == 0) {
      end--;
    }
    // Writing every slot and advancing past the full ones avoids a branch that cannot be predicted.
    for (int slot = 0, at = from; slot < end; slot++) {
      long hash = table[slot];
      hashes[at] = hash;
      at += (int) (signIfSet(hash) >>> 63);
    }
    return from + size;
  }

  /** The hashes in rising signed order. */
  public long[] sorted() {
    return HashSort.sort(hashes());
  }

  @Override
  public ExactHashes copy() {
    var copy = new ExactHashes();
    copy.slots = slots == NO_SLOTS ? NO_SLOTS : slots.clone();
    copy.spread = spread;
    copy.isSpreadCopied = true;
    copy.hasZero = hasZero;
    copy.size = size;
    return copy;
  }

  @Override
  public long memoryBytes() {
    return 32 + (slots == NO_SLOTS ? 0 : 16 + 8L * slots.length);
  }

  private static boolean holds(int length, int count) {
    return 3L * count <= 2L * length;
  }

  /** The slot that holds this hash, or the free one where it belongs. */
  private int find(long[] table, long hash) {
    int mask = table.length - 1;
    int slot = (int) ((hash * spread) >>> Long.numberOfLeadingZeros(mask));
    for (long held = table[slot]; held != hash && held != 0; held = table[slot]) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
