package dev.headcount.input;

import java.util.List;

/** Plain lines, and their fields as awk splits them. */
record LineLayout(byte newline, int dataStart, List<Column> columns)
    implements Layout, Layout.Parser {
  private static final long SPACES = Bytes.pattern(' ');
  private static final long TABS = Bytes.pattern('\t');

  @Override
  public Parser newParser() {
    return this;
  }

  @Override
  public void parse(Batch batch) {
    batch.clear(columns, List.of());
    addLines(batch, batch.block.bytes, batch.block.start, batch.block.end);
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

  private void addLines(Batch batch, byte[] bytes, int from, int to) {
    long newlines = Bytes.pattern(newline);
    for (int start = from; start < to; ) {
      int lineEnd = Bytes.find(bytes, start, newlines);
      batch.addRow(start, Bytes.withoutReturns(bytes, start, lineEnd));
      start = lineEnd + 1;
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
