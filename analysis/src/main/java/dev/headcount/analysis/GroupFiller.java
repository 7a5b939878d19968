package dev.headcount.analysis;

import dev.headcount.input.Batch;
import dev.headcount.input.Sink;
import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.ValueHash;

/**
 * One thread's way into a {@link GroupTable}.
 *
 * <p>Thousands of sketches do not fit the processor's cache, and a row that went straight to its
 * sketch would wait for memory each time. So each recent group has a bin of hashes, and its sketch
 * takes a whole bin at once, under one lock. The fewer groups there are, the larger their bins.
 */
final class GroupFiller implements Sink {
  private static final int MAX_BINS = 1 << 14;
  private static final int MAX_BIN_SIZE = 500;

  /** What all bins together hold: 12 MB. */
  private static final int MAX_HASHES = 1_500_000;

  private final GroupTable table;
  private final DistinctSketch blank;
  private final RowHasher values = new RowHasher();
  private final KeyIndex bins = new KeyIndex(MAX_BINS);
  private final Group[] groups = new Group[MAX_BINS];
  private final int[] sizes = new int[MAX_BINS];
  private final long[] emptyRows = new long[MAX_BINS];

  /** The bins, one after another. */
  private long[] hashes = new long[0];

  private int binSize = MAX_BIN_SIZE;

  /** The hash of each row's group name. */
  private long[] keys = new long[0];

  GroupFiller(GroupTable table, DistinctSketch blank) {
    this.table = table;
    this.blank = blank;
  }

  @Override
  public void accept(Batch batch) {
    hashNames(batch);
    int count = values.hash(batch, 0, batch.width() - 1);
    addValues(batch, count);
    if (count < batch.size()) {
      addEmptyRows(batch, count);
    }
  }

  /** Empties every bin into its group. */
  void flush() {
    for (int bin = 0; bin < bins.size(); bin++) {
      flush(bin);
    }
  }

  private void hashNames(Batch batch) {
    if (keys.length < batch.size()) {
      keys = new long[batch.size() + batch.size() / 4];
    }
    int column = batch.width() - 1;
    for (int row = 0; row < batch.size(); row++) {
      keys[row] = ValueHash.of(batch.bytes(), batch.start(row, column), batch.length(row, column));
    }
  }

  private void addValues(Batch batch, int count) {
    long[] valueHashes = values.hashes();
    for (int i = 0; i < count; i++) {
      int bin = binOf(batch, values.row(i));
      hashes[bin * binSize + sizes[bin]] = valueHashes[i];
      if (++sizes[bin] == binSize) {
        flush(bin);
      }
    }
  }

  private void addEmptyRows(Batch batch, int count) {
    for (int row = 0, i = 0; row < batch.size(); row++) {
      if (i < count && values.row(i) == row) {
        i++;
      } else if (batch.length(row, batch.width() - 1) > 0) {
        // A row that has neither a value nor a group is blank, and makes no group.
        emptyRows[binOf(batch, row)]++;
      }
    }
  }

  private int binOf(Batch batch, int row) {
    int bin = bins.find(keys[row]);
    return bin >= 0 ? bin : addBin(batch, row);
  }

  private int addBin(Batch batch, int row) {
    if (bins.size() == MAX_BINS) {
      flush();
      bins.clear();
    } else if ((bins.size() + 1) * binSize > hashes.length) {
      makeRoom();
    }
    int column = batch.width() - 1;
    int bin = bins.add(keys[row]);
    groups[bin] =
        table.groupOf(
            keys[row], batch.bytes(), batch.start(row, column), batch.length(row, column));
    return bin;
  }

  /** Grows the array of bins or, once it is as large as it may be, shrinks the bins. */
  private void makeRoom() {
    flush();
    if (hashes.length < MAX_HASHES) {
      hashes = new long[hashes.length == 0 ? MAX_HASHES / 32 : MAX_HASHES];
    } else {
      binSize = binSize * 3 / 4;
    }
  }

  private void flush(int bin) {
    int start = bin * binSize;
    groups[bin].add(hashes, start, start + sizes[bin], emptyRows[bin], blank);
    sizes[bin] = 0;
    emptyRows[bin] = 0;
  }
}
