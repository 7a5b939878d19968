package dev.headcount.sketch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class OverlapTest {
  private final SplittableRandom random = new SplittableRandom(8);

  @Test
  void isExactWhenBothSketchesAre() {
    Overlap overlap = overlap(HyperLogLog.create(16), Pcsa.create(), 300, 100, 100);
    assertThat(overlap)
        .isEqualTo(
            new Overlap(
                Estimate.exactly(100),
                Estimate.exactly(300),
                Estimate.exactly(100),
                Estimate.exactly(500),
                new Overlap.Ratio(0.2, 0.2, 0.2, true)));
  }

  @ParameterizedTest
  @EnumSource(SketchKind.class)
  void anEmptySetSharesExactlyNothing(SketchKind kind) {
    DistinctSketch large = kind.create(12);
    Overlap overlap = overlap(kind.create(12), large, 0, 50_000, 0);
    assertThat(overlap.both()).isEqualTo(Estimate.exactly(0));
    assertThat(overlap.onlyB()).isEqualTo(overlap.either()).isEqualTo(large.estimate());
    assertThat(overlap.jaccard()).isEqualTo(new Overlap.Ratio(0, 0, 0, true));
    assertThat(Overlap.of(kind.create(4), kind.create(4)).jaccard().value()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource(SketchKind.class)
  void equalSketchesShareEverythingButMayHideAFewValues(SketchKind kind) {
    DistinctSketch a = kind.create(12);
    Overlap overlap = overlap(a, kind.create(12), 0, 0, 400_000);
    assertThat(overlap.both().value()).isEqualTo(a.estimate().value());
    assertThat(overlap.jaccard().value()).isEqualTo(1);
    assertThat(overlap.onlyA().value()).isZero();
    assertThat(overlap.onlyA().upper()).isBetween(100L, 2000L);
  }

  @Test
  void hyperLogLogsGoByInclusionAndExclusion() {
    HyperLogLog a = HyperLogLog.create();
    HyperLogLog b = HyperLogLog.create();
    Overlap overlap = overlap(a, b, 60_000, 30_000, 40_000);
    long union = HyperLogLog.union(a, b).estimate().value();
    assertThat(overlap.either().value()).isBetween(union - 1, union + 1);
  }

  @Test
  void figuresAddUpAndStayInRangeForAnyTwoSketches() {
    List<DistinctSketch> sketches = new ArrayList<>();
    long[] pool = random.longs(1 << 14).toArray();
    for (int i = 0; i < 50; i++) {
      int limit = random.nextBoolean() ? 0 : random.nextInt(1000);
      SketchKind kind = i % 2 == 0 ? SketchKind.HLL : SketchKind.PCSA;
      DistinctSketch sketch = kind.create(random.nextInt(4, 13), limit);
      sketch.addHashes(pool, random.nextInt(8), (int) Math.pow(2, random.nextDouble(13)) - 1);
      if (i % 5 == 0) {
        sketch.addHash(DistinctSketchContract.liftedHash(random, sketch.precision(), 60));
      }
      sketches.add(sketch);
    }
    for (int rows : new int[] {1, 30, 54, 55}) {
      sketches.add(PcsaTest.withFullRows(10, rows));
      sketches.add(PcsaTest.withFullRows(10, rows).toHyperLogLog());
    }
    for (DistinctSketch a : sketches) {
      for (DistinctSketch b : sketches) {
        Overlap overlap = Overlap.of(a, b);
        assertThat(overlap.both().value() + overlap.onlyA().value())
            .isEqualTo(a.estimate().value());
        assertThat(overlap.both().value() + overlap.onlyB().value())
            .isEqualTo(b.estimate().value());
        assertThat(overlap.both().upper()).isLessThanOrEqualTo(a.estimate().upper());
        assertThat(overlap.both().value()).isEqualTo(Overlap.of(b, a).both().value());
        Overlap.Ratio jaccard = overlap.jaccard();
        assertThat(List.of(0.0, jaccard.lower(), jaccard.value(), jaccard.upper(), 1.0)).isSorted();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "20000, 20000, 0",
    "19600, 19600, 400",
    "10000, 10000, 10000",
    "60, 30, 20000",
    "0, 0, 20000",
    "30000, 30, 0",
    "30000, 15, 15",
    "30000, 0, 30",
    "30000, 150, 150",
    "40, 40, 20"
  })
  void boundsHoldTheTruth93TimesIn100(int onlyA, int onlyB, int both) {
    int trials = 500;
    double jaccard = (double) both / (onlyA + onlyB + both);
    for (SketchKind kind : SketchKind.values()) {
      int[] held = new int[5];
      for (int trial = 0; trial < trials; trial++) {
        Overlap overlap = overlap(kind.create(10), kind.create(10), onlyA, onlyB, both);
        held[0] += holds(overlap.both(), both);
        held[1] += holds(overlap.onlyA(), onlyA);
        held[2] += holds(overlap.onlyB(), onlyB);
        held[3] += holds(overlap.either(), onlyA + onlyB + both);
        Overlap.Ratio ratio = overlap.jaccard();
        held[4] += ratio.lower() <= jaccard && jaccard <= ratio.upper() ? 1 : 0;
      }
      for (int count : held) {
        assertThat(count).as(kind.label()).isGreaterThanOrEqualTo(trials * 93 / 100);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(SketchKind.class)
  void boundsAreNoWiderThanTheErrorNeeds(SketchKind kind) {
    int trials = 400;
    double squares = 0;
    double margins = 0;
    for (int trial = 0; trial < trials; trial++) {
      Estimate both = overlap(kind.create(10), kind.create(10), 16_000, 16_000, 8000).both();
      squares += Math.pow(both.value() - 8000.0, 2);
      margins += (both.upper() - both.lower()) / 2.0;
    }
    assertThat(margins / trials / Math.sqrt(squares / trials)).isBetween(1.8, 2.3);
  }

  @Test
  void pcsaFindsASmallOverlapWithHalfTheErrorOfAHyperLogLogOfTwiceTheBuckets() {
    double pcsa = 0;
    double hll = 0;
    for (int trial = 0; trial < 300; trial++) {
      Estimate joint = overlap(Pcsa.create(10), Pcsa.create(10), 47_000, 47_000, 3000).both();
      Estimate plain =
          overlap(HyperLogLog.create(11), HyperLogLog.create(11), 47_000, 47_000, 3000).both();
      pcsa += Math.pow(joint.value() - 3000.0, 2);
      hll += Math.pow(plain.value() - 3000.0, 2);
    }
    assertThat(Math.sqrt(pcsa / hll)).isLessThan(0.6);
  }

  @Test
  void kindsAndPrecisionsMixAndNeitherSketchChanges() {
    DistinctSketch a = Pcsa.create(15);
    DistinctSketch b = HyperLogLog.create(13);
    Overlap overlap = overlap(a, b, 50_000, 20_000, 30_000);
    List<DistinctSketch> before = List.of(a.copy(), b.copy());
    Estimate wide = Overlap.of(a, b, 0.997).both();
    assertThat(holds(wide, 30_000)).isOne();
    assertThat(overlap.both().upper()).isLessThan(wide.upper()).isLessThan(33_000);
    assertThat(List.of(a, b)).isEqualTo(before);
  }

  private static int holds(Estimate estimate, long truth) {
    return estimate.lower() <= truth && truth <= estimate.upper() ? 1 : 0;
  }

  private Overlap overlap(DistinctSketch a, DistinctSketch b, int onlyA, int onlyB, int both) {
    long[] hashes = random.longs(onlyA + both + onlyB).toArray();
    a.addHashes(hashes, 0, onlyA + both);
    b.addHashes(hashes, onlyA, both + onlyB);
    return Overlap.of(a, b);
  }
}
