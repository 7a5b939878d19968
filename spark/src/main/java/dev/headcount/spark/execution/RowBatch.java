package dev.headcount.spark.execution;

import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * A few rows' keys and values, held back so that their groups can be looked up together. In a table
 * that is larger than the cache, the processor then waits for many misses at once.
 */
final class RowBatch {
  private static final int ROWS = Long.SIZE;

  /** Row i's key is the words from {@code starts[i]} to {@code starts[i + 1]}. */
  private long[] keys = new long[4 * ROWS];

  private final int[] starts = new int[ROWS + 1];
  private final int[] keyHashes = new int[ROWS];
  private final long[][] values;

  /** For each column, a bit for each row that has a value. */
  private final long[] present;

  private int size;

  RowBatch(int columns) {
    values = new long[columns][ROWS];
    present = new long[columns];
  }

  boolean isFull() {
    return size == ROWS;
  }

  void addRow(UnsafeRow key) {
    int start = starts[size];
    int length = key.getSizeInBytes() / Long.BYTES;
    if (start + length > keys.length) {
      keys = Arrays.copyOf(keys, 2 * (start + length));
    }
    key.writeToMemory(keys, GroupTable.address(start));
    keyHashes[size] = GroupTable.hash(key.getBaseObject(), key.getBaseOffset(), length);
    starts[++size] = start + length;
  }

  /** Gives the last row a value in this column. */
  void addValue(int column, long value) {
    values[column][size - 1] = value;
    present[column] |= 1L << (size - 1);
  }

  void moveTo(GroupTable table, SketchColumn[] columns) {
    table.prefetch(keyHashes, size);
    for (int row = 0; row < size; row++) {
      int length = starts[row + 1] - starts[row];
      int group = table.find(keys, GroupTable.address(starts[row]), length, keyHashes[row]);
      for (int column = 0; column < columns.length; column++) {
        if ((present[column] >>> row & 1) != 0) {
          columns[column].add(group, values[column][row]);
        }
      }
    }
    Arrays.fill(present, 0);
    size = 0;
  }
}
