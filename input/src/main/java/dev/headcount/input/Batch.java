package dev.headcount.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Consecutive records of one source, as slices of one byte array.
 *
 * <p>The value in a row and column is the {@link #length} bytes of {@link #bytes} from {@link
 * #start}, with quotes and escapes undone. A length of 0 is no value: an empty cell, a JSON null, a
 * log's {@code -} or a null token. A blank line is a row with no values. Every source gives at
 * least one batch, which may have no rows.
 */
public final class Batch {
  final Block block = new Block();

  private final Source source;
  private final int sourceIndex;
  private final Layout layout;
  private List<String> names = List.of();

  /** Each row is a start and an end for its record, and then for each column but a whole record. */
  private int[] bounds = new int[0];

  private int[] slots = new int[0];
  private int stride;
  private int size;

  /** The line ends that the parsed records span, and the place where those records end. */
  int lines;

  int parsedEnd;

  private int skipped;
  private int firstSkippedAt;
  private String firstSkippedReason = "";

  Batch(Source source, int sourceIndex, Layout layout) {
    this.source = source;
    this.sourceIndex = sourceIndex;
    this.layout = layout;
  }

  /** The number of rows. */
  public int size() {
    return size;
  }

  /** The number of columns. */
  public int width() {
    return slots.length;
  }

  /** The array that all slices lie in. It must not be changed. */
  public byte[] bytes() {
    return block.bytes;
  }

  public int start(int row, int column) {
    return bounds[row * stride + slots[column]];
  }

  public int length(int row, int column) {
    int at = row * stride + slots[column];
    return bounds[at + 1] - bounds[at];
  }

  /** A value as text; empty where there is none. */
  public String text(int row, int column) {
    return new String(block.bytes, start(row, column), length(row, column), UTF_8);
  }

  /** Where the record starts as it was written. */
  public int recordStart(int row) {
    return bounds[row * stride];
  }

  /**
   * Where the record ends as it was written, behind its line end. A last line that had none has
   * been given one.
   */
  public int recordEnd(int row) {
    return Bytes.find(block.bytes, bounds[row * stride + 1], Bytes.pattern(layout.newline())) + 1;
  }

  /** The offset in the source's text at which this batch starts. */
  public long startOffset() {
    return offsetOf(block.start);
  }

  /** The offset behind this batch, from which {@link Source#from} goes on. */
  public long endOffset() {
    return offsetOf(parsedEnd);
  }

  /** The source's text from {@link #startOffset} to {@link #endOffset()}, as it was written. */
  public ByteBuffer raw() {
    return ByteBuffer.wrap(block.bytes, block.start, (int) (endOffset() - startOffset()));
  }

  /** The records in this stretch of the source that could not be parsed, and are not rows. */
  public int skipped() {
    return skipped;
  }

  public Source source() {
    return source;
  }

  /** The source's place among those being read, from 0. */
  public int sourceIndex() {
    return sourceIndex;
  }

  /** The header of delimited text as it was written, with its line end; else no bytes. */
  public byte[] header() {
    return layout.header();
  }

  /** The columns' names under {@link Selection#all}. They may differ from batch to batch. */
  public List<String> names() {
    return names;
  }

  /** Drops all rows, to take rows of these columns from the block's text. */
  void clear(List<Column> columns, List<String> newNames) {
    names = newNames;
    slots = new int[columns.size()];
    stride = 2;
    for (int column = 0; column < slots.length; column++) {
      if (!(columns.get(column) instanceof Column.Whole)) {
        slots[column] = stride;
        stride += 2;
      }
    }
    size = 0;
    skipped = 0;
    lines = 0;
    parsedEnd = block.end;
    block.appended = block.end;
  }

  /** Adds a row for this record, and returns its number. Its columns are yet to be set. */
  int addRow(int start, int end) {
    int row = addRows(1);
    setRecord(row, start, end);
    return row;
  }

  /** Adds rows that are yet to be set, and returns the first one's number. */
  int addRows(int count) {
    int first = size;
    size += count;
    if (size * stride > bounds.length) {
      bounds = Arrays.copyOf(bounds, size * stride * 3 / 2 + 256);
    }
    return first;
  }

  void setRecord(int row, int start, int end) {
    bounds[row * stride] = start;
    bounds[row * stride + 1] = end;
  }

  /** Adds a row for this record, with no value in any other column. */
  int addEmptyRow(int start, int end) {
    int row = addRow(start, end);
    for (int at = row * stride + 2; at < size * stride; at++) {
      bounds[at] = 0;
    }
    return row;
  }

  void dropLastRows(int count) {
    size -= count;
  }

  void set(int row, int column, int start, int end) {
    int at = row * stride + slots[column];
    bounds[at] = start;
    bounds[at + 1] = end;
  }

  /** Takes a value away. A whole record keeps its place, from which its line end is found. */
  void unset(int row, int column) {
    int at = row * stride + slots[column];
    bounds[at + 1] = bounds[at];
  }

  /** Where the record ends before its line end. */
  int textEnd(int row) {
    return bounds[row * stride + 1];
  }

  /** Counts the record that starts at this place as one that cannot be parsed. */
  void skip(int start, String reason) {
    if (skipped++ == 0) {
      firstSkippedAt = start;
      firstSkippedReason = reason;
    }
  }

  int linesBeforeFirstSkipped() {
    return Bytes.count(block.bytes, block.start, firstSkippedAt, layout.newline());
  }

  String firstSkippedReason() {
    return firstSkippedReason;
  }

  private long offsetOf(int place) {
    return block.origin + (block.hasAddedLineEnd ? Math.min(place, block.end - 1) : place);
  }
}
