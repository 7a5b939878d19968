package dev.headcount.sketch.registers;

import dev.headcount.sketch.bits.LittleEndian;
import dev.headcount.sketch.state.Ranks;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every register, in four bits each and without loss. */
public final class DenseRegisters implements Registers {
  /*
   * Registers cluster: all but about one in two thousand lie within 15 of the lowest. So each is
   * kept as its distance above a shared floor. A nibble of 15 means "15 or more", and the few that
   * are more also have their true value among the outliers.
   *
   * A count of each nibble value makes an estimate cost the same at any precision, and tells when
   * the floor can rise. Keeping it needs a branch on whether an add changed anything, so it is
   * dropped where that does not pay:
   *
   *  - by a merge, since another merge often follows;
   *  - while the registers first fill, when that branch cannot be predicted. That ends when someone
   *    reads, or when outliers show that the floor has fallen behind.
   *
   * Without counts the floor may be below the lowest register. A read writes only that hint, so any
   * number of threads can read registers that none changes.
   */

  /**
   * From this floor up, at most one hash in 32 gets past {@link #rejected}. Below it, that branch
   * is mispredicted so often that looking at the register is cheaper.
   */
  private static final int REJECTING_FLOOR = 5;

  private static final int WORDS_PER_LINE = 8;
  private static final long BYTE_ONES = 0x0101010101010101L;
  private static final long BYTE_TOPS = 0x8080808080808080L;

  private final int precision;
  private final long[] words;
  private int floor;

  /** A hash with any of these bits set has a rank no higher than the floor. */
  private long rejected;

  /** The highest rank that an add may write without counts; 0 while they are kept or wanted. */
  private int uncountedRank;

  /** Written only so that the JIT keeps the loads of {@link #prefetch}. */
  @SuppressWarnings("unused")
  private int prefetched;

  private int @Nullable [] counts;
  private @Nullable Outliers outliers;

  public DenseRegisters(int precision) {
    this.precision = precision;
    words = FourBitArrays.allocate(1 << precision);
    dropCounts();
  }

  private DenseRegisters(DenseRegisters other, long[] copiedWords) {
    precision = other.precision;
    words = copiedWords;
    floor = other.floor;
    rejected = other.rejected;
    uncountedRank = other.uncountedRank;
    counts = other.counts == null ? null : other.counts.clone();
    outliers = other.outliers == null ? null : other.outliers.copy();
  }

  /** Takes over an array of the right length, whose content is to be overwritten. */
  DenseRegisters(int precision, long[] words) {
    this.precision = precision;
    this.words = words;
  }

  /** Registers with these values, one to a byte, each from 0 to {@link Ranks#max}. */
  public static DenseRegisters of(byte[] values) {
    var dense = new DenseRegisters(Integer.numberOfTrailingZeros(values.length));
    dense.setTo(values);
    return dense;
  }

  /** These registers if they are dense, and else new ones with their values. */
  public static DenseRegisters from(Registers registers) {
    if (registers instanceof DenseRegisters dense) {
      return dense;
    }
    var dense = new DenseRegisters(registers.precision());
    dense.merge(registers);
    return dense;
  }

  /** Overwrites these registers with values of a byte each. */
  public void setTo(byte[] values) {
    int lowest = lowestOf(values);
    dropCounts();
    outliers = null;
    setFloor(lowest);
    long floors = lowest * BYTE_ONES;
    for (int word = 0; word < values.length / 16; word++) {
      long low = LittleEndian.getLong(values, 16 * word) - floors;
      long high = LittleEndian.getLong(values, 16 * word + 8) - floors;
      words[word] = FourBitArrays.gather(low) | FourBitArrays.gather(high) << 32;
      if (((low | high) & ~(FourBitArrays.MAX * BYTE_ONES)) != 0) {
        setWordWithOutliers(word, values);
      }
    }
  }

  private static int lowestOf(byte[] values) {
    int lowest = values[0];
    for (int at = 0; at < values.length && lowest > 0; at += Long.BYTES) {
      // A byte that is lower borrows its top bit.
      long word = LittleEndian.getLong(values, at) | BYTE_TOPS;
      while ((~(word - lowest * BYTE_ONES) & BYTE_TOPS) != 0) {
        lowest--;
      }
    }
    return lowest;
  }

  /** Gives the nibbles to be overwritten with distances above this floor. */
  public long[] overwrite(int newFloor) {
    dropCounts();
    outliers = null;
    setFloor(newFloor);
    return words;
  }

  private void setWordWithOutliers(int word, byte[] values) {
    words[word] = 0;
    for (int index = 16 * word; index < 16 * word + 16; index++) {
      raiseUncounted(index, values[index]);
    }
  }

  /** The most heap that registers of hashed values take, bar odds of about one in a thousand. */
  public static long maxMemoryBytes(int precision) {
    int registers = 1 << precision;
    return 48L + (16 + Math.max(32, registers / 2)) + 80 + (40 + Math.max(64, registers / 128));
  }

  @Override
  public int precision() {
    return precision;
  }

  /** Each register's distance above the floor, up to 15, in the live array. Not to be changed. */
  public long[] words() {
    return words;
  }

  /** Visits the registers that are more than 15 above the floor, in no particular order. */
  public void forEachOutlier(Visitor visitor) {
    if (outliers != null) {
      outliers.forEach(visitor);
    }
  }

  public int floor() {
    return floor;
  }

  @Override
  public boolean add(long hash) {
    if ((hash & rejected) != 0) {
      return false;
    }
    int zeros = Long.numberOfTrailingZeros(hash >>> precision);
    if (zeros < uncountedRank) {
      return raiseWithoutBranch(words, hash, zeros + 1 - floor);
    }
    int index = Ranks.index(hash, precision);
    return zeros - floor >= FourBitArrays.get(words, index)
        && raise(index, Ranks.of(hash, precision));
  }

  public void addAll(long[] hashes, int from, int to) {
    int i = from;
    if (counts == null && to - from > words.length / WORDS_PER_LINE) {
      prefetch();
    }
    while (i < to && uncountedRank > 0) {
      i = raiseNibbles(hashes, i, to);
      if (i < to) {
        add(hashes[i++]);
      }
    }
    for (i = firstUncovered(hashes, i, to); i < to; i = firstUncovered(hashes, i + 1, to)) {
      add(hashes[i]);
    }
  }

  /** One of thousands of sketches is seldom in the cache, and comes quickest when read in order. */
  private void prefetch() {
    long all = -1;
    for (int word = 0; word < words.length; word += WORDS_PER_LINE) {
      all &= words[word];
    }
    prefetched = (int) all;
  }

  /** Adds without counts up to the first outlier, and returns its place or else {@code to}. */
  private int raiseNibbles(long[] hashes, int from, int to) {
    for (int i = from; i < to; i++) {
      int zeros = Long.numberOfTrailingZeros(hashes[i] >>> precision);
      if (zeros >= uncountedRank) {
        return i;
      }
      raiseWithoutBranch(words, hashes[i], zeros + 1 - floor);
    }
    return to;
  }

  /**
   * Every step counts here. Masking by the array's length spares a check of bounds, and staying in
   * longs spares conversions: together they take a third off an add.
   */
  private static boolean raiseWithoutBranch(long[] array, long hash, long distance) {
    int at = (int) hash >>> 4 & (array.length - 1);
    int shift = (int) hash << 2;
    long word = array[at];
    long lead = (word >>> shift & FourBitArrays.MAX) - distance;
    array[at] = word - ((lead & lead >> 63) << shift);
    return lead < 0;
  }

  /** A loop that writes nothing, so that the JIT keeps this object's fields in registers. */
  private int firstUncovered(long[] hashes, int from, int to) {
    int i = from;
    while (i < to && covers(hashes[i])) {
      i++;
    }
    return i;
  }

  /** Answers false for a hash that only an outlier covers, which is rare and harmless. */
  @Override
  public boolean covers(long hash) {
    return (hash & rejected) != 0
        || Long.numberOfTrailingZeros(hash >>> precision) - floor
            < FourBitArrays.get(words, Ranks.index(hash, precision));
  }

  @Override
  public int touch(long hash) {
    // A rejected hash reads the first word, which the array's length has brought in anyway.
    long isKept = ((hash & rejected) - 1) >> 63;
    return (int) words[(Ranks.index(hash, precision) & (int) isKept) >>> 4];
  }

  @Override
  public int get(int index) {
    int nibble = FourBitArrays.get(words, index);
    return nibble == FourBitArrays.MAX && outliers != null
        ? Math.max(floor + nibble, outliers.get(index))
        : floor + nibble;
  }

  /** Lifts a register to {@code value}, and returns whether it was lower. */
  public boolean raise(int index, int value) {
    int nibble = FourBitArrays.get(words, index);
    int distance = value - floor;
    int[] tally = counts;
    if (tally == null || distance > FourBitArrays.MAX) {
      return raiseRarely(index, value);
    }
    if (distance <= nibble) {
      return false;
    }
    FourBitArrays.raise(words, index, distance);
    tally[distance]++;
    tally[nibble]--;
    if (tally[0] == 0) {
      settle();
    }
    return true;
  }

  @Override
  public void lower(int index, int value) {
    int nibble = FourBitArrays.get(words, index);
    if (value >= floor && nibble < FourBitArrays.MAX) {
      words[index >>> 4] -= (long) (floor + nibble - value) << (index << 2);
      dropCounts();
    } else {
      byte[] values = toArray();
      values[index] = (byte) value;
      setTo(values);
    }
  }

  /** For an outlier, or the add that brings the counts back. */
  private boolean raiseRarely(int index, int value) {
    if (get(index) >= value) {
      return false;
    }
    raiseKeepingCounts(index, value);
    if (counts != null || value - floor <= FourBitArrays.MAX || isFloorBehind(outlierCount())) {
      settle();
    }
    return true;
  }

  void raiseKeepingCounts(int index, int value) {
    int before = FourBitArrays.get(words, index);
    raiseUncounted(index, value);
    if (counts != null) {
      counts[before]--;
      counts[FourBitArrays.get(words, index)]++;
    }
  }

  /** Lifts a register with no branch on whether it was lower; the caller sees to the counts. */
  public void raiseUncounted(int index, int value) {
    int distance = value - floor;
    if (distance > FourBitArrays.MAX) {
      if (outliers == null) {
        outliers = new Outliers();
      }
      outliers.raise(index, value);
      distance = FourBitArrays.MAX;
    }
    FourBitArrays.raise(words, index, distance);
  }

  /** Raises these registers to others of the same precision. */
  public void merge(Registers other) {
    DenseUnion.merge(this, List.of(other));
  }

  /** Gives the nibbles to be raised in place, which leaves them without counts. */
  long[] uncountedWords() {
    dropCounts();
    return words;
  }

  @Nullable Outliers outliers() {
    return outliers;
  }

  /** Takes over outliers whose nibbles are at their highest already. */
  void setOutliers(Outliers outliers) {
    this.outliers = outliers;
  }

  boolean isCounted() {
    return counts != null;
  }

  @Override
  public int[] histogram() {
    int[] tally = counts;
    if (tally == null) {
      tally = FourBitCounts.count(words, 1 << precision);
      uncountedRank = 0;
    }
    int[] histogram = new int[Ranks.max(precision) + 1];
    System.arraycopy(tally, 0, histogram, floor, Math.min(tally.length, histogram.length - floor));
    if (outliers != null) {
      histogram[floor + FourBitArrays.MAX] -= outliers.size();
      outliers.forEach((index, value) -> histogram[value]++);
    }
    return histogram;
  }

  @Override
  public void forEach(Visitor visitor) {
    for (int first = 0; first < 1 << precision; first += 16) {
      long word = words[first >>> 4];
      long filled = floor > 0 ? -1L : word | word >>> 1 | word >>> 2 | word >>> 3;
      for (filled &= 0x1111111111111111L; filled != 0; filled &= filled - 1) {
        int index = first + (Long.numberOfTrailingZeros(filled) >>> 2);
        visitor.visit(index, get(index));
      }
    }
  }

  @Override
  public byte[] toArray() {
    byte[] values = new byte[1 << precision];
    long floors = floor * BYTE_ONES;
    for (int index = 0; index < values.length; index += 16) {
      long word = words[index >>> 4];
      LittleEndian.putLong(values, index, FourBitArrays.spread(word) + floors);
      LittleEndian.putLong(values, index + 8, FourBitArrays.spread(word >>> 32) + floors);
    }
    if (outliers != null) {
      outliers.forEach((index, value) -> values[index] = (byte) value);
    }
    return values;
  }

  @Override
  public DenseRegisters copy() {
    return new DenseRegisters(this, words.clone());
  }

  @Override
  public long memoryBytes() {
    return 48
        + (16 + 8L * words.length)
        + (counts == null ? 0 : 80)
        + (outliers == null ? 0 : outliers.memoryBytes());
  }

  public int outlierCount() {
    return outliers == null ? 0 : outliers.size();
  }

  /** Whether so many outliers show that the floor could rise. */
  boolean isFloorBehind(int outlying) {
    return outlying > 8 + (1 << precision) / 1024;
  }

  /** Counts the nibbles unless they are counted, and lifts the floor to the lowest register. */
  void settle() {
    uncountedRank = 0;
    if (counts == null) {
      counts = FourBitCounts.count(words, 1 << precision);
    }
    int[] tally = counts;
    while (tally[0] == 0) {
      int lowest = 1;
      while (tally[lowest] == 0) {
        lowest++;
      }
      System.arraycopy(tally, lowest, tally, 0, tally.length - lowest);
      Arrays.fill(tally, tally.length - lowest, tally.length, 0);
      liftFloor(floor + lowest);
    }
  }

  private void dropCounts() {
    counts = null;
    // An add without counts takes every word for registers, and fewer than 64 are padded.
    uncountedRank = precision < 6 ? 0 : highestInFourBits();
  }

  private int highestInFourBits() {
    return Math.min(floor + FourBitArrays.MAX, Long.SIZE);
  }

  private void setFloor(int newFloor) {
    floor = newFloor;
    uncountedRank = uncountedRank == 0 ? 0 : highestInFourBits();
    // At the highest rank this is every bit above the index.
    rejected = floor < REJECTING_FLOOR ? 0 : ((1L << floor) - 1) << precision;
  }

  /** Moves the floor up, taking any register below it along. Counts must already suit it. */
  private void liftFloor(int newFloor) {
    FourBitArrays.lower(words, newFloor - floor);
    setFloor(newFloor);
    Outliers former = outliers;
    if (former != null) {
      outliers = null;
      former.forEach(this::raiseKeepingCounts);
    }
  }
}
