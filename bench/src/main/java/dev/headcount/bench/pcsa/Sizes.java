package dev.headcount.bench.pcsa;

import static dev.headcount.bench.Report.figure;

import dev.headcount.analysis.accuracy.Simulation;
import dev.headcount.bench.Report;
import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.Pcsa;
import dev.headcount.sketch.RedisFormat;
import dev.headcount.sketch.SketchKind;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.SplittableRandom;
import org.roaringbitmap.RoaringBitmap;

/** What saved bytes buy. */
final class Sizes {
  private static final double MAX_BITS_TIMES_VARIANCE = 2.1;
  private static final int MAX_BYTES = 4950;

  /** Sizes vary far less than errors, so a few sketches give their mean. */
  private static final int SIZED_TRIALS = 20;

  private Sizes() {}

  /** Saved bits times relative variance: the lower, the more each byte is worth. */
  static void efficiency(Report report) throws ReflectiveOperationException {
    for (int precision = 12; precision <= 14; precision++) {
      for (long count : new long[] {100_000, 10_000_000, 1_000_000_000}) {
        efficiency(report, precision, count);
      }
    }
  }

  private static void efficiency(Report report, int precision, long count)
      throws ReflectiveOperationException {
    var values = new RandomValues();
    var random = new SplittableRandom(count + precision);
    boolean isSimulated = count >= Simulation.lowestCount(precision);
    var ourErrors = new Errors();
    var cpcErrors = new Errors();
    double ourBytes = 0;
    double cpcBytes = 0;
    for (int trial = 0; trial < (isSimulated ? 30_000 : 5000); trial++) {
      Pcsa sketch =
          isSimulated
              ? Simulation.pcsa(precision, count, random)
              : merged(precision, count, values);
      ourErrors.add((double) sketch.estimate().value() / count - 1);
      cpcErrors.add(Twins.cpcEstimate(sketch) / count - 1);
      if (trial < SIZED_TRIALS) {
        Twins twins = Twins.like(sketch, new Random(trial));
        ourBytes += (double) twins.ours().toBytes().length / SIZED_TRIALS;
        cpcBytes += (double) twins.cpc().toByteArray().length / SIZED_TRIALS;
      }
    }
    double ours = Byte.SIZE * ourBytes * ourErrors.variance();
    double cpc = Byte.SIZE * cpcBytes * cpcErrors.variance();
    report.row(
        List.of("precision", "values", "PCSA", "CPC", "bits × variance", "CPC's", "target"),
        Integer.toString(precision),
        figure((double) count),
        describe(ourErrors, ourBytes),
        describe(cpcErrors, cpcBytes),
        figure(ours),
        figure(cpc),
        Report.verdict("at most 2.1, below CPC", ours <= MAX_BITS_TIMES_VARIANCE && ours < cpc));
  }

  /** Precision 13 against the dense value that Redis holds for the same values. */
  static void againstRedis(Report report) {
    var values = new RandomValues();
    var ourErrors = new Errors();
    var redisErrors = new Errors();
    int[] sizes = new int[3000];
    int redisBytes = 0;
    for (int trial = 0; trial < sizes.length; trial++) {
      // Counts over a whole doubling meet every alignment of the rows.
      long count = 250_000 + 250_000L * trial / sizes.length;
      Pcsa ours = Pcsa.create(13);
      HyperLogLog redis = HyperLogLog.create(RedisFormat.PRECISION, 0);
      values.add(count, ours, redis);
      ourErrors.add((double) ours.estimate().value() / count - 1);
      redisErrors.add((double) redis.estimate().value() / count - 1);
      sizes[trial] = ours.toBytes().length;
      redisBytes = RedisFormat.write(redis).length;
    }
    var spread = Arrays.stream(sizes).summaryStatistics();
    long larger = Arrays.stream(sizes).filter(size -> size > MAX_BYTES).count();
    report.row(
        List.of("PCSA, precision 13", "largest", "over 4,950 B", "Redis", "target"),
        describe(ourErrors, spread.getAverage()),
        figure(spread.getMax()) + " B",
        larger + " of " + figure(sizes.length),
        describe(redisErrors, redisBytes),
        Report.verdict(
            "lower error, mean at most 4,950 B",
            ourErrors.rms() < redisErrors.rms() && spread.getAverage() <= MAX_BYTES));
  }

  /** The figures that a choice between the kinds rests on. */
  static void choices(Report report) {
    for (long count : new long[] {100, 10_000, 1_000_000}) {
      choice(report, HyperLogLog.create(14, DistinctSketch.MAX_EXACT_LIMIT), count, 1);
      choice(report, HyperLogLog.create(14), count, 1000);
      choice(report, Pcsa.create(13), count, 1000);
      choice(report, Pcsa.create(14), count, 1000);
    }
  }

  /** A compressed bitmap of a million ids, whose size depends on how they are spread. */
  static void bitmaps(Report report) {
    for (int range : new int[] {1_000_000, 10_000_000, 1_000_000_000}) {
      var random = new SplittableRandom(range);
      int stride = range / 1_000_000;
      var bitmap = new RoaringBitmap();
      for (int first = 0; first < range; first += stride) {
        bitmap.add(first + random.nextInt(stride));
      }
      bitmap.runOptimize();
      report.row(
          List.of("a million ids among", "RoaringBitmap's saved bytes"),
          figure(range),
          figure(bitmap.serializedSizeInBytes()));
    }
  }

  private static void choice(Report report, DistinctSketch empty, long count, int trials) {
    var values = new RandomValues();
    var errors = new Errors();
    var saved = new LongSummaryStatistics();
    var memory = new LongSummaryStatistics();
    for (int trial = 0; trial < trials; trial++) {
      DistinctSketch sketch = empty.copy();
      values.add(count, sketch);
      errors.add((double) sketch.estimate().value() / count - 1);
      saved.accept(sketch.toBytes().length);
      memory.accept(sketch.memoryBytes());
    }
    String kind = SketchKind.of(empty).label() + ", precision " + empty.precision();
    report.row(
        List.of("values", "sketch", "error", "saved bytes", "bytes in memory"),
        figure((double) count),
        empty.exactLimit() == DistinctSketch.MAX_EXACT_LIMIT ? "exact" : kind,
        figure(100 * errors.rms()) + "%",
        figure(saved.getAverage()),
        figure(memory.getAverage()));
  }

  private static Pcsa merged(int precision, long count, RandomValues values) {
    Pcsa first = Pcsa.create(precision);
    Pcsa second = Pcsa.create(precision);
    values.add(count / 2, first);
    values.add(count - count / 2, second);
    return Pcsa.union(first, second);
  }

  private static String describe(Errors errors, double bytes) {
    return figure(100 * errors.rms()) + "% in " + figure(bytes) + " B";
  }
}
