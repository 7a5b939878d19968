package dev.headcount.spark.execution;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** Numbers groups from 0 by their keys, and holds each one's buffer for Spark's own aggregates. */
final class GroupTable {
  /*
   * All groups lie in one array, so a million of them cost the collector nothing and a look-up two
   * cache misses. An entry is a header (number, key length in words), the key's words and the
   * buffer's. A slot is the key's hash and where its entry's key starts, or 0 if it is free.
   */

  private static final long MIX = 0x9e3779b97f4a7c15L;

  private final Budget budget;
  private final UnsafeRow initialBuffer;
  private final int bufferWords;

  private long[] slots = new long[64];
  private long[] words = new long[64];
  private int end;
  private int groups;

  /** Where the key of the entry last found or visited starts; 0 before the first. */
  private int current;

  @SuppressWarnings("unused") // Keeps the JIT from dropping the loads that make it.
  private long prefetched;

  GroupTable(UnsafeRow initialBuffer, Budget budget) {
    this.budget = budget;
    this.initialBuffer = initialBuffer;
    bufferWords = initialBuffer.getSizeInBytes() / Long.BYTES;
  }

  /** Goes to the group with this key, which is added if it is new, and returns its number. */
  int find(UnsafeRow key) {
    Object base = key.getBaseObject();
    long offset = key.getBaseOffset();
    int length = key.getSizeInBytes() / Long.BYTES;
    return find(base, offset, length, hash(base, offset, length));
  }

  /** The same for a key of {@code length} words whose {@link #hash} is known. */
  int find(Object base, long offset, int length, int hash) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    for (long held = slots[slot]; held != 0; held = slots[slot]) {
      if ((int) (held >>> 32) == hash && holds((int) held, base, offset, length)) {
        current = (int) held;
        return number();
      }
      slot = (slot + 1) & mask;
    }
    return add(base, offset, length, hash, slot);
  }

  /** Brings into the cache what finding keys with these hashes will read. Java can only load it. */
  void prefetch(int[] hashes, int count) {
    int mask = slots.length - 1;
    long sum = 0;
    for (int i = 0; i < count; i++) {
      int start = (int) slots[hashes[i] & mask];
      sum += words[start] + words[Math.max(0, start - 1)];
    }
    prefetched = sum;
  }

  int size() {
    return groups;
  }

  /** Makes {@link #advance} start from the first group. */
  void rewind() {
    current = 0;
  }

  /** Goes to the next group, if there is one. */
  boolean advance() {
    int header = current == 0 ? 0 : current + keyWords() + bufferWords;
    if (header == end) {
      return false;
    }
    current = header + 1;
    return true;
  }

  int number() {
    return (int) (words[current - 1] >>> 32);
  }

  void pointToKey(UnsafeRow row) {
    row.pointTo(words, address(current), keyWords() * Long.BYTES);
  }

  /** The row is good until the next {@link #find}. */
  void pointToBuffer(UnsafeRow row) {
    row.pointTo(words, address(current + keyWords()), bufferWords * Long.BYTES);
  }

  private int keyWords() {
    return (int) words[current - 1];
  }

  private boolean holds(int start, Object base, long offset, int length) {
    long difference = (int) words[start - 1] ^ length;
    for (int i = 0; i < length && difference == 0; i++) {
      difference = words[start + i] ^ Platform.getLong(base, offset + (long) i * Long.BYTES);
    }
    return difference == 0;
  }

  private int add(Object base, long offset, int length, int hash, int slot) {
    current = end + 1;
    end = current + length + bufferWords;
    if (end > words.length) {
      int capacity = Math.max(end, 2 * words.length);
      budget.spend((long) (capacity - words.length) * Long.BYTES);
      words = Arrays.copyOf(words, capacity);
    }
    words[current - 1] = (long) groups << 32 | length;
    Platform.copyMemory(base, offset, words, address(current), (long) length * Long.BYTES);
    initialBuffer.writeToMemory(words, address(current + length));
    slots[slot] = (long) hash << 32 | current;
    if (++groups > slots.length / 2) {
      doubleSlots();
    }
    return groups - 1;
  }

  private void doubleSlots() {
    budget.spend((long) slots.length * Long.BYTES);
    long[] grown = new long[2 * slots.length];
    int mask = grown.length - 1;
    for (long held : slots) {
      if (held != 0) {
        int slot = (int) (held >>> 32) & mask;
        while (grown[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        grown[slot] = held;
      }
    }
    slots = grown;
  }

  static int hash(Object base, long offset, int length) {
    long state = 0;
    for (int i = 0; i < length; i++) {
      state = (state ^ Platform.getLong(base, offset + (long) i * Long.BYTES)) * MIX;
      state ^= state >>> 32;
    }
    return (int) ((state * MIX) >>> 32);
  }

  static long address(int word) {
    return Platform.LONG_ARRAY_OFFSET + (long) word * Long.BYTES;
  }
}
