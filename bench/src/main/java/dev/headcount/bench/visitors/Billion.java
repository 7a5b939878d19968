package dev.headcount.bench.visitors;

import dev.headcount.sketch.ValueHash;
import dev.headcount.visitors.store.Hits;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;

/**
 * Counts a billion visits of one day into the store that its argument names, in a JVM of its own.
 */
public final class Billion {
  static final long VISITS = 1_000_000_000;
  static final long VISITORS = 300_000_000;

  private static final int MINUTES = 24 * 60;
  private static final long START = Instant.parse("2025-03-01T00:00:00Z").getEpochSecond();

  private Billion() {}

  public static void main(String[] args) throws IOException {
    try (VisitorStore store = VisitorStore.openOrCreate(Path.of(args[0]), ZoneOffset.UTC)) {
      for (int minute = 0; minute < MINUTES; minute++) {
        Hits hits = store.newHits();
        long end = VISITS * (minute + 1) / MINUTES;
        for (long visit = VISITS * minute / MINUTES; visit < end; visit++) {
          long visitor = visit % VISITORS;
          hits.add(START + 60L * minute, ValueHash.of(visitor), visitor % 20 == 0);
        }
        store.add(hits);
      }
    }
  }
}
