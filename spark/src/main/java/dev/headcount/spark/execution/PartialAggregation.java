package dev.headcount.spark.execution;

import dev.headcount.spark.expression.SketchAggregate;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * One task's groups, which the generated code fills and then drains.
 *
 * <p>The final stage merges a key however often it comes. So when memory runs out, nothing is
 * sorted or spilled: the groups so far are sealed and passed on, and new ones begin.
 */
public final class PartialAggregation {
  /** A table of up to this many keys stays in the processor's cache. */
  private static final int CACHED_KEYS = 8192;

  /**
   * What each group has.
   *
   * @param initialBuffer the buffer of the query's other aggregates, before any row
   */
  public record Layout(int keyFields, UnsafeRow initialBuffer, List<SketchAggregate> sketches)
      implements Serializable {
    /** Begins the current task's share. */
    public PartialAggregation start() {
      return new PartialAggregation(this, new Budget(TaskContext.get()));
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Read for every row, and never compared.
  private record Groups(GroupTable table, SketchColumn[] columns) {}

  private final Layout layout;
  private final Budget budget;
  private final Queue<Groups> sealed = new ArrayDeque<>();
  private final UnsafeRow key;
  private final UnsafeRow buffer;
  private final Object[] sketchBytes;
  private final InternalRow output;

  private final RowBatch batch;

  /** Whether rows bring nothing but values to count, and so need not find their groups at once. */
  private final boolean canBatch;

  private Groups open;
  private int group;
  private boolean isBatching;
  private boolean isFinished;

  private PartialAggregation(Layout layout, Budget budget) {
    this.layout = layout;
    this.budget = budget;
    key = new UnsafeRow(layout.keyFields);
    buffer = new UnsafeRow(layout.initialBuffer.numFields());
    sketchBytes = new Object[layout.sketches.size()];
    output = new JoinedRow(new JoinedRow(key, buffer), new GenericInternalRow(sketchBytes));
    batch = new RowBatch(sketchBytes.length);
    canBatch =
        buffer.numFields() == 0
            && layout.sketches.stream().noneMatch(SketchAggregate::takesSketches);
    open = newGroups(layout, budget);
  }

  /** Begins a row with this key. Without keys, every row is in group 0. */
  public void enter(UnsafeRow groupKey) {
    isBatching = canBatch && open.table.size() > CACHED_KEYS;
    if (isBatching) {
      if (batch.isFull()) {
        batch.moveTo(open.table, open.columns);
      }
      batch.addRow(groupKey);
    } else {
      group = open.table.find(groupKey);
    }
  }

  /** Adds the row's value to one of its group's sketches: an integer as it is, else its hash. */
  public void add(int column, long value) {
    if (isBatching) {
      batch.addValue(column, value);
    } else {
      open.columns[column].add(group, value);
    }
  }

  /** Merges the row's saved sketch into one of its group's. */
  public void merge(int column, byte[] bytes) {
    open.columns[column].merge(group, bytes);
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

  /** The next sealed group, in one reused row: its key, its buffer and its sketches' bytes. */
  public @Nullable InternalRow next() {
    for (Groups groups = sealed.peek(); groups != null; groups = sealed.peek()) {
      if (groups.table.advance()) {
        groups.table.pointToKey(key);
        groups.table.pointToBuffer(buffer);
        for (int i = 0; i < sketchBytes.length; i++) {
          sketchBytes[i] = groups.columns[i].take(groups.table.number(), groups.table.size());
        }
        return output;
      }
      sealed.remove();
    }
    if (isFinished) {
      budget.release();
    }
    return null;
  }

  private void seal() {
    batch.moveTo(open.table, open.columns);
    open.table.rewind();
    sealed.add(open);
    budget.reset();
    open = newGroups(layout, budget);
  }

  private static Groups newGroups(Layout layout, Budget budget) {
    var table = new GroupTable(layout.initialBuffer, budget);
    if (layout.keyFields == 0) {
      table.find(UnsafeRow.createFromByteArray(0, 0));
    }
    return new Groups(
        table,
        layout.sketches.stream()
            .map(aggregate -> new SketchColumn(aggregate, budget))
            .toArray(SketchColumn[]::new));
  }
}
