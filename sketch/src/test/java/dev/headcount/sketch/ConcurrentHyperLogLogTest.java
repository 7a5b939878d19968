package dev.headcount.sketch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConcurrentHyperLogLogTest {
  private static final int THREADS = 4;

  @ParameterizedTest
  @CsvSource({"14, 682, 300000, 3", "14, 0, 3000, 100", "14, 100000, 50000, 5", "6, 0, 20000, 60"})
  void racingAddsReadsAndMergesLoseNothing(int precision, int limit, int values, int rounds)
      throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(THREADS);
    try {
      for (long first = 0; first < (long) rounds * values; first += values) {
        var expected = HyperLogLog.create(precision, limit);
        var shared = ConcurrentHyperLogLog.copyOf(expected);
        for (long value = first; value < first + values; value++) {
          expected.add(value);
        }
        var start = new CyclicBarrier(THREADS);
        List<Callable<Void>> writers = new ArrayList<>();
        for (int thread = 0; thread < THREADS; thread++) {
          writers.add(writer(shared, start, first + thread, first + values));
        }
        for (Future<Void> done : pool.invokeAll(writers)) {
          done.get();
        }
        assertThat(shared.snapshot()).isEqualTo(expected);
        assertThat(shared.estimate()).isEqualTo(expected.estimate());
      }
    } finally {
      pool.shutdownNow();
    }
  }

  /** Each value has one writer, so a lost add shows. */
  private static Callable<Void> writer(
      ConcurrentHyperLogLog shared, CyclicBarrier start, long from, long to) {
    return () -> {
      start.await();
      for (long value = from; value < to; value += THREADS) {
        shared.add(value);
        if (value % 2003 == 0) {
          HyperLogLog seen = shared.snapshot();
          assertThat(seen.add(value)).isFalse();
          shared.merge(seen);
        }
      }
      return null;
    };
  }
}
