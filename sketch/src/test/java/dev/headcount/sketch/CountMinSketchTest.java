package dev.headcount.sketch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountMinSketchTest {
  @ParameterizedTest
  @CsvSource({"2000, 1", "2000, 7", "64, 12", "1, 3"})
  void neverUndercountsAndSeldomPassesItsBound(int width, int depth) {
    var sketch = CountMinSketch.create(width, depth);
    long[] truth = new long[20_000];
    for (long value : skewed(1, 200_000, truth.length)) {
      sketch.add(value);
      truth[(int) value]++;
    }

    int pastBound = 0;
    for (int value = 0; value < truth.length; value++) {
      long excess = sketch.estimate(value) - truth[value];
      assertThat(excess).isNotNegative();
      pastBound += excess > sketch.errorBound() ? 1 : 0;
    }
    assertThat(pastBound).isLessThanOrEqualTo(truth.length >> depth);
  }

  @Test
  void rowsCollideIndependently() {
    var sketch = CountMinSketch.create(4, 5);
    sketch.add("heavy");

    long sharingEveryRow =
        new SplittableRandom(1).longs(1 << 20).filter(h -> sketch.estimateHash(h) > 0).count();

    assertThat(sharingEveryRow).isBetween(1024L - 130, 1024L + 130);
  }

  @Test
  void countsPast32Bits() {
    var sketch = CountMinSketch.create(100, 3);
    sketch.add("a", 4_294_967_295L);
    sketch.add("a");

    assertThat(sketch.estimate("a")).isEqualTo(4_294_967_296L);
  }

  @Test
  void refusesToWrapAndChangesNothing() {
    var sketch = CountMinSketch.create(100, 3);
    sketch.add("a", Long.MAX_VALUE);
    byte[] before = sketch.toBytes();

    assertThatThrownBy(() -> sketch.add("b")).isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> sketch.addAll(new long[1])).isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> sketch.merge(sketch)).isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> CountMinSketch.create(100, 3).merge(sketch, 4))
        .isInstanceOf(ArithmeticException.class);
    assertThatIllegalArgumentException().isThrownBy(() -> sketch.add("a", -1));
    assertThatIllegalArgumentException().isThrownBy(() -> sketch.merge(sketch, -1));
    assertThat(sketch.toBytes()).isEqualTo(before);
    assertThat(sketch.estimate("a")).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void aValueIsTheSameInEveryType() {
    var sketch = CountMinSketch.create(1000, 5);

    assertThat(sketch.add(7)).isTrue();
    assertThat(sketch.add("7")).isFalse();
    sketch.add('7', 10);
    sketch.add(new byte[] {'7'}, 100);
    sketch.add(7, 1000);
    sketch.add((String) null, 5);

    assertThat(sketch.estimate(7.0)).isEqualTo(1112).isEqualTo(sketch.total());
    assertThat(sketch.estimate(new BigDecimal("7.0"))).isEqualTo(1112);
    assertThat(sketch.estimate(true)).isZero();
  }

  @Test
  void aWeightedMergeOfBatchesEqualsAddingOneByOne() {
    long[] first = skewed(2, 5000, 1000);
    long[] second = skewed(3, 3000, 1000);
    var whole = CountMinSketch.create(300, 4);
    Arrays.stream(first).forEach(whole::add);
    Arrays.stream(second).forEach(value -> whole.add(value, 3));
    var left = CountMinSketch.create(300, 4);
    var right = left.copy();
    left.addAll(first);
    right.addAll(second);

    left.merge(right, 3);

    assertThat(left.toBytes()).isEqualTo(whole.toBytes());
  }

  @Test
  void namesBothShapesWhenTheyDiffer() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CountMinSketch.create(20, 3).merge(CountMinSketch.create(30, 2)))
        .withMessageContaining("width 20, depth 3 against width 30, depth 2");
  }

  @ParameterizedTest
  @CsvSource({"0.001, 0.01, 2000, 7", "0.3, 0.5, 7, 1", "0.01, 0.125, 200, 3", "0.9, 0.99, 3, 1"})
  void isSizedFromErrorAndProbability(double error, double probability, int width, int depth) {
    var sketch = CountMinSketch.withError(error, probability);

    assertThat(sketch.width()).isEqualTo(width);
    assertThat(sketch.depth()).isEqualTo(depth);
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 0", "-1, -1", "1, 1025", "2147483647, 2"})
  void refusesImpossibleShapes(int width, int depth) {
    assertThatIllegalArgumentException().isThrownBy(() -> CountMinSketch.create(width, depth));
  }

  /** Values from 1 to below {@code range}, each about as frequent as its inverse. */
  static long[] skewed(long seed, int count, int range) {
    return new SplittableRandom(seed)
        .doubles(count)
        .mapToLong(u -> (long) Math.pow(range, u))
        .toArray();
  }
}
