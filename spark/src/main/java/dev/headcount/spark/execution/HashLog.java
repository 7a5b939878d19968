package dev.headcount.spark.execution;

import java.util.ArrayList;
import java.util.List;

/**
 * Many short lists of hashes, in shared pages. Each hash links to the one before it in its list.
 */
final class HashLog {
  /** Small enough for the collector to treat a page as an ordinary object. */
  private static final int PAGE_BITS = 13;

  private static final int PAGE_SIZE = 1 << PAGE_BITS;

  private final Budget budget;
  private final List<long[]> hashes = new ArrayList<>();
  private final List<int[]> links = new ArrayList<>();
  private int size;

  HashLog(Budget budget) {
    this.budget = budget;
  }

  /** Adds a hash after the position {@code previous}, and returns its own. */
  int append(long hash, int previous) {
    int index = size & (PAGE_SIZE - 1);
    if (index == 0) {
      hashes.add(new long[PAGE_SIZE]);
      links.add(new int[PAGE_SIZE]);
      budget.spend(PAGE_SIZE * (Long.BYTES + Integer.BYTES));
    }
    hashes.get(size >>> PAGE_BITS)[index] = hash;
    links.get(size >>> PAGE_BITS)[index] = previous;
    return size++;
  }

  /** The list of this length that ends at the position {@code last}. */
  long[] list(int last, int length) {
    long[] list = new long[length];
    for (int i = 0, at = last; i < length; i++) {
      list[i] = hashes.get(at >>> PAGE_BITS)[at & (PAGE_SIZE - 1)];
      at = links.get(at >>> PAGE_BITS)[at & (PAGE_SIZE - 1)];
    }
    return list;
  }
}
