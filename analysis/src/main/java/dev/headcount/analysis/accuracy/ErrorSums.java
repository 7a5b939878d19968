package dev.headcount.analysis.accuracy;

import dev.headcount.sketch.Estimate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;

/** The sums of each method's errors at each true count. */
final class ErrorSums {
  private record Key(String method, int precision, long count) {}

  private static final class Sums {
    int trials;
    int bounded;
    int covered;
    double errors;
    double squares;
  }

  private final Map<Key, Sums> sums = new LinkedHashMap<>();

  /** Takes the answers of sketches that hold this many values. */
  TestedSketch.Readings at(long count) {
    return new TestedSketch.Readings() {
      @Override
      public void figure(String method, int precision, double figure) {
        record(new Key(method, precision, count), figure);
      }

      @Override
      public void estimate(String method, int precision, Estimate estimate) {
        Sums sum = record(new Key(method, precision, count), (double) estimate.value());
        sum.bounded++;
        sum.covered += estimate.lower() <= count && count <= estimate.upper() ? 1 : 0;
      }
    };
  }

  /** Adds the trials of other sums to these. */
  void add(ErrorSums other) {
    other.sums.forEach(
        (key, theirs) -> {
          Sums ours = sums.computeIfAbsent(key, unused -> new Sums());
          ours.trials += theirs.trials;
          ours.bounded += theirs.bounded;
          ours.covered += theirs.covered;
          ours.errors += theirs.errors;
          ours.squares += theirs.squares;
        });
  }

  /** The results, without those of a method that had no finite answer in some trial. */
  List<Point> points(boolean isSimulated) {
    return sums.entrySet().stream()
        .filter(entry -> Double.isFinite(entry.getValue().squares))
        .map(entry -> point(entry.getKey(), entry.getValue(), isSimulated))
        .toList();
  }

  private Sums record(Key key, double figure) {
    Sums sum = sums.computeIfAbsent(key, unused -> new Sums());
    double error = figure / key.count() - 1;
    sum.trials++;
    sum.errors += error;
    sum.squares += error * error;
    return sum;
  }

  private static Point point(Key key, Sums sum, boolean isSimulated) {
    return new Point(
        key.method(),
        key.precision(),
        key.count(),
        isSimulated,
        sum.trials,
        Math.sqrt(sum.squares / sum.trials),
        sum.errors / sum.trials,
        sum.bounded == 0
            ? OptionalDouble.empty()
            : OptionalDouble.of((double) sum.covered / sum.bounded));
  }
}
