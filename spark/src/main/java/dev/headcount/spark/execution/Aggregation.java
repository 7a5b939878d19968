package dev.headcount.spark.execution;

import dev.headcount.spark.expression.SketchAggregate;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * One task's groups, which an operator fills and then drains.
 *
 * <p>Buffers can be merged however often their key comes. So when memory runs out, nothing is
 * sorted or spilled here: the groups so far are sealed and passed on, and new ones begin.
 */
public final class Aggregation {
  @SuppressWarnings("ArrayRecordComponent") // Read for every row, and never compared.
  private record Groups(GroupTable table, SketchColumn[] columns) {}

  private final Layout layout;
  private final Budget budget;
  private final UnsafeRow initialBuffer;
  private final Queue<Groups> sealed = new ArrayDeque<>();
  private final UnsafeRow key;
  private final UnsafeRow buffer;
  private final Object[] sketchValues;
  private final InternalRow output;
  private final RowBatch batch;

  /** Whether all that rows bring can wait in the batch, and so can finding their groups. */
  private final boolean canDefer;

  private Groups open;
  private int group;
  private boolean isFinished;

  Aggregation(Layout layout, Budget budget) {
    this.layout = layout;
    this.budget = budget;
    initialBuffer = layout.initialBuffer();
    key = new UnsafeRow(layout.keyFields());
    buffer = new UnsafeRow(initialBuffer.numFields());
    sketchValues = new Object[layout.sketches().size()];
    output = new JoinedRow(new JoinedRow(key, buffer), new GenericInternalRow(sketchValues));
    batch = new RowBatch(layout.sketches());
    canDefer =
        layout.others().isEmpty()
            && layout.sketches().stream().noneMatch(SketchAggregate::takesSketches);
    open = newGroups();
  }

  /** Begins a row with this key. */
  public void enter(UnsafeRow groupKey) {
    if (batch.isFull()) {
      emptyBatch();
    }
    if (canDefer) {
      batch.addRow(groupKey);
    } else {
      group = open.table.find(groupKey);
      batch.addRow(group);
    }
  }

  /** Adds the row's value to one of its group's sketches: an integer as it is, else its hash. */
  public void add(int column, long value) {
    batch.addValue(column, value);
  }

  /** The same where there are no keys: rows are not entered, and are all in group 0. */
  public void addUngrouped(int column, long value) {
    if (batch.addUngrouped(column, value)) {
      emptyBatch();
    }
  }

  /** Merges the row's saved sketch into one of its group's. */
  public void merge(int column, byte[] bytes) {
    open.columns[column].merge(group, bytes);
  }

  /** Merges what {@link #nextBuffers} gave in an earlier stage into one of the group's sketches. */
  void mergeBuffer(int column, byte[] bytes) {
    batch.addBuffer(column, bytes);
  }

  /** The other aggregates' buffer in the row's group. */
  public UnsafeRow buffer() {
    open.table.pointToBuffer(buffer);
    return buffer;
  }

  /** Seals the groups if they have outgrown their memory, and says whether it did. */
  public boolean sealIfFull() {
    if (!budget.isExhausted()) {
      return false;
    }
    seal();
    return true;
  }

  /** Seals the last groups. */
  public void finish() {
    seal();
    isFinished = true;
  }

  public boolean isFinished() {
    return isFinished;
  }

  /** The next sealed group, in one reused row: its key, its buffer and its sketches' buffers. */
  public @Nullable InternalRow nextBuffers() {
    return next(false);
  }

  /** The same with the results of our aggregates in place of their buffers. */
  @Nullable InternalRow nextResults() {
    return next(true);
  }

  private @Nullable InternalRow next(boolean asResults) {
    for (Groups groups = sealed.peek(); groups != null; groups = sealed.peek()) {
      GroupTable table = groups.table;
      if (table.advance()) {
        table.pointToKey(key);
        table.pointToBuffer(buffer);
        for (int i = 0; i < sketchValues.length; i++) {
          sketchValues[i] = groups.columns[i].take(table.number(), table.size(), asResults);
        }
        return output;
      }
      sealed.remove();
      // These rows would keep the table alive, though its memory is given back or spent anew.
      key.pointTo(new byte[0], 0);
      buffer.pointTo(new byte[0], 0);
    }
    if (isFinished) {
      budget.release();
    }
    return null;
  }

  private void emptyBatch() {
    batch.moveTo(open.table, open.columns);
  }

  private void seal() {
    emptyBatch();
    open.table.rewind();
    sealed.add(open);
    budget.reset();
    open = newGroups();
  }

  private Groups newGroups() {
    var table = new GroupTable(initialBuffer, budget);
    if (layout.keyFields() == 0) {
      table.find(UnsafeRow.createFromByteArray(GroupTable.MIN_KEY_WORDS * Long.BYTES, 0));
    }
    return new Groups(
        table,
        layout.sketches().stream()
            .map(aggregate -> new SketchColumn(aggregate, budget))
            .toArray(SketchColumn[]::new));
  }
}
