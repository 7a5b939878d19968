package dev.headcount.input;

import java.util.List;

/** Plain lines, and their fields as awk splits them. */
record LineLayout(byte newline, int dataStart, List<Column> columns) implements Layout {
  private static final long SPACES = Bytes.pattern(' ');
  private static final long TABS = Bytes.pattern('\t');

  @Override
  public Parser newParser() {
    var lineEnds = new Marks(newline, newline, newline, newline);
    return batch -> parse(batch, lineEnds);
  }

  private void parse(Batch batch, Marks lineEnds) {
    batch.clear(columns, List.of());
    Block block = batch.block;
    addLines(batch, lineEnds.index(block), lineEnds.count());
    batch.lines = batch.size();
    setFields(batch, columns, newline);
  }

  /** Fills the columns that are asked for by number. */
  static void setFields(Batch batch, List<Column> columns, byte newline) {
    for (int column = 0; column < columns.size(); column++) {
      if (columns.get(column) instanceof Column.Field field) {
        for (int row = 0; row < batch.size(); row++) {
          setField(batch, row, column, field.number(), Bytes.pattern(newline));
        }
      }
    }
  }

  private static void addLines(Batch batch, int[] lineEnds, int count) {
    byte[] bytes = batch.bytes();
    int first = batch.addRows(count);
    int start = batch.block.start;
    for (int line = 0; line < count; line++) {
      batch.setRecord(first + line, start, Bytes.withoutReturns(bytes, start, lineEnds[line]));
      start = lineEnds[line] + 1;
    }
  }

  private static void setField(Batch batch, int row, int column, int number, long newlines) {
    byte[] bytes = batch.bytes();
    int lineEnd = batch.textEnd(row);
    int start = batch.recordStart(row);
    int end = start;
    for (int field = 0; field < number && start < lineEnd; field++) {
      start = end;
      while (start < lineEnd && (bytes[start] == ' ' || bytes[start] == '\t')) {
        start++;
      }
      end = Math.min(lineEnd, Bytes.find(bytes, start, SPACES, TABS, newlines));
    }
    batch.set(row, column, start, end);
  }
}
