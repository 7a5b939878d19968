package dev.headcount.input.lines;

import dev.headcount.input.Column;
import dev.headcount.input.text.Block;
import dev.headcount.input.text.Bytes;
import dev.headcount.input.text.Layout;
import dev.headcount.input.text.Masks;
import dev.headcount.input.text.Places;
import dev.headcount.input.text.SpacedFields;
import dev.headcount.input.text.TextBatch;
import java.util.List;

/** Plain lines, and their fields as awk splits them. */
public record LineLayout(byte newline, int dataStart, List<Column> columns) implements Layout {
  @Override
  public Parser newParser() {
    var masks = new Masks(newline, newline, newline);
    var lineEnds = new Places();
    return batch -> parse(batch, masks, lineEnds);
  }

  private void parse(TextBatch batch, Masks masks, Places lineEnds) {
    batch.clear(columns, List.of());
    Block block = batch.block;
    int words = masks.index(block);
    lineEnds.clear();
    lineEnds.add(masks.firsts(), 0, words, block.start);
    addLines(batch, lineEnds.array(), lineEnds.count());
    batch.lines = batch.size();
    SpacedFields.set(batch, columns, newline);
  }

  private static void addLines(TextBatch batch, int[] lineEnds, int count) {
    batch.addRows(count);
    byte[] bytes = batch.bytes();
    int[] starts = batch.recordStarts();
    int[] ends = batch.recordEnds();
    int start = batch.block.start;
    for (int line = 0; line < count; line++) {
      starts[line] = start;
      ends[line] = Bytes.withoutReturns(bytes, start, lineEnds[line]);
      start = lineEnds[line] + 1;
    }
  }
}
