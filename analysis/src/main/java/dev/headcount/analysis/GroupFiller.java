package dev.headcount.analysis;

import dev.headcount.input.Batch;
import dev.headcount.input.Sink;
import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.ValueHash;
import java.util.Arrays;

/**
 * One thread's way into a {@link GroupTable}.
 *
 * <p>Thousands of sketches do not fit the processor's cache, and a row that went straight to its
 * sketch would wait for memory each time. So each recent group has a small bin of hashes, and its
 * sketch takes a whole bin at once, under one lock and with its memory reads overlapping.
 */
final class GroupFiller implements Sink {
  private static final int MAX_BINS = 1 << 14;

  /** Odd in cache lines, so that the bins' starts do not compete for the same few cache sets. */
  private static final int BIN_SIZE = 56;

  private final GroupTable table;
  private final DistinctSketch blank;
  private final RowHasher values = new RowHasher();
  private final KeyIndex bins = new KeyIndex();
  private final Group[] groups = new Group[MAX_BINS];
  private final int[] sizes = new int[MAX_BINS];
  private final long[] emptyRows = new long[MAX_BINS];
  private long[] hashes = new long[BIN_SIZE];

  GroupFiller(GroupTable table, DistinctSketch blank) {
    this.blank = blank;
    this.table = table;
  }

  @Override
  public void accept(Batch batch) {
    int column = batch.width() - 1;
    int count = values.hash(batch, 0, column);
    addValues(batch, column, count);
    if (count < batch.size()) {
      addEmptyRows(batch, column, count);
    }
  }

  /** Empties every bin into its group. */
  void flush() {
    for (int bin = 0; bin < bins.size(); bin++) {
      flush(bin);
    }
    bins.clear();
  }

  private void addValues(Batch batch, int column, int count) {
    long[] valueHashes = values.hashes();
    for (int i = 0; i < count; i++) {
      int bin = binOf(batch, values.row(i), column);
      hashes[bin * BIN_SIZE + sizes[bin]] = valueHashes[i];
      if (++sizes[bin] == BIN_SIZE) {
        flush(bin);
      }
    }
  }

  private void addEmptyRows(Batch batch, int column, int count) {
    for (int row = 0, i = 0; row < batch.size(); row++) {
      if (i < count && values.row(i) == row) {
        i++;
      } else if (batch.length(row, column) > 0) {
        // A row that has neither a value nor a group is blank, and makes no group.
        emptyRows[binOf(batch, row, column)]++;
      }
    }
  }

  private int binOf(Batch batch, int row, int column) {
    int start = batch.start(row, column);
    int length = batch.length(row, column);
    long key = ValueHash.of(batch.bytes(), start, length);
    int bin = bins.find(key);
    return bin >= 0 ? bin : addBin(key, table.groupOf(key, batch.bytes(), start, length));
  }

  private int addBin(long key, Group group) {
    if (bins.size() == MAX_BINS) {
      flush();
    }
    int bin = bins.add(key);
    groups[bin] = group;
    if (bin * BIN_SIZE == hashes.length) {
      hashes = Arrays.copyOf(hashes, 2 * hashes.length);
    }
    return bin;
  }

  private void flush(int bin) {
    int start = bin * BIN_SIZE;
    groups[bin].add(hashes, start, start + sizes[bin], emptyRows[bin], blank);
    sizes[bin] = 0;
    emptyRows[bin] = 0;
  }
}
