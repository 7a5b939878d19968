package dev.headcount.sketch.filter;

import dev.headcount.sketch.hash.Murmur;
import java.util.List;

/**
 * One bit array of a {@link LayeredFilter}.
 *
 * <p>A probe is two bits in each of four adjacent words: one trip to memory, and no branch. The JVM
 * does not align arrays to cache lines, so a window may start at any word, which also spreads the
 * load more evenly than fixed blocks would. Errors below 0.1% take further probes.
 */
public final class BloomLayer {
  /** The words of one probe. */
  public static final int WINDOW = 4;

  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  /** The two bits that twelve bits name. One load beats two variable shifts. */
  private static final long[] PAIRS = new long[64 * 64];

  static {
    for (int i = 0; i < PAIRS.length; i++) {
      PAIRS[i] = 1L << (i % 64) | 1L << (i / 64);
    }
  }

  private final BloomShape shape;
  private final long[] words;

  /** How many values changed this layer; at most its capacity. */
  private long count;

  private final long capacity;
  private final int probes;
  private final long twiceStarts;

  public BloomLayer(BloomShape shape, long count) {
    this.shape = shape;
    this.count = count;
    words = new long[shape.words()];
    capacity = shape.capacity();
    probes = shape.probes();
    twiceStarts = 2L * (shape.words() - WINDOW + 1);
  }

  public BloomShape shape() {
    return shape;
  }

  /** The live bits. */
  public long[] words() {
    return words;
  }

  public long count() {
    return count;
  }

  BloomLayer copy() {
    var copy = new BloomLayer(shape, count);
    copy.or(words, 0);
    return copy;
  }

  /**
   * Takes the bits of layers of this shape, and the count that {@link #countWith} gave for them.
   */
  void merge(List<BloomLayer> others, long newCount) {
    others.forEach(other -> or(other.words, 0));
    count = newCount;
  }

  boolean isFull() {
    return count >= capacity;
  }

  /** Returns whether a bit changed. */
  boolean add(long hash) {
    long changed = mark(hash);
    if (probes > 1) {
      changed |= markFurther(hash);
    }
    // Without a branch, the next value's trip to memory can start before this one's is back.
    long added = (changed | -changed) >>> 63;
    count += added;
    return added != 0;
  }

  boolean contains(long hash) {
    return probes == 1 ? missing(hash) == 0 : passesAll(hash);
  }

  /** Loads the first windows of each of these hashes, and returns a number that depends on them. */
  long touch(long[] hashes, int from, int to, int windows) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      int at = start(hashes[i]);
      sum += words[at + WINDOW - 1] + words[at];
    }
    for (int probe = 1; probe < Math.min(probes, windows); probe++) {
      for (int i = from; i < to; i++) {
        int at = start(rehash(hashes[i], probe));
        sum += words[at + WINDOW - 1] + words[at];
      }
    }
    return sum;
  }

  /** An action that undoes adding these hashes, by putting back the windows that they mark. */
  Runnable undoOfAdding(long[] hashes) {
    int[] starts = new int[Math.multiplyExact(hashes.length, probes)];
    long[] windows = new long[Math.multiplyExact(starts.length, WINDOW)];
    for (int i = 0, saved = 0; i < hashes.length; i++) {
      for (int probe = 0; probe < probes; probe++, saved++) {
        starts[saved] = start(probe == 0 ? hashes[i] : rehash(hashes[i], probe));
        System.arraycopy(words, starts[saved], windows, saved * WINDOW, WINDOW);
      }
    }
    long formerCount = count;
    return () -> {
      for (int i = 0; i < starts.length; i++) {
        System.arraycopy(windows, i * WINDOW, words, starts[i], WINDOW);
      }
      count = formerCount;
    };
  }

  /** How many values this layer would hold with the bits of these, which have its shape. */
  long countWith(List<BloomLayer> others) {
    BloomLayer fullest = this;
    long sum = count;
    for (BloomLayer other : others) {
      fullest = other.count > fullest.count ? other : fullest;
      sum += other.count;
    }
    // Only what the others add to the fullest is estimated, so merging twice changes nothing.
    double gain = valuesFor(bitsWith(others)) - valuesFor(fullest.bitsWith(List.of()));
    return fullest.count + (long) Math.min(Math.ceil(gain), (double) (sum - fullest.count));
  }

  /** Sets these bits too, from the word at {@code offset} on. */
  public void or(long[] bits, int offset) {
    for (int i = 0; i < bits.length; i++) {
      words[offset + i] |= bits[i];
    }
  }

  private long bitsWith(List<BloomLayer> others) {
    long[][] arrays = others.stream().map(other -> other.words).toArray(long[][]::new);
    long bits = 0;
    for (int i = 0; i < words.length; i++) {
      long word = words[i];
      for (long[] array : arrays) {
        word |= array[i];
      }
      bits += Long.bitCount(word);
    }
    return bits;
  }

  /** The number of values that is expected to set this many bits. */
  private double valuesFor(long setBits) {
    double bits = (double) words.length * Long.SIZE;
    return -StrictMath.log1p(-setBits / (bits + 1)) * bits / (2 * WINDOW * probes);
  }

  private long markFurther(long hash) {
    long changed = 0;
    for (int probe = 1; probe < probes; probe++) {
      changed |= mark(rehash(hash, probe));
    }
    return changed;
  }

  private boolean passesAll(long hash) {
    long missing = missing(hash);
    for (int probe = 1; missing == 0 && probe < probes; probe++) {
      missing = missing(rehash(hash, probe));
    }
    return missing == 0;
  }

  /** Sets a probe's bits, and returns zero if all were set already. */
  private long mark(long hash) {
    int at = start(hash);
    long choices = hash * GOLDEN_RATIO;
    return set(at + 3, pair(choices, 3))
        | set(at, pair(choices, 0))
        | set(at + 1, pair(choices, 1))
        | set(at + 2, pair(choices, 2));
  }

  private long set(int at, long bits) {
    long before = words[at];
    words[at] = before | bits;
    return ~before & bits;
  }

  /** Zero if all of a probe's bits are set. */
  private long missing(long hash) {
    int at = start(hash);
    long choices = hash * GOLDEN_RATIO;
    return (~words[at + 3] & pair(choices, 3))
        | (~words[at] & pair(choices, 0))
        | (~words[at + 1] & pair(choices, 1))
        | (~words[at + 2] & pair(choices, 2));
  }

  /** Scales the hash's top 63 bits to the number of windows, where a remainder would divide. */
  private int start(long hash) {
    return (int) Math.multiplyHigh(hash >>> 1, twiceStarts);
  }

  /** Two bits, named by twelve of the top 48 of {@code choices}. */
  private static long pair(long choices, int word) {
    return PAIRS[(int) (choices >>> (16 + 12 * word)) & (PAIRS.length - 1)];
  }

  private static long rehash(long hash, int probe) {
    return Murmur.finish(hash + probe * GOLDEN_RATIO);
  }
}
