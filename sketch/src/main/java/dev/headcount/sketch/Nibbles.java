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
      long[] lowered = source.clone();
      lower(lowered, amount);
      maxEach(target, lowered);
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
    for (int from = 0; from < words.length; from += 2048) {
      countPlanes(words, from, Math.min(from + 2048, words.length), counts);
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

  /** At most 2,048 words, so that four sums share a long and all stay in processor registers. */
  private static void countPlanes(long[] words, int from, int to, int[] counts) {
    long sums0 = 0;
    long sums4 = 0;
    long sums8 = 0;
    long sums12 = 0;
    for (int i = from; i < to; i += 4) {
      long a = words[i];
      long b = words[i + 1];
      long c = words[i + 2];
      long d = words[i + 3];
      long swap = ((a >>> 1) ^ b) & 0x5555555555555555L;
      b ^= swap;
      a ^= swap << 1;
      swap = ((c >>> 1) ^ d) & 0x5555555555555555L;
      d ^= swap;
      c ^= swap << 1;
      swap = ((a >>> 2) ^ c) & 0x3333333333333333L;
      c ^= swap;
      a ^= swap << 2;
      swap = ((b >>> 2) ^ d) & 0x3333333333333333L;
      d ^= swap;
      b ^= swap << 2;
      sums0 += countWithin(-1L, a, b);
      sums4 += countWithin(c, a, b);
      sums8 += countWithin(d, a, b);
      sums12 += countWithin(c & d, a, b);
    }
    for (int lane = 0; lane < 4; lane++) {
      counts[lane] += (char) (sums0 >>> (16 * lane));
      counts[4 + lane] += (char) (sums4 >>> (16 * lane));
      counts[8 + lane] += (char) (sums8 >>> (16 * lane));
      counts[12 + lane] += (char) (sums12 >>> (16 * lane));
    }
  }

  /** In 16-bit lanes: the bits of {@code within}, and those also in a, in b, and in both. */
  private static long countWithin(long within, long a, long b) {
    long withA = within & a;
    return Long.bitCount(within)
        + ((long) Long.bitCount(withA) << 16)
        + ((long) Long.bitCount(within & b) << 32)
        + ((long) Long.bitCount(withA & b) << 48);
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
