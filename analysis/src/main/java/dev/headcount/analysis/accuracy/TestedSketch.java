package dev.headcount.analysis.accuracy;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.Estimate;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.SketchKind;
import dev.headcount.sketch.estimate.Estimator;
import java.util.Locale;

/** A sketch under test, during one trial. */
public interface TestedSketch {
  /** Adds the first {@code length} hashes. */
  void add(long[] hashes, int length);

  /** Tells what each of its methods makes of the values so far. */
  void read(Readings readings);

  /** Takes the answers of a sketch. */
  interface Readings {
    /** An answer without bounds. */
    void figure(String method, int precision, double figure);

    /** An answer with bounds. */
    void estimate(String method, int precision, Estimate estimate);
  }

  /**
   * One of our sketches. It answers as users see it, under the label of its kind, and a HyperLogLog
   * also by each {@link Estimator} from its registers alone.
   */
  static TestedSketch of(DistinctSketch sketch, double confidence) {
    return new TestedSketch() {
      @Override
      public void add(long[] hashes, int length) {
        sketch.addHashes(hashes, 0, length);
      }

      @Override
      public void read(Readings readings) {
        int precision = sketch.precision();
        readings.estimate(SketchKind.of(sketch).label(), precision, sketch.estimate(confidence));
        if (sketch instanceof HyperLogLog hyperLogLog) {
          int[] histogram = hyperLogLog.histogram();
          for (Estimator estimator : Estimator.values()) {
            String method = estimator.name().toLowerCase(Locale.ROOT).replace('_', '-');
            readings.figure(method, precision, estimator.estimate(histogram));
          }
        }
      }
    };
  }
}
