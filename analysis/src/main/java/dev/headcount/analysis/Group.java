package dev.headcount.analysis;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.Estimate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The rows that share a value of the grouping column. Rows that have none are the group "". */
public final class Group {
  /**
   * Where there are millions of groups, most have a handful of values. Up to this many are kept in
   * a bare array, which takes half the memory of a sketch around them.
   */
  private static final int MAX_FEW = 24;

  private static final long[] NONE = {};

  private final byte[] name;
  private long rows;
  private long values;

  /** The distinct hashes, until there is a sketch. */
  private long[] few = NONE;

  private int fewCount;
  private @Nullable DistinctSketch sketch;
  private @Nullable Estimate estimate;

  Group(byte[] name) {
    this.name = name;
  }

  /** Its name's bytes, which must not be changed. */
  public byte[] name() {
    return name;
  }

  /** Its rows, those without a value among them. */
  public long rows() {
    return rows;
  }

  public Estimate distinct() {
    return estimate != null ? estimate : Estimate.exactly(fewCount);
  }

  /** Adds rows: some with the hashes from {@code from} to {@code to}, and some with no value. */
  synchronized void add(long[] hashes, int from, int to, long emptyRows, DistinctSketch blank) {
    values += to - from;
    rows += to - from + emptyRows;
    int next = from;
    if (sketch == null) {
      while (next < to && addToFew(hashes[next], Math.min(MAX_FEW, blank.exactLimit()))) {
        next++;
      }
      if (next == to) {
        return;
      }
      sketch = blank.copy();
      sketch.addHashes(few, 0, fewCount);
      few = NONE;
    }
    sketch.addHashes(hashes, next, to - next);
  }

  /** Settles {@link #distinct}, once all rows are added. */
  void finish(double confidence) {
    if (sketch != null) {
      estimate = sketch.estimate(confidence).atMost(values);
      sketch = null;
    }
  }

  int compareRank(Group other) {
    int byCount = Long.compare(other.count(), count());
    return byCount != 0 ? byCount : Arrays.compareUnsigned(name, other.name);
  }

  private long count() {
    return estimate != null ? estimate.value() : fewCount;
  }

  /** Returns false if the hash is new and there is no room for it. */
  private boolean addToFew(long hash, int limit) {
    for (int i = 0; i < fewCount; i++) {
      if (few[i] == hash) {
        return true;
      }
    }
    if (fewCount == limit) {
      return false;
    }
    if (fewCount == few.length) {
      few = Arrays.copyOf(few, fewCount + 4);
    }
    few[fewCount++] = hash;
    return true;
  }
}
