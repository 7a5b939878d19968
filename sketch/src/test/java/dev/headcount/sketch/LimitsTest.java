package dev.headcount.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The manual's limits, from just inside and just outside. */
class LimitsTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  @ParameterizedTest
  @EnumSource
  void theExactLimitReaches100Million(SketchKind kind) {
    DistinctSketch sketch = kind.create(22, 100_000_000);
    sketch.add("alice");

    assertThat(DistinctSketch.fromBytes(sketch.toBytes()).exactLimit()).isEqualTo(100_000_000);
    assertRefused(() -> kind.create(22, 100_000_001), "from 0 to 100000000");
  }

  @Test
  void aWindowAndItsHistoryReach100000Steps() {
    Duration most = Duration.ofSeconds(100_000);
    var window = SlidingHyperLogLog.onEventTime(most, SECOND, 18, most);
    IntStream.range(0, 200_000).forEach(i -> window.at(Instant.ofEpochSecond(i)).add(i % 10_000));
    var loaded = SlidingHyperLogLog.fromBytes(window.toBytes());

    assertThat(loaded.estimate()).isEqualTo(Estimate.exactly(10_000));
    assertThat(loaded.estimateAsOf(Instant.EPOCH.plus(most))).isEqualTo(Estimate.exactly(10_000));
    assertRefused(() -> SlidingHyperLogLog.create(most.plus(SECOND), SECOND), "100000 steps");
    assertRefused(
        () -> SlidingHyperLogLog.onEventTime(most, SECOND, 14, most.plus(SECOND)), "100000 steps");
  }

  @Test
  void withNoHistoryAnEventMayNotBeOverAMinuteAhead() {
    var window = SlidingHyperLogLog.onEventTime(SECOND, SECOND, 14, Duration.ZERO);

    assertRefused(() -> window.at(Instant.now().plusSeconds(90)), "in the future");
  }

  @Test
  void aRankingIsExactUpTo100000Values() {
    var top = TopK.create(10);
    IntStream.range(0, 100_000).forEach(top::add);
    TopK past = top.copy();
    past.add(-1);
    top.add(99_999);
    past.add("99999", 5);

    assertThat(top.list().get(0)).hasToString("99999=2");
    assertThat(past.list().get(0)).hasToString("99999=5..6");
  }

  @Test
  void aFilterExpandsUpTo32768Times() {
    var filter = BloomFilter.create(1, 1e-6, 32_768);
    filter.addAll(new long[] {1, 2});

    assertThat(BloomFilter.fromBytes(filter.toBytes()).capacity()).isEqualTo(1 + 32_768);
    assertRefused(() -> BloomFilter.create(1, 1e-6, 32_769), "from 0 to 32768");
  }

  @Test
  void aFiltersErrorReachesDownToThatOfItsHash() {
    double ofHash = 1000 * 0x1p-64;
    var filter = BloomFilter.create(1000, 1.5 * ofHash);
    IntStream.range(0, 1000).forEach(filter::add);
    var loaded = BloomFilter.fromBytes(filter.toBytes());

    assertThat(IntStream.range(0, 2000).filter(loaded::mightContain).count()).isEqualTo(1000);
    assertRefused(() -> BloomFilter.create(1000, 1.4 * ofHash), "64-bit hash");
  }

  @Test
  void aLayerAndACountMinSketchReach16GiB() {
    assertThat(BloomFilter.memoryBytesFor(12_000_000_000L, 0.01, 2)).isBetween(15L << 30, 1L << 34);
    assertRefused(() -> BloomFilter.memoryBytesFor(12_100_000_000L, 0.01, 2), "16 GiB");
    assertThat(CountMinSketch.memoryBytesFor((1 << 30) - 5, 2)).isBetween(15L << 30, 1L << 34);
    assertRefused(() -> CountMinSketch.create(1 << 30, 2), "16 GiB");
  }

  @Test
  void aCountMinSketchReaches1024Rows() {
    var sketch = CountMinSketch.create(10, 1024);
    sketch.add("alice", 3);

    assertThat(CountMinSketch.fromBytes(sketch.toBytes()).estimate("alice")).isEqualTo(3);
    assertRefused(() -> CountMinSketch.create(10, 1025), "from 1 to 1024");
  }

  private static void assertRefused(ThrowingCallable call, String limit) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(limit);
  }
}
