package dev.headcount.sketch;

/**
 * Loops over arrays of four-bit numbers, sixteen to a word.
 *
 * <p>They use no branch and no Vector API: the JIT turns plain word arithmetic into SIMD with no
 * JVM flag, and until it has, the interpreter still does sixteen numbers a step. It only vectorises
 * short loop bodies, so measure any operation added to one.
 */
final class Nibbles {
  static final int MAX = 15;

  private static final long ONES = 0x1111111111111111L;
  private static final long LOW_BITS = 0x7777777777777777L;
  private static final long TOP_BITS = 0x8888888888888888L;

  /** {@link #count} works on this many words at a time, in arrays that stay in the cache. */
  private static final int BLOCK_WORDS = 1024;

  private static final ThreadLocal<long[][]> PLANES =
      ThreadLocal.withInitial(() -> new long[4][BLOCK_WORDS / 4]);

  private Nibbles() {}

  /** Zeros for this many numbers, padded to the four words that {@link #count} reads at a time. */
  static long[] allocate(int count) {
    return new long[Math.max(4, count / 16)];
  }

  static int get(long[] words, int index) {
    return (int) (words[index >>> 4] >>> (index << 2)) & MAX;
  }

  /** Raises one number to a value of at most {@link #MAX}, and returns by how much it rose. */
  static int raise(long[] words, int index, int value) {
    long word = words[index >>> 4];
    int rise = value - ((int) (word >>> (index << 2)) & MAX);
    rise &= ~(rise >> 31);
    words[index >>> 4] = word + ((long) rise << (index << 2));
    return rise;
  }

  /** Raises each number of {@code target} to that of {@code source} less {@code amount}. */
  static void max(long[] target, long[] source, int amount) {
    if (amount == 0) {
      maxEach(target, source);
    } else if (amount < 8) {
      maxEachLowered(target, source, amount * ONES);
    } else if (amount < MAX) {
      maxEachLoweredFar(target, source, (amount - 8) * ONES);
    }
  }

  /** Takes {@code amount} from each number, stopping at 0. */
  static void lower(long[] words, int amount) {
    for (int left = Math.min(amount, MAX); left > 0; left -= 7) {
      lowerEach(words, Math.min(left, 7) * ONES);
    }
  }

  private static void maxEach(long[] target, long[] source) {
    for (int i = 0; i < target.length; i++) {
      target[i] = max(target[i], source[i]);
    }
  }

  private static void maxEachLowered(long[] target, long[] source, long amounts) {
    for (int i = 0; i < target.length; i++) {
      target[i] = max(target[i], lower(source[i], amounts));
    }
  }

  private static void maxEachLoweredFar(long[] target, long[] source, long pastEight) {
    for (int i = 0; i < target.length; i++) {
      // Only a number with its top bit set is left, and that bit goes.
      long difference = (source[i] | TOP_BITS) - pastEight;
      long enough = difference & source[i] & TOP_BITS;
      target[i] = max(target[i], difference & (enough - (enough >>> 3)));
    }
  }

  private static void lowerEach(long[] words, long amounts) {
    for (int i = 0; i < words.length; i++) {
      words[i] = lower(words[i], amounts);
    }
  }

  private static long max(long a, long b) {
    long differing = a ^ b;
    // (a + ~b) / 2 cannot overflow a nibble, and has its top bit set where a > b.
    long greater = ((a & differing) + (~(differing >>> 1) & LOW_BITS)) & TOP_BITS;
    return b ^ (differing & ((greater << 1) - (greater >>> 3)));
  }

  /** Each amount is at most 7, so with the top bits set no nibble borrows from the next. */
  private static long lower(long word, long amounts) {
    long difference = (word | TOP_BITS) - amounts;
    long enough = (difference | word) & TOP_BITS;
    return difference & ((enough - (enough >>> 3)) | (word & TOP_BITS));
  }

  /**
   * How many of the first {@code total} numbers have each value; the rest must be 0.
   *
   * <p>Four words are transposed into four bit planes of 64 numbers. Population counts then give,
   * for each set of planes, how many numbers have at least those bits, and inclusion and exclusion
   * turn that into how many have exactly those. It is several times faster than a count per number.
   */
  static int[] count(long[] words, int total) {
    int[] counts = new int[MAX + 1];
    for (int from = 0; from < words.length; from += BLOCK_WORDS) {
      countPlanes(words, from, Math.min(BLOCK_WORDS, words.length - from), counts);
    }
    counts[0] = total;
    for (int bit = 1; bit <= 8; bit <<= 1) {
      for (int value = 0; value <= MAX; value++) {
        if ((value & bit) == 0) {
          counts[value] -= counts[value | bit];
        }
      }
    }
    return counts;
  }

  /** Adds up, for each set of bits, how many numbers in at most one block of words have them. */
  private static void countPlanes(long[] words, int from, int length, int[] counts) {
    long[][] planes = PLANES.get();
    int size = length / planes.length;
    for (int plane = 0; plane < planes.length; plane++) {
      System.arraycopy(words, from + plane * size, planes[plane], 0, size);
    }
    long[] ones = planes[0];
    long[] twos = planes[1];
    long[] fours = planes[2];
    long[] eights = planes[3];
    swapBits(ones, twos, size, 1, 0x5555555555555555L);
    swapBits(fours, eights, size, 1, 0x5555555555555555L);
    swapBits(ones, fours, size, 2, 0x3333333333333333L);
    swapBits(twos, eights, size, 2, 0x3333333333333333L);
    countLowBits(ones, twos, size, counts);
    countWithin(fours, ones, twos, size, counts, 4);
    countWithin(eights, ones, twos, size, counts, 8);
    for (int i = 0; i < size; i++) {
      fours[i] &= eights[i];
    }
    countWithin(fours, ones, twos, size, counts, 12);
  }

  /** A step of the transposition. The JIT vectorises it only between separate arrays. */
  private static void swapBits(long[] low, long[] high, int size, int shift, long mask) {
    for (int i = 0; i < size; i++) {
      long a = low[i];
      long b = high[i];
      long swap = ((a >>> shift) ^ b) & mask;
      high[i] = b ^ swap;
      low[i] = a ^ (swap << shift);
    }
  }

  private static void countLowBits(long[] ones, long[] twos, int size, int[] counts) {
    int withOne = 0;
    int withTwo = 0;
    int withBoth = 0;
    for (int i = 0; i < size; i++) {
      withOne += Long.bitCount(ones[i]);
      withTwo += Long.bitCount(twos[i]);
      withBoth += Long.bitCount(ones[i] & twos[i]);
    }
    counts[1] += withOne;
    counts[2] += withTwo;
    counts[3] += withBoth;
  }

  /** The same among the numbers in {@code within}, which are those that have these high bits. */
  private static void countWithin(
      long[] within, long[] ones, long[] twos, int size, int[] counts, int highBits) {
    int all = 0;
    int withOne = 0;
    int withTwo = 0;
    int withBoth = 0;
    for (int i = 0; i < size; i++) {
      long one = within[i] & ones[i];
      all += Long.bitCount(within[i]);
      withOne += Long.bitCount(one);
      withTwo += Long.bitCount(within[i] & twos[i]);
      withBoth += Long.bitCount(one & twos[i]);
    }
    counts[highBits] += all;
    counts[highBits + 1] += withOne;
    counts[highBits + 2] += withTwo;
    counts[highBits + 3] += withBoth;
  }

  /** The low eight numbers of a word, one to a byte. */
  static long spread(long word) {
    long lanes = word & 0xffffffffL;
    lanes = (lanes | lanes << 16) & 0x0000ffff0000ffffL;
    lanes = (lanes | lanes << 8) & 0x00ff00ff00ff00ffL;
    return (lanes | lanes << 4) & 0x0f0f0f0f0f0f0f0fL;
  }

  /** The reverse of {@link #spread}. */
  static long gather(long bytes) {
    long lanes = (bytes | bytes >>> 4) & 0x00ff00ff00ff00ffL;
    lanes = (lanes | lanes >>> 8) & 0x0000ffff0000ffffL;
    return (lanes | lanes >>> 16) & 0xffffffffL;
  }
}
