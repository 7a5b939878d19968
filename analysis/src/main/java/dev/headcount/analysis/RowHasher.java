package dev.headcount.analysis;

import dev.headcount.input.Batch;
import dev.headcount.sketch.CompositeKey;
import dev.headcount.sketch.ValueHash;

/** Hashes the values of a batch into an array that it reuses. One thread uses one. */
public final class RowHasher {
  private final CompositeKey key = new CompositeKey();
  private long[] hashes = new long[0];
  private int[] rows = new int[0];

  /**
   * Hashes each row's value: one column, or the composite key of several. A row whose columns are
   * all empty has no value, and is left out.
   *
   * @return the number of hashes
   */
  public int hash(Batch batch, int firstColumn, int columns) {
    if (hashes.length < batch.size()) {
      hashes = new long[batch.size() + batch.size() / 4];
      rows = new int[hashes.length];
    }
    return columns == 1
        ? hashColumn(batch, firstColumn)
        : hashKeys(batch, firstColumn, firstColumn + columns);
  }

  /** The last batch's hashes, in the order of its rows. */
  public long[] hashes() {
    return hashes;
  }

  /** The row that a hash came from. */
  public int row(int index) {
    return rows[index];
  }

  private int hashColumn(Batch batch, int column) {
    byte[] bytes = batch.bytes();
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      int length = batch.length(row, column);
      if (length > 0) {
        rows[count] = row;
        hashes[count++] = ValueHash.of(bytes, batch.start(row, column), length);
      }
    }
    return count;
  }

  private int hashKeys(Batch batch, int fromColumn, int toColumn) {
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      int lengths = 0;
      key.clear();
      for (int column = fromColumn; column < toColumn; column++) {
        int length = batch.length(row, column);
        key.add(batch.bytes(), batch.start(row, column), length);
        lengths |= length;
      }
      if (lengths != 0) {
        rows[count] = row;
        hashes[count++] = key.hash();
      }
    }
    return count;
  }
}
