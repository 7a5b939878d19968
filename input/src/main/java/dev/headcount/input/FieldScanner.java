package dev.headcount.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the fields of one delimited record at a time, in place.
 *
 * <p>It reads RFC 4180, and two things that people write besides: a quote inside a field that does
 * not start with one is an ordinary character, and spaces may stand around a quoted field.
 */
final class FieldScanner {
  /** The text ends inside a quoted field. */
  static final int OPEN_QUOTE = -1;

  /** A closing quote is followed by something other than a delimiter or line end. */
  static final int TEXT_AFTER_QUOTE = -2;

  private static final long QUOTES = Bytes.pattern('"');

  private final Dialect dialect;
  private final long delimiters;
  private final long newlines;
  private final long escapes;

  /** A start and an end for each field. The start is complemented if the field has escapes. */
  private int[] bounds = new int[64];

  private int count;
  private int innerLines;
  private boolean hasEscapes;

  FieldScanner(Dialect dialect) {
    this.dialect = dialect;
    delimiters = Bytes.pattern(dialect.delimiter());
    newlines = Bytes.pattern(dialect.newline());
    escapes = dialect.quoting() == Quoting.BACKSLASH ? Bytes.pattern('\\') : QUOTES;
  }

  /**
   * Scans the record at {@code from}, in text that ends with a line end before {@code limit}.
   *
   * @return the place of the record's line end, or one of the negative constants
   */
  int scan(byte[] bytes, int from, int limit) {
    byte newline = dialect.newline();
    count = 0;
    innerLines = 0;
    for (int at = from; ; at++) {
      int first = bytes[at] == ' ' ? afterSpaces(bytes, at) : at;
      if (bytes[first] == '"' && dialect.quoting() != Quoting.NONE) {
        at = scanQuoted(bytes, first + 1, limit);
        if (at < 0 || bytes[at] == newline) {
          return at;
        }
      } else {
        int start = at;
        at = Bytes.find(bytes, at, delimiters, newlines);
        if (bytes[at] == newline) {
          add(start, Bytes.withoutReturns(bytes, start, at));
          return at;
        }
        add(start, at);
      }
    }
  }

  /** The number of fields in the record. */
  int count() {
    return count;
  }

  /** The line ends inside its quoted fields. */
  int innerLines() {
    return innerLines;
  }

  /** Whether all fields from this one on hold spaces at most. */
  boolean isBlankFrom(byte[] bytes, int firstField) {
    for (int field = firstField; field < count; field++) {
      int start = bounds[2 * field];
      if (start < 0 || !Bytes.isBlank(bytes, start, bounds[2 * field + 1])) {
        return false;
      }
    }
    return true;
  }

  /** Makes a field's value a cell of the batch. */
  void copy(int field, Batch batch, int row, int column) {
    int start = bounds[2 * field];
    int end = bounds[2 * field + 1];
    if (start < 0) {
      start = unescape(batch.block, ~start, end);
      end = batch.block.appended;
    }
    if (dialect.isPadded()) {
      byte[] bytes = batch.bytes();
      start = Math.min(end, afterSpaces(bytes, start));
      while (end > start && bytes[end - 1] == ' ') {
        end--;
      }
    }
    batch.set(row, column, start, end);
  }

  /** The record's values as text. */
  List<String> texts(Block block) {
    List<String> texts = new ArrayList<>();
    for (int field = 0; field < count; field++) {
      int start = bounds[2 * field];
      int end = bounds[2 * field + 1];
      if (start < 0) {
        block.appended = block.end;
        start = unescape(block, ~start, end);
        end = block.appended;
      }
      texts.add(new String(block.bytes, start, end - start, UTF_8));
    }
    return texts;
  }

  /** Scans from behind an opening quote, and returns the place of the delimiter or line end. */
  private int scanQuoted(byte[] bytes, int start, int limit) {
    int end = Bytes.find(bytes, start, QUOTES, newlines, escapes);
    byte next = bytes[end + 1];
    if (bytes[end] == '"' && (next == dialect.delimiter() || next == dialect.newline())) {
      add(start, end);
      return end + 1;
    }
    end = closingQuote(bytes, end, limit);
    if (end < 0) {
      return OPEN_QUOTE;
    }
    add(hasEscapes ? ~start : start, end);
    for (int at = end + 1; ; at++) {
      if (bytes[at] == dialect.delimiter() || bytes[at] == dialect.newline()) {
        return at;
      }
      if (bytes[at] != ' ' && bytes[at] != '\r') {
        return TEXT_AFTER_QUOTE;
      }
    }
  }

  private int closingQuote(byte[] bytes, int from, int limit) {
    hasEscapes = false;
    for (int at = from; at < limit; at++) {
      at = Bytes.find(bytes, at, QUOTES, newlines, escapes);
      if (bytes[at] == dialect.newline()) {
        innerLines++;
      } else if (isEscape(bytes, at)) {
        hasEscapes = true;
        at++;
      } else if (bytes[at] == '"') {
        return at;
      }
    }
    return -1;
  }

  /** Whether this byte of a quoted field only protects the next one. */
  private boolean isEscape(byte[] bytes, int at) {
    byte next = bytes[at + 1];
    return bytes[at] == '"'
        ? next == '"'
        : bytes[at] == '\\'
            && dialect.quoting() == Quoting.BACKSLASH
            && (next == '"' || next == '\\');
  }

  /** Appends a quoted field's value to the block, and returns where it starts. */
  private int unescape(Block block, int from, int to) {
    int start = block.appended;
    block.reserve(start + to - from);
    byte[] bytes = block.bytes;
    int end = start;
    for (int at = from; at < to; at++) {
      if (isEscape(bytes, at)) {
        at++;
      }
      bytes[end++] = bytes[at];
    }
    block.appended = end;
    return start;
  }

  private int afterSpaces(byte[] bytes, int from) {
    int at = from;
    while (at < bytes.length - 1 && bytes[at] == ' ' && dialect.delimiter() != ' ') {
      at++;
    }
    return at;
  }

  private void add(int start, int end) {
    if (2 * count == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * bounds.length);
    }
    bounds[2 * count] = start;
    bounds[2 * count + 1] = end;
    count++;
  }
}
