package dev.headcount.server.value;

/** Reads integers as Redis does: with no plus sign, space or leading zero. */
public final class Integers {
  /** What any other text gives, and also the text of this very number. */
  public static final long NONE = Long.MIN_VALUE;

  private static final int MAX_DIGITS = 19;

  private Integers() {}

  public static long parse(byte[] text, int offset, int length) {
    int end = offset + length;
    boolean isNegative = length > 1 && text[offset] == '-';
    int first = offset + (isNegative ? 1 : 0);
    if (first == end || end - first > MAX_DIGITS || (text[first] == '0' && length > 1)) {
      return NONE;
    }
    long number = 0;
    for (int at = first; at < end; at++) {
      if (text[at] < '0' || text[at] > '9') {
        return NONE;
      }
      number = 10 * number + (text[at] - '0');
    }
    // Nineteen digits fit 64 bits, so a number that is too large turns negative.
    return number < 0 ? NONE : isNegative ? -number : number;
  }
}
