package dev.headcount.input;

import java.util.Arrays;

/** Makes rows of delimited records, each of which must have the header's number of fields. */
final class DelimitedParser implements Layout.Parser {
  private final DelimitedLayout layout;
  private final FieldScanner scanner;
  private final int width;
  private final byte[] header;
  private final int headerLength;
  private final int[] fields;
  private final int[] ends;
  private final boolean hasSimpleRecords;

  /** The header's first bytes, eight at most. */
  private final long headerWord;

  private final long headerMask;

  DelimitedParser(DelimitedLayout layout) {
    this.layout = layout;
    scanner = new FieldScanner(layout.dialect);
    width = layout.names.size();
    header = layout.header();
    // With one column, a value may well be the column's name.
    headerLength =
        width > 1 && header.length > 0 ? Bytes.withoutReturns(header, 0, header.length - 1) : -1;
    headerMask =
        headerLength > 0 && headerLength < Long.BYTES ? (1L << (8 * headerLength)) - 1 : -1;
    headerWord = Bytes.word(Arrays.copyOf(header, Long.BYTES), 0) & headerMask;
    fields = layout.fields;
    ends = new int[layout.width];
    hasSimpleRecords = width > 0 && !layout.dialect.isPadded();
  }

  @Override
  public void parse(Batch batch) {
    batch.clear(layout.columns, layout.names);
    Block block = batch.block;
    int at = block.start;
    scanner.start(block);
    while ((at = addSimpleRecords(batch, at)) < block.end) {
      int lineEnd = scanner.scan(block.bytes, at);
      if (lineEnd >= 0 && lineEnd - at <= InputSettings.MAX_RECORD_BYTES) {
        addRecord(batch, at, Bytes.withoutReturns(block.bytes, at, lineEnd));
        batch.lines += 1 + scanner.innerLines();
      } else if (lineEnd == FieldScanner.OPEN_QUOTE && mayGoOn(block, at)) {
        break;
      } else {
        // Where a malformed record ends is unknown, so only its first line is given up.
        batch.skip(at, describe(lineEnd, block, at));
        lineEnd = scanner.skipLine(block.bytes);
        batch.lines++;
      }
      at = lineEnd + 1;
    }
    batch.parsedEnd = at;
  }

  /** Adds records for as long as they are simple, and returns where the first other one starts. */
  private int addSimpleRecords(Batch batch, int from) {
    byte[] bytes = batch.bytes();
    int limit = hasSimpleRecords ? batch.block.end : from;
    int start = from;
    while (start < limit && isOrdinary(bytes, start) && scanner.scanSimple(bytes, start, ends)) {
      int lineEnd = ends[ends.length - 1];
      int end = Bytes.withoutReturns(bytes, start, lineEnd);
      int row = batch.addRow(start, end);
      ends[ends.length - 1] = end;
      for (int column = 0; column < fields.length; column++) {
        int field = fields[column];
        if (field >= 0) {
          int fieldStart = field == 0 ? start : ends[field - 1] + 1;
          scanner.copySimple(fieldStart, ends[field], batch, row, column);
        } else if (field == DelimitedLayout.ABSENT) {
          batch.set(row, column, 0, 0);
        }
      }
      batch.lines++;
      start = lineEnd + 1;
    }
    return start;
  }

  /** Whether a record's first bytes show that it is neither blank nor the header again. */
  private boolean isOrdinary(byte[] bytes, int start) {
    int first = bytes[bytes[start] == '"' ? start + 1 : start] & 0xff;
    return first > ' '
        && first != '"'
        && first != layout.dialect.delimiter()
        && first != 0xef
        && (Bytes.word(bytes, start) & headerMask) != headerWord;
  }

  private boolean mayGoOn(Block block, int start) {
    return (!block.isLast || layout.isGrowing)
        && block.end - start <= InputSettings.MAX_RECORD_BYTES;
  }

  private void addRecord(Batch batch, int start, int end) {
    byte[] bytes = batch.bytes();
    int count = scanner.count();
    if (scanner.isBlankFrom(bytes, 0)) {
      batch.addEmptyRow(start, start);
    } else if (count < width || !scanner.isBlankFrom(bytes, layout.width)) {
      batch.skip(start, count + (count == 1 ? " field" : " fields") + " where " + expected());
    } else if (!repeatsHeader(bytes, start, end)) {
      int row = batch.addRow(start, end);
      for (int column = 0; column < fields.length; column++) {
        if (fields[column] >= 0) {
          scanner.copy(fields[column], batch, row, column);
        } else if (fields[column] == DelimitedLayout.ABSENT) {
          batch.set(row, column, 0, 0);
        }
      }
    }
  }

  /** Files that were joined, as by {@code cat}, have their headers among the rows. */
  private boolean repeatsHeader(byte[] bytes, int start, int end) {
    int from = Bytes.afterByteOrderMark(bytes, start);
    return headerLength > 0
        && bytes[from] == header[0]
        && end - from == headerLength
        && Arrays.equals(bytes, from, end, header, 0, headerLength);
  }

  private String expected() {
    return (header.length > 0 ? "the header has " : "most rows have ") + width;
  }

  private String describe(int outcome, Block block, int start) {
    if (outcome == FieldScanner.TEXT_AFTER_QUOTE) {
      return "text after a closing quote (see --quoting, if the file writes \\\" or quotes nothing)";
    }
    return block.end - start > InputSettings.MAX_RECORD_BYTES
        ? "a quote is not closed within " + InputSettings.RECORD_LIMIT
        : "a quote is never closed";
  }
}
