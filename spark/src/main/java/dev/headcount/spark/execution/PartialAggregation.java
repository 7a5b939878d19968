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

  private Groups open;
  private boolean isFinished;

  private PartialAggregation(Layout layout, Budget budget) {
    this.layout = layout;
    this.budget = budget;
    key = new UnsafeRow(layout.keyFields);
    buffer = new UnsafeRow(layout.initialBuffer.numFields());
    sketchBytes = new Object[layout.sketches.size()];
    output = new JoinedRow(new JoinedRow(key, buffer), new GenericInternalRow(sketchBytes));
    open = newGroups(layout, budget);
  }

  /** Goes to the group with this key, and returns its number. Without keys there is only 0. */
  public int find(UnsafeRow groupKey) {
    return open.table.find(groupKey);
  }

  /** The other aggregates' buffer in the group last found. */
  public UnsafeRow buffer() {
    open.table.pointToBuffer(buffer);
    return buffer;
  }

  public SketchColumn column(int index) {
    return open.columns[index];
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
          sketchBytes[i] = groups.columns[i].take(groups.table.number());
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
