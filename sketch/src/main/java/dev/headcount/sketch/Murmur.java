package dev.headcount.sketch;

/** The steps of MurmurHash64A with Redis's seed, for callers that hold their words in registers. */
final class Murmur {
  private static final long SEED = 0xadc83b19L;
  private static final long MULTIPLIER = 0xc6a4a7935bd1e995L;
  private static final int SHIFT = 47;

  private Murmur() {}

  /** The state before the first of {@code length} bytes. */
  static long start(int length) {
    return SEED ^ (length * MULTIPLIER);
  }

  /** The state after eight more bytes, given as a little-endian word. */
  static long word(long state, long word) {
    long mixed = word * MULTIPLIER;
    return (state ^ ((mixed ^ (mixed >>> SHIFT)) * MULTIPLIER)) * MULTIPLIER;
  }

  /** The state after the last one to seven bytes, given as a zero-padded little-endian word. */
  static long tail(long state, long bytes) {
    return (state ^ bytes) * MULTIPLIER;
  }

  static long finish(long state) {
    long mixed = (state ^ (state >>> SHIFT)) * MULTIPLIER;
    return mixed ^ (mixed >>> SHIFT);
  }
}
