package dev.headcount.spark.execution;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.spark.expression.SketchAggregate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate's sketches, by group number.
 *
 * <p>A group's first hashes only go into a log. With very many small groups, that writes memory in
 * order and makes no objects, where adding to sketches would miss the cache three times a row.
 */
public final class SketchColumn {
  private static final int MOST_LOGGED = 64;

  private final SketchAggregate aggregate;
  private final Budget budget;
  private final HashLog log;

  private @Nullable DistinctSketch[] sketches = new DistinctSketch[0];

  /** Without a sketch, the length and end of the group's list in the log; with one, its bytes. */
  private long[] notes = new long[0];

  SketchColumn(SketchAggregate aggregate, Budget budget) {
    this.aggregate = aggregate;
    this.budget = budget;
    log = new HashLog(budget);
  }

  /** Adds a value to a group. */
  public void add(int group, long hash) {
    DistinctSketch sketch = sketchOf(group);
    if (sketch == null) {
      addToLog(group, hash);
    } else if (sketch.addHash(hash)) {
      account(group, sketch);
    }
  }

  /** Merges a saved sketch into a group. */
  public void merge(int group, byte[] bytes) {
    DistinctSketch merged = aggregate.mergeBytes(sketchOf(group), bytes);
    sketches[group] = merged;
    account(group, merged);
  }

  /** A group's buffer as the next stage reads it. The column forgets the group. */
  byte[] take(int group) {
    DistinctSketch sketch = sketchOf(group);
    sketches[group] = null;
    return aggregate.serialize(sketch == null && notes[group] != 0 ? replay(group) : sketch);
  }

  private @Nullable DistinctSketch sketchOf(int group) {
    if (group >= sketches.length) {
      grow(Math.max(16, 2 * Integer.highestOneBit(group)));
    }
    return sketches[group];
  }

  private void addToLog(int group, long hash) {
    long length = (notes[group] >>> 32) + 1;
    notes[group] = length << 32 | log.append(hash, (int) notes[group]);
    if (length == MOST_LOGGED) {
      DistinctSketch sketch = replay(group);
      sketches[group] = sketch;
      notes[group] = 0;
      account(group, sketch);
    }
  }

  private DistinctSketch replay(int group) {
    DistinctSketch sketch = aggregate.newSketch();
    sketch.addHashes(log.list((int) notes[group], (int) (notes[group] >>> 32)));
    return sketch;
  }

  private void account(int group, DistinctSketch sketch) {
    long bytes = sketch.memoryBytes();
    budget.spend(bytes - notes[group]);
    notes[group] = bytes;
  }

  private void grow(int capacity) {
    budget.spend((long) (capacity - notes.length) * (Long.BYTES + Integer.BYTES));
    sketches = Arrays.copyOf(sketches, capacity);
    notes = Arrays.copyOf(notes, capacity);
  }
}
