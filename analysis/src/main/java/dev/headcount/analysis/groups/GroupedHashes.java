package dev.headcount.analysis.groups;

import java.util.Arrays;

/** A list of hashes, each with its group's number. It grows by pages, so nothing is copied. */
final class GroupedHashes {
  private static final int PAGE_BITS = 10;
  private static final int PAGE = 1 << PAGE_BITS;
  private static final int MAX_SIZE = 1 << 30;

  private int[][] groups = new int[0][];
  private long[][] hashes = new long[0][];
  private int pages;
  private int size;

  int size() {
    return size;
  }

  void addAll(int[] newGroups, long[] newHashes, int from, int count) {
    for (int done = 0, part; done < count; done += part, size += part) {
      int page = size >>> PAGE_BITS;
      if (page == pages) {
        addPage();
      }
      part = Math.min(count - done, PAGE - size % PAGE);
      System.arraycopy(newGroups, from + done, groups[page], size % PAGE, part);
      System.arraycopy(newHashes, from + done, hashes[page], size % PAGE, part);
    }
  }

  void copyHashes(int from, int count, long[] out) {
    for (int done = 0, part; done < count; done += part) {
      int at = from + done;
      part = Math.min(count - done, PAGE - at % PAGE);
      System.arraycopy(hashes[at >>> PAGE_BITS], at % PAGE, out, done, part);
    }
  }

  /**
   * Empties the list into an array, in the order of the groups.
   *
   * @param ends zeros, which become the place in the array where each group ends
   */
  void drainSorted(long[] sorted, int[] ends, int groupCount) {
    for (int at = 0; at < size; at += PAGE) {
      count(groups[at >>> PAGE_BITS], Math.min(PAGE, size - at), ends);
    }
    RadixSort.toStarts(ends, groupCount, 0);
    for (int at = 0; at < size; at += PAGE) {
      int page = at >>> PAGE_BITS;
      scatter(groups[page], hashes[page], Math.min(PAGE, size - at), ends, sorted);
    }
    size = 0;
  }

  private static void count(int[] groups, int length, int[] counts) {
    for (int i = 0; i < length; i++) {
      counts[groups[i]]++;
    }
  }

  private static void scatter(int[] groups, long[] hashes, int length, int[] next, long[] sorted) {
    for (int i = 0; i < length; i++) {
      sorted[next[groups[i]]++] = hashes[i];
    }
  }

  private void addPage() {
    if (size > MAX_SIZE) {
      throw new GroupLimitException("30 billion values in groups that are counted exactly");
    }
    if (pages == groups.length) {
      groups = Arrays.copyOf(groups, 2 * pages + 4);
      hashes = Arrays.copyOf(hashes, groups.length);
    }
    groups[pages] = new int[PAGE];
    hashes[pages++] = new long[PAGE];
  }
}
