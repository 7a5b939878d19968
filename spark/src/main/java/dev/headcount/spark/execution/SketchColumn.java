package dev.headcount.spark.execution;

import static dev.headcount.spark.execution.SketchBlock.GROUPS;

import dev.headcount.spark.expression.SketchAggregate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One aggregate's sketches, by group number. */
final class SketchColumn {
  private final SketchAggregate aggregate;
  private final Budget budget;

  private @Nullable SketchBlock[] blocks = new SketchBlock[1];
  private byte[][] leaving = {};

  SketchColumn(SketchAggregate aggregate, Budget budget) {
    this.aggregate = aggregate;
    this.budget = budget;
  }

  /** Adds a value to a group. */
  void add(int group, long value) {
    blockOf(group).add(group % GROUPS, value);
  }

  /** Merges a saved sketch into a group. */
  void merge(int group, byte[] bytes) {
    blockOf(group).merge(group % GROUPS, bytes);
  }

  /** A group's buffer as the next stage reads it. Take each of the groups once, from 0 up. */
  byte[] take(int group, int groups) {
    if (group % GROUPS == 0) {
      leaving = blockOf(group).finish(Math.min(GROUPS, groups - group));
      blocks[group / GROUPS] = null;
    }
    return leaving[group % GROUPS];
  }

  private SketchBlock blockOf(int group) {
    int index = group / GROUPS;
    if (index >= blocks.length) {
      blocks = Arrays.copyOf(blocks, 2 * index);
    }
    SketchBlock block = blocks[index];
    if (block == null) {
      block = new SketchBlock(aggregate, budget);
      blocks[index] = block;
    }
    return block;
  }
}
