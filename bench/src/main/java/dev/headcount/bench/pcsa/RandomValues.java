package dev.headcount.bench.pcsa;

import dev.headcount.sketch.DistinctSketch;
import java.util.SplittableRandom;

/** Fills sketches with values that no sketch has seen before, by their hashes. */
final class RandomValues {
  private final SplittableRandom random = new SplittableRandom(1);
  private final long[] batch = new long[1024];

  /** Adds the same {@code count} new values to each sketch. */
  void add(long count, DistinctSketch... sketches) {
    for (long left = count; left > 0; left -= batch.length) {
      int length = (int) Math.min(left, batch.length);
      for (int i = 0; i < length; i++) {
        batch[i] = random.nextLong();
      }
      for (DistinctSketch sketch : sketches) {
        sketch.addHashes(batch, 0, length);
      }
    }
  }
}
