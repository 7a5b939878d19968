package dev.headcount.analysis;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.Estimate;
import java.util.Arrays;

/** The rows that share a value of the grouping column. Rows that have none are the group "". */
public final class Group {
  private static final Estimate NOTHING = Estimate.exactly(0);

  private final byte[] name;
  private final DistinctSketch sketch;
  private long rows;
  private long values;
  private Estimate distinct = NOTHING;

  Group(byte[] name, DistinctSketch sketch) {
    this.name = name;
    this.sketch = sketch;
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
    return distinct;
  }

  synchronized void add(long[] hashes, int offset, int count, long emptyRows) {
    sketch.addHashes(hashes, offset, count);
    values += count;
    rows += count + emptyRows;
  }

  void finish(double confidence) {
    distinct = sketch.estimate(confidence).atMost(values);
  }

  int compareRank(Group other) {
    int byCount = Long.compare(other.distinct.value(), distinct.value());
    return byCount != 0 ? byCount : Arrays.compareUnsigned(name, other.name);
  }
}
