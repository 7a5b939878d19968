package dev.headcount.spark.execution;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.ValueHash;
import dev.headcount.spark.expression.SketchAggregate;
import dev.headcount.spark.expression.SketchBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The sketches of 1,024 neighbouring groups.
 *
 * <p>With many groups, each row's sketch would be out of the processor's cache. So values wait in a
 * log, which is written in order, and are then sorted by group and added a group at a time.
 */
final class SketchBlock {
  static final int GROUPS = 1024;

  /** Enough for each group's share to pay for fetching its registers. */
  private static final int WAITING_EACH = 512;

  /** A group with no more values than this is passed on without a sketch. */
  private static final int MOST_LOOSE = 64;

  private final SketchAggregate aggregate;
  private final Budget budget;
  private final @Nullable DistinctSketch[] sketches = new DistinctSketch[GROUPS];

  /** What each sketch has been charged to the budget. */
  private final int[] charged = new int[GROUPS];

  /** The log. Integers are hashed as they leave it, in a loop that the processor can overlap. */
  private long[] values = {};

  private short[] owners = {};
  private int waiting;

  /** One more than the highest group that has had a value. */
  private int groups;

  SketchBlock(SketchAggregate aggregate, Budget budget) {
    this.aggregate = aggregate;
    this.budget = budget;
    budget.spend(2 * GROUPS * Integer.BYTES);
  }

  void add(int group, long value) {
    if (waiting == values.length) {
      makeRoom();
    }
    values[waiting] = value;
    owners[waiting++] = (short) group;
    if (group >= groups) {
      groups = group + 1;
    }
  }

  void merge(int group, byte[] bytes) {
    DistinctSketch held = sketches[group];
    DistinctSketch other = aggregate.read(bytes);
    keep(group, held == null ? other : DistinctSketch.combine(held, other));
  }

  /** The buffers of the first {@code count} groups, as the next stage reads them. */
  byte[][] finish(int count) {
    int[] starts = new int[count + 1];
    long[] hashes = takeHashes(starts);
    byte[][] buffers = new byte[count][];
    for (int group = 0; group < count; group++) {
      int from = starts[group];
      int to = starts[group + 1];
      buffers[group] =
          sketches[group] == null && from < to && to - from <= MOST_LOOSE
              ? SketchBuffer.looseBytes(hashes, from, to)
              : SketchBuffer.sketchBytes(withHashes(group, hashes, from, to));
      sketches[group] = null;
    }
    return buffers;
  }

  private void makeRoom() {
    if (waiting > WAITING_EACH * groups) {
      int[] starts = new int[groups + 1];
      long[] hashes = takeHashes(starts);
      for (int group = 0; group < groups; group++) {
        keep(group, withHashes(group, hashes, starts[group], starts[group + 1]));
      }
    } else {
      int capacity = waiting + Math.max(GROUPS, waiting / 4);
      budget.spend((long) (capacity - waiting) * (Long.BYTES + Short.BYTES));
      values = Arrays.copyOf(values, capacity);
      owners = Arrays.copyOf(owners, capacity);
    }
  }

  /** Empties the log. Its hashes come by group, and {@code starts} gets where each one's begin. */
  private long[] takeHashes(int[] starts) {
    int count = waiting;
    waiting = 0;
    if (aggregate.takesIntegers()) {
      hashIntegers(values, count);
    }
    if (groups <= 1) {
      Arrays.fill(starts, 1, starts.length, count);
      return values;
    }
    for (int i = 0; i < count; i++) {
      starts[owners[i]]++;
    }
    for (int group = 1; group < starts.length; group++) {
      starts[group] += starts[group - 1];
    }
    long[] sorted = new long[count];
    for (int i = 0; i < count; i++) {
      sorted[--starts[owners[i]]] = values[i];
    }
    return sorted;
  }

  private static void hashIntegers(long[] integers, int count) {
    for (int i = 0; i < count; i++) {
      integers[i] = ValueHash.of(integers[i]);
    }
  }

  /** The group's sketch after adding these, or null if it has still had nothing. */
  private @Nullable DistinctSketch withHashes(int group, long[] hashes, int from, int to) {
    DistinctSketch sketch = sketches[group];
    if (from < to) {
      sketch = sketch == null ? aggregate.newSketch() : sketch;
      sketch.addHashes(hashes, from, to - from);
    }
    return sketch;
  }

  private void keep(int group, @Nullable DistinctSketch sketch) {
    sketches[group] = sketch;
    int bytes = sketch == null ? 0 : (int) Math.min(sketch.memoryBytes(), Integer.MAX_VALUE);
    budget.spend(bytes - charged[group]);
    charged[group] = bytes;
  }
}
