package dev.headcount.bench.pcsa;

import static dev.headcount.bench.Report.NO_TARGET;
import static dev.headcount.bench.Report.figure;

import dev.headcount.bench.Report;
import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.Estimate;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.Overlap;
import dev.headcount.sketch.Pcsa;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.SetOperation;
import org.apache.datasketches.theta.UpdateSketch;

/** How close overlaps come: PCSA of precision 13, and a HyperLogLog with Redis's registers. */
final class Overlaps {
  private static final int TRIALS = 1000;
  private static final int THETA_TRIALS = 150;

  /** Theta keeps from this many hashes to nearly twice as many, which brackets PCSA's bytes. */
  private static final int THETA_ENTRIES = 512;

  private static final double MIN_COVERAGE = 0.93;

  /** The true sizes of two sets and of their overlap. */
  private record Sets(int a, int b, int both) {
    int either() {
      return a + b - both;
    }
  }

  private record Results(Overlap pcsa, Overlap hll) {}

  private Overlaps() {}

  static void errors(Report report) {
    errors(report, new Sets(500_000, 500_000, 0), NO_TARGET);
    errors(report, new Sets(500_000, 500_000, 1000), NO_TARGET);
    errors(report, new Sets(500_000, 500_000, 10_000), 0.55);
    errors(report, new Sets(500_000, 500_000, 100_000), 0.75);
    errors(report, new Sets(500_000, 500_000, 450_000), NO_TARGET);
    errors(report, new Sets(500_000, 5000, 2500), NO_TARGET);
    errors(report, new Sets(500_000, 500, 250), NO_TARGET);
  }

  private static void errors(Report report, Sets sets, double target) {
    var values = new RandomValues();
    var pcsa = new Errors();
    var hll = new Errors();
    for (int trial = 0; trial < TRIALS; trial++) {
      Results results = trial(sets, values);
      pcsa.add((double) (results.pcsa().both().value() - sets.both()));
      hll.add((double) (results.hll().both().value() - sets.both()));
    }
    double ratio = pcsa.rms() / hll.rms();
    report.row(
        List.of("A", "B", "in both", "PCSA's error", "Redis's", "ratio", "target", "Theta's"),
        figure(sets.a()),
        figure(sets.b()),
        figure(sets.both()),
        figure(pcsa.rms()),
        figure(hll.rms()),
        figure(ratio) + "x",
        target == NO_TARGET ? "" : Report.verdict("at most " + target + "x", ratio <= target),
        thetaError(sets));
  }

  private static String thetaError(Sets sets) {
    var errors = new Errors();
    var bytes = new LongSummaryStatistics();
    for (long trial = 0; trial < THETA_TRIALS; trial++) {
      long first = trial * sets.either();
      CompactSketch a = theta(first, sets.a());
      CompactSketch b = theta(first + sets.a() - sets.both(), sets.b());
      double both = SetOperation.builder().buildIntersection().intersect(a, b).getEstimate();
      errors.add(both - sets.both());
      bytes.accept(a.toByteArrayCompressed().length);
    }
    return figure(errors.rms()) + " in " + figure(bytes.getAverage()) + " B";
  }

  private static CompactSketch theta(long first, int count) {
    UpdateSketch sketch = UpdateSketch.builder().setNominalEntries(THETA_ENTRIES).build();
    for (long value = first; value < first + count; value++) {
      sketch.update(value);
    }
    return sketch.compact();
  }

  /** How often the least reliable of the five 95% intervals holds its true figure. */
  static void coverage(Report report) {
    for (int smaller : new int[] {100_000, 10_000, 100}) {
      for (int percent : new int[] {0, 2, 50, 99, 100}) {
        coverage(report, new Sets(100_000, smaller, smaller * percent / 100));
      }
    }
  }

  private static void coverage(Report report, Sets sets) {
    var values = new RandomValues();
    int[] pcsa = new int[5];
    int[] hll = new int[5];
    for (int trial = 0; trial < TRIALS; trial++) {
      Results results = trial(sets, values);
      countHeld(results.pcsa(), sets, pcsa);
      countHeld(results.hll(), sets, hll);
    }
    report.row(
        List.of("A", "B", "in both", "PCSA's bounds hold", "HyperLogLog's", "target"),
        figure(sets.a()),
        figure(sets.b()),
        figure(sets.both()),
        figure(100 * lowest(pcsa)) + "%",
        figure(100 * lowest(hll)) + "%",
        Report.verdict("at least 93%", Math.min(lowest(pcsa), lowest(hll)) >= MIN_COVERAGE));
  }

  private static void countHeld(Overlap overlap, Sets sets, int[] held) {
    List<Estimate> parts =
        List.of(overlap.both(), overlap.onlyA(), overlap.onlyB(), overlap.either());
    int[] truths = {sets.both(), sets.a() - sets.both(), sets.b() - sets.both(), sets.either()};
    for (int i = 0; i < truths.length; i++) {
      held[i] += parts.get(i).lower() <= truths[i] && truths[i] <= parts.get(i).upper() ? 1 : 0;
    }
    double jaccard = (double) sets.both() / sets.either();
    held[4] += overlap.jaccard().lower() <= jaccard && jaccard <= overlap.jaccard().upper() ? 1 : 0;
  }

  private static double lowest(int[] held) {
    return (double) Arrays.stream(held).min().orElseThrow() / TRIALS;
  }

  private static Results trial(Sets sets, RandomValues values) {
    DistinctSketch pcsaA = Pcsa.create(13);
    DistinctSketch hllA = HyperLogLog.create(14, 0);
    values.add(sets.both(), pcsaA, hllA);
    DistinctSketch pcsaB = pcsaA.copy();
    DistinctSketch hllB = hllA.copy();
    values.add(sets.a() - sets.both(), pcsaA, hllA);
    values.add(sets.b() - sets.both(), pcsaB, hllB);
    return new Results(Overlap.of(pcsaA, pcsaB), Overlap.of(hllA, hllB));
  }
}
