package dev.headcount.sketch;

import static dev.headcount.sketch.DistinctSketch.MAX_PRECISION;
import static dev.headcount.sketch.DistinctSketch.MIN_PRECISION;

import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;

/** Checks and chooses precisions, for either kind of {@link DistinctSketch}. */
final class Precisions {
  private Precisions() {}

  static int check(int precision) {
    if (precision < MIN_PRECISION || precision > MAX_PRECISION) {
      throw new IllegalArgumentException(
          "precision must be from %s to %s, not %s"
              .formatted(MIN_PRECISION, MAX_PRECISION, precision));
    }
    return precision;
  }

  /** The lowest precision whose standard error is at most the wanted one. */
  static int forError(double wanted, IntToDoubleFunction errorAt) {
    // Whoever passes 1 or 2 means percent, and would get the coarsest sketch there is.
    if (wanted >= 1) {
      throw new IllegalArgumentException(
          "the error is a share below 1, such as 0.01 for one percent, not " + wanted);
    }
    for (int precision = MIN_PRECISION; precision <= MAX_PRECISION; precision++) {
      if (errorAt.applyAsDouble(precision) <= wanted) {
        return precision;
      }
    }
    throw new IllegalArgumentException(
        String.format(
            Locale.ROOT,
            "the error must be at least %.5f, which precision %s gives, not %s",
            errorAt.applyAsDouble(MAX_PRECISION),
            MAX_PRECISION,
            wanted));
  }

  /** The highest precision whose size is within the budget. */
  static int forBytes(long budget, IntToLongFunction bytesAt) {
    for (int precision = MAX_PRECISION; precision >= MIN_PRECISION; precision--) {
      if (bytesAt.applyAsLong(precision) <= budget) {
        return precision;
      }
    }
    throw new IllegalArgumentException(
        "the smallest sketch takes "
            + bytesAt.applyAsLong(MIN_PRECISION)
            + " bytes, not "
            + budget);
  }
}
