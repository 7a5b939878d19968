package dev.headcount.sketch.hash;

import dev.headcount.sketch.bits.LittleEndian;

/** Makes an integer's decimal text in whole words, so that hashing it needs no memory. */
public final class DecimalText {
  private static final long EIGHT_DIGITS = 100_000_000L;
  private static final long SIXTEEN_DIGITS = EIGHT_DIGITS * EIGHT_DIGITS;

  /** 2^89 / 10^8, rounded up: dividing this way skips the steps that negative numbers need. */
  private static final long RECIPROCAL = 0x55e63b88c230e77fL;

  private static final long ASCII_ZEROS = 0x3030303030303030L;

  /** Keeps the one digit of a zero from counting as padding. */
  private static final long LAST_DIGIT = 1L << 56;

  /** The digits of each number below 10,000. Working them out takes half as long again. */
  private static final int[] FOUR_DIGITS = tabulate();

  private DecimalText() {}

  /** The hash of an integer's text. */
  public static long hash(long value) {
    long magnitude = Math.abs(value);
    // A minus is one more character, in the place of the last zero in front.
    long minus = value >> 63;
    if (magnitude >= SIXTEEN_DIGITS - (minus & SIXTEEN_DIGITS / 10 * 9)) {
      return hashThreeWords(magnitude, minus);
    } else if (magnitude >= EIGHT_DIGITS - (minus & EIGHT_DIGITS / 10 * 9)) {
      return hashTwoWords(magnitude, minus);
    }
    return magnitude < 0
        ? TextHash.of(Long.toString(value))
        : Murmur.finish(absorb(digits(magnitude), minus));
  }

  private static long hashTwoWords(long magnitude, long minus) {
    long high = withoutEightDigits(magnitude);
    long first = digits(high);
    long second = padded(magnitude - high * EIGHT_DIGITS);
    int padding = padding(first, minus);
    first = text(first, padding, minus);
    long state = Murmur.start(16 - (padding >>> 3));
    if (padding == 0) {
      return Murmur.finish(Murmur.word(Murmur.word(state, first), second));
    }
    state = Murmur.word(state, first | second << -padding);
    return Murmur.finish(Murmur.tail(state, second >>> padding));
  }

  private static long hashThreeWords(long magnitude, long minus) {
    long high = withoutEightDigits(magnitude);
    long highest = withoutEightDigits(high);
    long first = fourDigits((int) highest) << 32;
    long second = padded(high - highest * EIGHT_DIGITS);
    long third = padded(magnitude - high * EIGHT_DIGITS);
    int padding = padding(first, minus);
    long state = Murmur.start(24 - (padding >>> 3));
    state = Murmur.word(state, text(first, padding, minus) | second << -padding);
    state = Murmur.word(state, second >>> padding | third << -padding);
    return Murmur.finish(Murmur.tail(state, third >>> padding));
  }

  /**
   * Hashes values of up to eight digits, or returns false if some are not. One value's steps wait
   * for each other, but in a short loop with one step for all values, many overlap.
   */
  public static boolean hashAllShort(long[] values, long[] out, int count) {
    long signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= values[i] | (EIGHT_DIGITS - 1 - values[i]);
    }
    if (signs < 0) {
      return false;
    }
    for (int i = 0; i < count; i++) {
      out[i] = digits(values[i]);
    }
    for (int i = 0; i < count; i++) {
      out[i] = absorb(out[i], 0);
    }
    for (int i = 0; i < count; i++) {
      out[i] = Murmur.finish(out[i]);
    }
    return true;
  }

  /** Writes a value that is not negative where there is room for three words. Returns its end. */
  public static int write(long value, byte[] out, int at) {
    if (value >= EIGHT_DIGITS) {
      int middle = write(value / EIGHT_DIGITS, out, at);
      LittleEndian.putLong(out, middle, padded(value % EIGHT_DIGITS));
      return middle + 8;
    }
    long digits = digits(value);
    int padding = padding(digits | LAST_DIGIT, 0);
    LittleEndian.putLong(out, at, text(digits, padding, 0));
    return at + 8 - (padding >>> 3);
  }

  /** The text of a value below 10^8 with zeros in front, as a little-endian word. */
  public static long padded(long value) {
    return digits(value) | ASCII_ZEROS;
  }

  /** The hash's state behind a text of up to eight characters. */
  private static long absorb(long digits, long minus) {
    int padding = padding(digits | LAST_DIGIT, minus);
    long text = text(digits, padding, minus);
    long state = Murmur.start(8 - (padding >>> 3));
    return padding == 0 ? Murmur.word(state, text) : Murmur.tail(state, text);
  }

  /** The bits of the zeros in front. {@code minus} is -1 to keep one for a sign, or else 0. */
  private static int padding(long digits, long minus) {
    return (Long.numberOfTrailingZeros(digits) & ~7) + 8 * (int) minus;
  }

  private static long text(long digits, int padding, long minus) {
    return ((digits | ASCII_ZEROS) >>> padding) + (minus & ('-' - '0'));
  }

  private static long withoutEightDigits(long magnitude) {
    return Math.multiplyHigh(magnitude, RECIPROCAL) >>> 25;
  }

  /** The eight digits of a value below 10^8, one to a byte, the most significant in the lowest. */
  private static long digits(long value) {
    // In this range, that is exactly a division by 10,000.
    int high = (int) ((value * 109_951_163L) >>> 40);
    return fourDigits(high) | fourDigits((int) value - 10_000 * high) << 32;
  }

  /** Masking by a length that is a power of two spares a check of bounds. */
  private static long fourDigits(int value) {
    return FOUR_DIGITS[value & (FOUR_DIGITS.length - 1)];
  }

  /** Each round puts one more digit in front of all the numbers so far. */
  private static int[] tabulate() {
    int[] table = new int[1 << 14];
    for (int known = 1, shift = 24; known < 10_000; known *= 10, shift -= 8) {
      for (int number = known; number < 10 * known; number++) {
        table[number] = table[number - known] + (1 << shift);
      }
    }
    return table;
  }
}
