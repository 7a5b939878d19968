package dev.headcount.sketch.assembly;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.Pcsa;
import dev.headcount.sketch.bitmaps.Bitmaps;
import dev.headcount.sketch.codec.Contents;
import dev.headcount.sketch.codec.DistinctCodec;
import dev.headcount.sketch.state.HashSort;
import dev.headcount.sketch.state.Ranks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** Takes sketches apart, and puts them together from their parts. */
public final class SketchParts {
  private SketchParts() {}

  /**
   * Hashes that give an empty sketch of this precision the same contents, in no particular order:
   * those of its values while it is exact, and then one for each register that is not 0.
   */
  public static long[] hashes(HyperLogLog sketch) {
    return sketch.state().hashes();
  }

  /**
   * Sorts numbers without a sign that have at most this many bits. It is quick if they are spread
   * as evenly as hashes are. It overwrites the array, and may return another.
   */
  public static long[] sort(long[] numbers, int bits) {
    Arrays.setAll(numbers, i -> numbers[i] << -bits ^ Long.MIN_VALUE);
    long[] sorted = HashSort.sort(numbers);
    Arrays.setAll(sorted, i -> (sorted[i] ^ Long.MIN_VALUE) >>> -bits);
    return sorted;
  }

  /**
   * A sketch with exact limit 0 that has these bits.
   *
   * @param rows for each rank from 1 up to at most {@code 65 - precision}, the buckets that saw it
   */
  public static Pcsa pcsaOf(int precision, List<BitSet> rows) {
    Pcsa empty = Pcsa.create(precision, 0);
    int[] counts = new int[Ranks.max(precision)];
    if (rows.size() > counts.length
        || rows.stream().anyMatch(row -> row.length() > 1 << precision)) {
      throw new IllegalArgumentException(
          "precision "
              + precision
              + " has "
              + counts.length
              + " rows of "
              + (1 << precision)
              + " bits");
    }
    long[][] words = new long[counts.length][];
    for (int level = 0; level < rows.size(); level++) {
      BitSet row = rows.get(level);
      counts[level] = row.cardinality();
      words[level] = Arrays.copyOf(row.toLongArray(), Bitmaps.rowWords(precision));
    }
    if (Arrays.stream(counts).anyMatch(count -> count > 0)) {
      return Pcsa.withState(precision, 0, Bitmaps.of(precision, counts, words));
    }
    return empty;
  }

  /**
   * What a sketch's saved bytes would be after these hashes were added. It stays as it is. For an
   * empty one and few hashes, this is several times quicker than adding them to a copy.
   */
  public static byte[] toBytesWith(DistinctSketch sketch, long[] hashes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, hashes.length);
    if (!sketch.isEmpty() || length > sketch.exactLimit()) {
      DistinctSketch copy = sketch.copy();
      copy.addHashes(hashes, offset, length);
      return copy.toBytes();
    }
    long[] sorted = HashSort.sort(Arrays.copyOfRange(hashes, offset, offset + length));
    int count = Math.min(length, 1);
    for (int i = 1; i < length; i++) {
      if (sorted[i] != sorted[count - 1]) {
        sorted[count++] = sorted[i];
      }
    }
    var settings =
        new Contents(
            sketch instanceof Pcsa, sketch.precision(), sketch.exactLimit(), sketch.state());
    return DistinctCodec.writeExact(settings, sorted, count);
  }
}
