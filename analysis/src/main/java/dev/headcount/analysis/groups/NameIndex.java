package dev.headcount.analysis.groups;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Gives each group its {@linkplain Partition#idOf id}. A group is known by its key, whose top bits
 * are the partition. Threads look keys up without a lock.
 */
final class NameIndex {
  /** Differs between runs, so that no input can be made to crowd one partition or one table. */
  static final long SPREAD = ThreadLocalRandom.current().nextLong() | 1;

  /** A smaller table is kept nearly empty, so that the first slot tried is the right one. */
  private static final int LARGE = 1 << 12;

  private static final int MAX_GROUPS = Integer.MAX_VALUE >> Partition.BITS;

  /*
   * Each partition has an open-addressed table, whose slots are a key and then its id plus one. A
   * slot is written once. A reader may see an old table or half of a slot, and then finds
   * nothing and asks again under the lock, which is the partition's Names.
   */
  private final long[][] tables = new long[Partition.COUNT][2];

  private final Names[] names = new Names[Partition.COUNT];

  NameIndex() {
    Arrays.setAll(names, unused -> new Names());
  }

  /** Turns names' hashes into keys. No input can aim at 0, which is what a free slot holds. */
  static void toKeys(long[] hashes, int count) {
    for (int i = 0; i < count; i++) {
      hashes[i] = (hashes[i] + SPREAD) * SPREAD;
    }
  }

  /** The names of one partition's groups. */
  Names names(int partition) {
    return names[partition];
  }

  /** Whether the tables, which grow alike, have outgrown the processor's cache. */
  boolean isLarge() {
    return tables[0].length > LARGE;
  }

  /** Reads these keys' slots. Cache misses only overlap well where so little waits for them. */
  long prefetch(long[] keys, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      long[] table = tables[(int) (keys[i] >>> -Partition.BITS)];
      int slot = home(keys[i], table);
      sum += table[slot] + table[(slot + 4) & (table.length - 1)];
    }
    return sum;
  }

  /** Tries one slot for each key, with no branch, and gives its id or else -1. */
  void guess(long[] keys, int from, int to, int[] ids) {
    for (int i = from; i < to; i++) {
      long key = keys[i];
      long[] table = tables[(int) (key >>> -Partition.BITS)];
      int slot = home(key, table);
      long differing = table[slot] ^ key;
      ids[i] = ((int) table[slot + 1] - 1) | (int) ((differing | -differing) >> 63);
    }
  }

  /** The id of the group that has this key; -1 if it is new, and perhaps if it nearly is. */
  int find(long key) {
    long[] table = tables[(int) (key >>> -Partition.BITS)];
    int slot = slotOf(key, table);
    int id = (int) table[slot + 1] - 1;
    return table[slot] == key ? id : -1;
  }

  /** Lets go of the tables, once no thread adds a group. */
  void close() {
    Arrays.fill(tables, new long[2]);
  }

  /** The id of the group that has this key and this name. It is made if it is new. */
  int add(long key, GroupName name) {
    int partition = (int) (key >>> -Partition.BITS);
    Names known = names[partition];
    synchronized (known) {
      long[] table = tables[partition];
      int size = known.size();
      if (size >= capacity(table.length)) {
        table = grow(partition);
      }
      int slot = slotOf(key, table);
      if (table[slot + 1] == 0) {
        known.add(name.bytes, 0, name.length);
        table[slot] = key;
        table[slot + 1] = Partition.idOf(partition, size) + 1L;
      }
      return (int) table[slot + 1] - 1;
    }
  }

  /** Tables get fuller as they get larger, and their memory counts for more than a second try. */
  private static int capacity(int length) {
    return length / (length < LARGE ? 32 : length < 8 * LARGE ? 8 : 3);
  }

  private long[] grow(int partition) {
    long[] former = tables[partition];
    if (former.length / 3 * 2 > MAX_GROUPS) {
      throw new GroupLimitException("1.4 billion groups");
    }
    long[] table = new long[2 * former.length];
    for (int from = 0; from < former.length; from += 2) {
      if (former[from + 1] != 0) {
        int slot = slotOf(former[from], table);
        table[slot] = former[from];
        table[slot + 1] = former[from + 1];
      }
    }
    VarHandle.releaseFence();
    tables[partition] = table;
    return table;
  }

  private static int slotOf(long key, long[] table) {
    int slot = home(key, table);
    while (table[slot] != key && table[slot + 1] != 0) {
      slot = (slot + 2) & (table.length - 1);
    }
    return slot;
  }

  /** By the bits that follow the partition's, so that a table grows in one sweep. */
  private static int home(long key, long[] table) {
    return (int) (key << Partition.BITS >>> Long.numberOfLeadingZeros(table.length - 1)) & -2;
  }
}
