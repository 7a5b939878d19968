package dev.headcount.spark.execution;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.spark.expression.SketchAggregate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The sketches of 1,024 neighbouring groups.
 *
 * <p>With many groups, each row's sketch would be out of the processor's cache. So hashes wait in a
 * log, which is written in order, and are then sorted by group and added a group at a time. Small
 * groups do not even have a sketch until they are passed on.
 */
final class SketchBlock {
  static final int GROUPS = 1024;

  /** Enough for each group's share to pay for fetching its registers. */
  private static final int WAITING_EACH = 512;

  private final SketchAggregate aggregate;
  private final Budget budget;
  private final @Nullable DistinctSketch[] sketches = new DistinctSketch[GROUPS];

  /** What each sketch has been charged to the budget. */
  private final int[] charged = new int[GROUPS];

  private long[] hashes = {};
  private short[] owners = {};
  private int waiting;

  /** One more than the highest group that has had a hash. */
  private int groups;

  SketchBlock(SketchAggregate aggregate, Budget budget) {
    this.aggregate = aggregate;
    this.budget = budget;
    budget.spend(2 * GROUPS * Integer.BYTES);
  }

  void add(int group, long hash) {
    if (waiting == hashes.length) {
      makeRoom();
    }
    hashes[waiting] = hash;
    owners[waiting++] = (short) group;
    groups = Math.max(groups, group + 1);
  }

  void merge(int group, byte[] bytes) {
    keep(group, aggregate.mergeBytes(sketches[group], bytes));
  }

  /** All the groups' sketches, null for those without input. */
  @Nullable DistinctSketch[] finish() {
    addWaiting();
    return sketches;
  }

  private void makeRoom() {
    if (waiting >= WAITING_EACH * Math.max(1, groups)) {
      addWaiting();
    } else {
      int capacity = waiting + Math.max(GROUPS, waiting / 4);
      budget.spend((long) (capacity - waiting) * (Long.BYTES + Short.BYTES));
      hashes = Arrays.copyOf(hashes, capacity);
      owners = Arrays.copyOf(owners, capacity);
    }
  }

  private void addWaiting() {
    if (groups == 1) {
      addAll(0, hashes, 0, waiting);
    } else {
      int[] starts = new int[groups + 1];
      long[] sorted = sortByGroup(starts);
      for (int group = 0; group < groups; group++) {
        addAll(group, sorted, starts[group], starts[group + 1]);
      }
    }
    waiting = 0;
  }

  /** A counting sort, which leaves in {@code starts} where each group's hashes begin. */
  private long[] sortByGroup(int[] starts) {
    for (int i = 0; i < waiting; i++) {
      starts[owners[i]]++;
    }
    for (int group = 1; group < starts.length; group++) {
      starts[group] += starts[group - 1];
    }
    long[] sorted = new long[waiting];
    for (int i = 0; i < waiting; i++) {
      sorted[--starts[owners[i]]] = hashes[i];
    }
    return sorted;
  }

  private void addAll(int group, long[] source, int from, int to) {
    if (from < to) {
      DistinctSketch held = sketches[group];
      DistinctSketch sketch = held == null ? aggregate.newSketch() : held;
      sketch.addHashes(source, from, to - from);
      keep(group, sketch);
    }
  }

  private void keep(int group, DistinctSketch sketch) {
    sketches[group] = sketch;
    int bytes = (int) Math.min(sketch.memoryBytes(), Integer.MAX_VALUE);
    budget.spend(bytes - charged[group]);
    charged[group] = bytes;
  }
}
