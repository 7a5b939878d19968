package dev.headcount.sketch.registers;

import static dev.headcount.sketch.registers.SparseRegisters.VALUE_BITS;
import static dev.headcount.sketch.registers.SparseRegisters.VALUE_MASK;

import dev.headcount.sketch.hash.Murmur;

/** The rare registers that stand too far above the floor for four bits: a small hash table. */
final class Outliers {
  /** Index over value, or 0 where free. A power of two long and at most three quarters full. */
  private int[] slots;

  private int size;

  Outliers() {
    slots = new int[8];
  }

  private Outliers(Outliers other) {
    slots = other.slots.clone();
    size = other.size;
  }

  int size() {
    return size;
  }

  /** The register's value, or 0 if it is no outlier. */
  int get(int index) {
    return slots[find(slots, index)] & VALUE_MASK;
  }

  void raise(int index, int value) {
    int slot = find(slots, index);
    if (slots[slot] == 0 && ++size > slots.length / 4 * 3) {
      int[] grown = new int[2 * slots.length];
      for (int entry : slots) {
        if (entry != 0) {
          grown[find(grown, entry >>> VALUE_BITS)] = entry;
        }
      }
      slots = grown;
      slot = find(slots, index);
    }
    slots[slot] = Math.max(slots[slot], index << VALUE_BITS | value);
  }

  /** Visits them in no particular order. */
  void forEach(Registers.Visitor visitor) {
    // A branch on whether each slot is free would be mispredicted about every other time.
    for (int first = 0; first < slots.length; first += Integer.SIZE) {
      for (int filled = filledFrom(first); filled != 0; filled &= filled - 1) {
        int entry = slots[first + Integer.numberOfTrailingZeros(filled)];
        visitor.visit(entry >>> VALUE_BITS, entry & VALUE_MASK);
      }
    }
  }

  /** A bit for each of the next 32 slots, set if it is in use. */
  private int filledFrom(int first) {
    int filled = 0;
    for (int slot = Math.min(slots.length, first + Integer.SIZE) - 1; slot >= first; slot--) {
      filled = filled << 1 | -(slots[slot] & VALUE_MASK) >>> 31;
    }
    return filled;
  }

  Outliers copy() {
    return new Outliers(this);
  }

  long memoryBytes() {
    return 24 + 16 + 4L * slots.length;
  }

  /** Each size of table has a hash of its own, so one table's order does not crowd another. */
  private static int find(int[] table, int index) {
    int mask = table.length - 1;
    int slot = (int) Murmur.finish(Murmur.tail(mask, index)) & mask;
    while (table[slot] != 0 && table[slot] >>> VALUE_BITS != index) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }
}
