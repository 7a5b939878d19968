package dev.headcount.bench.accuracy;

import static dev.headcount.bench.Report.figure;
import static dev.headcount.sketch.Estimate.DEFAULT_CONFIDENCE;

import dev.headcount.analysis.accuracy.Chart;
import dev.headcount.analysis.accuracy.Point;
import dev.headcount.analysis.accuracy.Study;
import dev.headcount.analysis.accuracy.TestedSketch;
import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.Pcsa;
import dev.headcount.sketch.SketchKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Errors against true counts, from 10 to 10^15. Nothing is timed, and every run gives the same
 * figures. The pictures go to {@code bench/target/accuracy}.
 */
public final class AccuracySuite {
  private static final int TRIALS = 3000;
  private static final int PEER_TRIALS = 1000;
  private static final int THREADS = Runtime.getRuntime().availableProcessors();
  private static final long ADDED = 1_000_000;
  private static final long SIMULATED = 1_000_000_000_000_000L;

  private AccuracySuite() {}

  public static Suite create() {
    List<Suite.Part> parts = new ArrayList<>();
    for (int precision : new int[] {10, 12, 14, 16}) {
      parts.add(new Suite.Part("p" + precision, report -> curves(report, precision)));
    }
    parts.add(new Suite.Part("random", AccuracySuite::randomIds));
    parts.add(new Suite.Part("peer", AccuracySuite::peer));
    parts.add(new Suite.Part("billion", AccuracySuite::billion));
    return new Suite("accuracy", parts);
  }

  private static void curves(Report report, int precision) throws IOException {
    var study = new Study(TRIALS, 0, THREADS);
    var points = new ArrayList<>(add(study, precision, ADDED, Study.Ids.SEQUENTIAL));
    points.addAll(study.bySimulating(precision, DEFAULT_CONFIDENCE, ADDED, SIMULATED, done -> {}));
    summarise(report, points, precision, "sequential ids to 10^6, simulated to 10^15");
    draw(
        "precision-" + precision,
        new Chart(precision, TRIALS)
            .curve("HyperLogLog", of("hll", points))
            .curve("PCSA", of("pcsa", points))
            .curve("classic estimator", of("classic", points))
            .curve("LogLog", of("loglog", points))
            .curve("linear counting", of("linear-counting", points)));
  }

  private static void randomIds(Report report) {
    List<Point> points = add(new Study(TRIALS, 0, THREADS), 14, ADDED, Study.Ids.RANDOM);
    summarise(report, points, 14, "random ids to 10^6");
  }

  /** The worst of each figure over all counts, held against the sketch's stated error. */
  private static void summarise(Report report, List<Point> points, int precision, String values) {
    for (SketchKind kind : SketchKind.values()) {
      List<Point> own = of(kind.label(), points);
      double stated = kind.create(precision).standardError();
      double error = highest(own, Point::rmse);
      // Answers are whole numbers, which can shift their mean by half a value.
      double bias = highest(own, point -> Math.abs(point.bias()) - 0.5 / point.count());
      double coverage = -highest(own, point -> -point.coverage().orElseThrow());
      boolean isMet = error <= 1.1 * stated && bias <= 0.11 * stated && coverage >= 0.94;
      report.row(
          List.of(
              "sketch",
              "precision",
              "values",
              "stated",
              "worst error",
              "bias",
              "coverage",
              "target"),
          kind.label(),
          Integer.toString(precision),
          values,
          percent(stated),
          percent(error) + " (" + figure(error / stated) + "x)",
          percent(bias) + " (" + figure(bias / stated) + "x)",
          percent(coverage),
          Report.verdict("1.1x, 0.11x, 94%", isMet));
    }
  }

  private static void peer(Report report) throws IOException {
    List<Point> points =
        new Study(PEER_TRIALS, 0, THREADS)
            .byAdding(
                () -> List.of(hyperLogLog(14), pcsa(14), new PlusPlus(14)),
                ADDED,
                Study.Ids.SEQUENTIAL,
                done -> {});
    for (long count : new long[] {500, 1000, 10_000, 15_000, 30_000, 50_000, 100_000, ADDED}) {
      report.row(
          List.of("values", "HyperLogLog's error", "stream-lib's HyperLogLog++", "PCSA"),
          figure((double) count),
          percent(at(count, "hll", points).rmse()),
          percent(at(count, PlusPlus.METHOD, points).rmse()),
          percent(at(count, "pcsa", points).rmse()));
    }
    draw(
        "plus-plus",
        new Chart(14, PEER_TRIALS)
            .curve("HyperLogLog", of("hll", points))
            .curve("PCSA", of("pcsa", points))
            .curve(PlusPlus.METHOD, of(PlusPlus.METHOD, points)));
  }

  /** One sketch of each kind, through the counts at which a 32-bit hash would stall. */
  private static void billion(Report report) {
    List<Point> points = add(new Study(1, 0, 1), 14, 1_000_000_000, Study.Ids.SEQUENTIAL);
    for (Point point : of("hll", points)) {
      if (point.count() >= 100_000_000) {
        report.row(
            List.of("values really added", "HyperLogLog is off by", "PCSA"),
            figure((double) point.count()),
            percent(point.bias()),
            percent(at(point.count(), "pcsa", points).bias()));
      }
    }
  }

  private static List<Point> add(Study study, int precision, long limit, Study.Ids ids) {
    return study.byAdding(
        () -> List.of(hyperLogLog(precision), pcsa(precision)), limit, ids, done -> {});
  }

  private static TestedSketch hyperLogLog(int precision) {
    return TestedSketch.of(HyperLogLog.create(precision), DEFAULT_CONFIDENCE);
  }

  private static TestedSketch pcsa(int precision) {
    return TestedSketch.of(Pcsa.create(precision), DEFAULT_CONFIDENCE);
  }

  private static void draw(String name, Chart chart) throws IOException {
    Path folder = Files.createDirectories(Path.of("bench", "target", "accuracy"));
    Files.writeString(folder.resolve(name + ".svg"), chart.toSvg());
  }

  private static List<Point> of(String method, List<Point> points) {
    return points.stream().filter(point -> point.method().equals(method)).toList();
  }

  private static Point at(long count, String method, List<Point> points) {
    return of(method, points).stream()
        .filter(point -> point.count() == count)
        .findAny()
        .orElseThrow();
  }

  private static double highest(List<Point> points, ToDoubleFunction<Point> figure) {
    return points.stream().mapToDouble(figure).max().orElseThrow();
  }

  private static String percent(double share) {
    return figure(100 * share) + "%";
  }
}
