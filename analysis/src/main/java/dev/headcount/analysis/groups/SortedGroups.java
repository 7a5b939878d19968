package dev.headcount.analysis.groups;

import dev.headcount.analysis.Parallel;
import dev.headcount.analysis.tables.TableRow;
import java.io.IOException;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * The groups of finished partitions, by falling count and then by name, or by name alone if a key
 * is a time.
 *
 * <p>Comparing two groups would wait for memory twice. So they are put in a bucket for each small
 * count, and one for all larger counts. Within a bucket each group gets one word to be sorted by:
 * its count and then, among those that tie, the next seven bytes of its name.
 */
final class SortedGroups extends AbstractList<Group> implements RandomAccess {
  private static final int BUCKETS = 256;

  private final Partition[] partitions;
  private final int keyCount;
  private final boolean isByName;
  private final int[] ids;

  /** Only keeps the JIT from dropping reads. */
  @SuppressWarnings("UnusedVariable")
  private long fetched;

  /** Groups that have one count, and whose names agree up to a depth. */
  private record Tie(int from, int to, int depth) {}

  SortedGroups(Partition[] partitions, Grouping grouping, int threads) throws IOException {
    keyCount = grouping.keys().size();
    isByName = grouping.hasTime();
    this.partitions = partitions;
    int[] ends = new int[BUCKETS];
    for (Partition partition : partitions) {
      countBuckets(partition, ends);
    }
    ids = new int[RadixSort.toStarts(ends, ends.length, 0)];
    for (int partition = 0; partition < partitions.length; partition++) {
      fillBuckets(partition, ends);
    }
    var sorters = new RadixSort[threads];
    Arrays.setAll(sorters, unused -> new RadixSort());
    Parallel.run(
        threads,
        BUCKETS,
        (thread, bucket) ->
            sort(bucket == 0 ? 0 : ends[bucket - 1], ends[bucket], bucket == 0, sorters[thread]));
  }

  @Override
  public int size() {
    return ids.length;
  }

  @Override
  public Group get(int index) {
    return partitionOf(ids[index]).group(Partition.groupOf(ids[index]), keyCount);
  }

  /** A copy, which is quicker to make than its groups one by one. */
  @Override
  public List<Group> subList(int from, int to) {
    Objects.checkFromToIndex(from, to, size());
    prefetch(from, to);
    List<Group> groups = new ArrayList<>(to - from);
    for (int i = from; i < to; i++) {
      groups.add(get(i));
    }
    return groups;
  }

  /**
   * Every group at least once, in the order in which they lie in memory. That is far quicker to
   * read.
   */
  List<Group> unsorted() {
    int most = Arrays.stream(partitions).mapToInt(Partition::size).max().orElse(0);
    return new AbstractList<>() {
      @Override
      public int size() {
        return ids.length == 0 ? 0 : Partition.idOf(0, most);
      }

      @Override
      public Group get(int id) {
        int group = Partition.groupOf(id);
        return group < partitionOf(id).size()
            ? partitionOf(id).group(group, keyCount)
            : SortedGroups.this.get(0);
      }
    };
  }

  /** Some groups with the bytes of their sketches, if those were kept. */
  List<TableRow> tableRows(int from, int to, SketchConverter converter) {
    var space = new Workspace();
    List<TableRow> rows = new ArrayList<>(to - from);
    for (Group group : subList(from, to)) {
      int id = ids[from + rows.size()];
      byte[] sketch = partitionOf(id).sketch(Partition.groupOf(id), space);
      rows.add(new TableRow(group.keys(), group.rows(), converter.convert(sketch, group.rows())));
    }
    return rows;
  }

  private void prefetch(int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += partitionOf(ids[i]).touch(Partition.groupOf(ids[i]));
    }
    for (int i = from; i < to; i++) {
      sum += namesOf(ids[i]).length(Partition.groupOf(ids[i]));
    }
    fetched = sum;
  }

  private Partition partitionOf(int id) {
    return partitions[Partition.of(id)];
  }

  private Names namesOf(int id) {
    return partitionOf(id).names();
  }

  /** Blank rows alone leave the group "" with no rows, and it is left out. */
  private void countBuckets(Partition partition, int[] counts) {
    for (int group = 0; group < partition.size(); group++) {
      counts[bucketOf(partition.count(group))] += partition.rows(group) > 0 ? 1 : 0;
    }
  }

  private void fillBuckets(int number, int[] next) {
    Partition partition = partitions[number];
    for (int group = 0; group < partition.size(); group++) {
      if (partition.rows(group) > 0) {
        ids[next[bucketOf(partition.count(group))]++] = Partition.idOf(number, group);
      }
    }
  }

  private int bucketOf(long count) {
    return isByName ? BUCKETS - 1 : (int) Math.max(0, BUCKETS - 1 - count);
  }

  /** Names are distinct, so those that tie on a word all have seven bytes there. */
  private void sort(int from, int to, boolean hasLargeCounts, RadixSort sorter) {
    if (to - from < 2) {
      return;
    }
    sorter.open(ids, from, to);
    Deque<Tie> ties = new ArrayDeque<>();
    if (hasLargeCounts) {
      for (int i = 0; i < to; i++) {
        sorter.words[i] = ~partitionOf(ids[i]).count(Partition.groupOf(ids[i]));
      }
      sortTie(new Tie(0, to, -Names.WORD_BYTES), sorter, ties);
    } else {
      ties.push(new Tie(0, to - from, 0));
    }
    for (Tie tie = ties.poll(); tie != null; tie = ties.poll()) {
      sortTie(loadNames(tie, sorter), sorter, ties);
    }
    System.arraycopy(sorter.ids, 0, ids, from, to - from);
  }

  /** Sorts by the loaded words, and adds the ties that are left. */
  private static void sortTie(Tie tie, RadixSort sorter, Deque<Tie> ties) {
    sorter.sort(tie.from, tie.to);
    for (int from = tie.from, to; from < tie.to; from = to) {
      to = sorter.endOfRun(from, tie.to);
      if (to - from > 1) {
        ties.push(new Tie(from, to, tie.depth + Names.WORD_BYTES));
      }
    }
  }

  /**
   * Skips what all the names share, as addresses do for dozens of bytes, and loads what follows.
   */
  private Tie loadNames(Tie tie, RadixSort sorter) {
    int first = sorter.ids[tie.from];
    byte[] model = namesOf(first).get(Partition.groupOf(first));
    int depth = model.length;
    for (int at = tie.from; at < tie.to; at += RadixSort.STEP) {
      depth =
          agreement(sorter.ids, at, Math.min(at + RadixSort.STEP, tie.to), model, tie.depth, depth);
    }
    for (int at = tie.from; at < tie.to; at += RadixSort.STEP) {
      loadWords(sorter.ids, at, Math.min(at + RadixSort.STEP, tie.to), depth, sorter.words);
    }
    return new Tie(tie.from, tie.to, depth);
  }

  private int agreement(int[] tied, int from, int to, byte[] model, int least, int most) {
    int depth = most;
    for (int i = from; i < to && depth > least; i++) {
      depth = namesOf(tied[i]).agreement(Partition.groupOf(tied[i]), model, least, depth);
    }
    return depth;
  }

  private void loadWords(int[] tied, int from, int to, int depth, long[] words) {
    for (int i = from; i < to; i++) {
      words[i] = namesOf(tied[i]).sortWord(Partition.groupOf(tied[i]), depth);
    }
  }
}
