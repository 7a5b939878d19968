package dev.headcount.input.delimited;

import dev.headcount.input.Quoting;
import dev.headcount.input.text.Bytes;

/**
 * One way of writing delimited text.
 *
 * @param isPadded whether spaces around a field only line it up, as in {@code a, b, c}
 */
record Dialect(byte delimiter, Quoting quoting, byte newline, boolean isPadded) {
  Dialect with(Quoting other) {
    return new Dialect(delimiter, other, newline, isPadded);
  }

  /**
   * Whether two stray quotes may have made this record of several lines: its first and last line
   * would each be a row of this width, were quotes only text.
   */
  boolean mayJoinRows(byte[] bytes, int start, int lineEnd, int width) {
    int firstEnd = Bytes.indexOf(bytes, start, lineEnd, newline);
    int lastStart = Bytes.lastIndexOf(bytes, start, lineEnd, newline) + 1;
    return Bytes.count(bytes, start, firstEnd, delimiter) == width - 1
        && Bytes.count(bytes, lastStart, lineEnd, delimiter) == width - 1;
  }
}
