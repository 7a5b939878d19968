package dev.headcount.analysis.accuracy;

import java.util.OptionalDouble;

/**
 * How one method did at one true count, over many trials. Errors are shares of that count.
 *
 * @param method the name of a sketch or of an estimator
 * @param precision the sketch's precision
 * @param count the true count
 * @param isSimulated whether buckets were drawn at random instead of filled by adding values
 * @param trials how many independent sketches were read
 * @param rmse the root of the mean squared error
 * @param bias the mean error
 * @param coverage the share of trials whose bounds held the true count, for a method with bounds
 */
public record Point(
    String method,
    int precision,
    long count,
    boolean isSimulated,
    int trials,
    double rmse,
    double bias,
    OptionalDouble coverage) {}
