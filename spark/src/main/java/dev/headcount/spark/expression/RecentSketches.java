package dev.headcount.spark.expression;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.ValueHash;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Remembers the sketches that were read last. A sliding window merges all its rows again for each
 * result, and unpacking a sketch takes far longer than merging it. It is for one thread.
 */
final class RecentSketches {
  /** A year of full sketches fits. */
  private static final long MAX_BYTES = 8 << 20;

  /** A shorter one is about as quick to read as to look up. */
  private static final int MIN_SAVED_BYTES = 256;

  /** Too few longer ones would fit to be of use. */
  private static final int MAX_SAVED_BYTES = 512 << 10;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Entry(byte[] saved, DistinctSketch sketch) {
    long bytes() {
      return saved.length + sketch.memoryBytes();
    }
  }

  private final Function<byte[], DistinctSketch> reader;

  /** By the hash of their saved bytes, oldest first. */
  private final Map<Long, Entry> entries = new LinkedHashMap<>();

  private long bytes;

  RecentSketches(Function<byte[], DistinctSketch> reader) {
    this.reader = reader;
  }

  /** A sketch that the caller may change. */
  DistinctSketch read(byte[] saved) {
    if (saved.length < MIN_SAVED_BYTES || saved.length > MAX_SAVED_BYTES) {
      return reader.apply(saved);
    }
    Entry entry =
        entries.computeIfAbsent(
            ValueHash.of(saved),
            hash -> {
              var made = new Entry(saved.clone(), reader.apply(saved));
              bytes += made.bytes();
              return made;
            });
    for (var oldest = entries.values().iterator(); bytes > MAX_BYTES; oldest.remove()) {
      bytes -= oldest.next().bytes();
    }
    return Arrays.equals(entry.saved, saved) ? entry.sketch.copy() : reader.apply(saved);
  }
}
