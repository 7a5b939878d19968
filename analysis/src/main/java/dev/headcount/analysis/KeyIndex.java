package dev.headcount.analysis;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Numbers 64-bit keys from 0, in the order in which they are added. */
final class KeyIndex {
  /** Differs between runs, so that no input can be made to crowd one part of the table. */
  private static final long SPREAD = new SplittableRandom().nextLong() | 1;

  /** Open-addressed and at most half full. A slot holds a key's number plus one, or 0. */
  private int[] slots;

  private long[] keys;
  private int size;

  /** An index with room for this many keys, a power of two, before it grows. */
  KeyIndex(int capacity) {
    slots = new int[2 * capacity];
    keys = new long[capacity];
  }

  int size() {
    return size;
  }

  /** The key's number, or -1. */
  int find(long key) {
    return slots[slotOf(key)] - 1;
  }

  /** Adds a key that is not there yet, and returns its number. */
  int add(long key) {
    if (size == keys.length) {
      keys = Arrays.copyOf(keys, 2 * size);
      slots = new int[4 * size];
      for (int number = 0; number < size; number++) {
        slots[slotOf(keys[number])] = number + 1;
      }
    }
    keys[size] = key;
    slots[slotOf(key)] = size + 1;
    return size++;
  }

  void clear() {
    Arrays.fill(slots, 0);
    size = 0;
  }

  private int slotOf(long key) {
    int mask = slots.length - 1;
    int slot = (int) ((key * SPREAD) >>> Long.numberOfLeadingZeros(mask));
    while (slots[slot] != 0 && keys[slots[slot] - 1] != key) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
