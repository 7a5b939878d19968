package dev.headcount.spark;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.lit;

import dev.headcount.sketch.SketchKind;
import dev.headcount.spark.expression.SqlFunction;
import org.apache.spark.sql.Column;

/**
 * The {@code hc_} functions as {@link Column}s, for a session that has {@link HeadcountExtensions}.
 *
 * <pre>{@code
 * visits.groupBy("day").agg(hcSketchAgg(col("user")).as("sketch"));
 * }</pre>
 */
public final class HeadcountFunctions {
  private HeadcountFunctions() {}

  /** The number of distinct values in a group: exact up to 682, then within about 0.81%. */
  public static Column hcCountDistinct(Column value) {
    return call(SqlFunction.HC_COUNT_DISTINCT, value);
  }

  /** The same with a precision from 4 to 22. */
  public static Column hcCountDistinct(Column value, int precision) {
    return call(SqlFunction.HC_COUNT_DISTINCT, value, lit(precision));
  }

  /** The same with either kind of sketch. */
  public static Column hcCountDistinct(Column value, int precision, SketchKind kind) {
    return call(SqlFunction.HC_COUNT_DISTINCT, value, lit(precision), lit(kind.label()));
  }

  /** A HyperLogLog of a group's values, as the bytes that {@code headcount merge} reads. */
  public static Column hcSketchAgg(Column value) {
    return call(SqlFunction.HC_SKETCH_AGG, value);
  }

  /** The same with a precision from 4 to 22. */
  public static Column hcSketchAgg(Column value, int precision) {
    return call(SqlFunction.HC_SKETCH_AGG, value, lit(precision));
  }

  /** The same with either kind of sketch. */
  public static Column hcSketchAgg(Column value, int precision, SketchKind kind) {
    return call(SqlFunction.HC_SKETCH_AGG, value, lit(precision), lit(kind.label()));
  }

  /** The union of a group's sketches. */
  public static Column hcMergeAgg(Column sketch) {
    return call(SqlFunction.HC_MERGE_AGG, sketch);
  }

  /** The union of two or more sketches in one row; nulls are passed over. */
  public static Column hcMerge(Column... sketches) {
    return call(SqlFunction.HC_MERGE, sketches);
  }

  /** The number of distinct values in a sketch. */
  public static Column hcEstimate(Column sketch) {
    return call(SqlFunction.HC_ESTIMATE, sketch);
  }

  /** A struct of {@code estimate}, {@code lower}, {@code upper} and {@code exact}, at 95%. */
  public static Column hcBounds(Column sketch) {
    return call(SqlFunction.HC_BOUNDS, sketch);
  }

  /** The same at a confidence above 0 and below 1. */
  public static Column hcBounds(Column sketch, double confidence) {
    return call(SqlFunction.HC_BOUNDS, sketch, lit(confidence));
  }

  /**
   * A struct of {@code both}, {@code onlyA}, {@code onlyB}, {@code either} and {@code jaccard},
   * each with the fields of {@link #hcBounds(Column)}.
   */
  public static Column hcOverlap(Column a, Column b) {
    return call(SqlFunction.HC_OVERLAP, a, b);
  }

  /** The same at a confidence above 0 and below 1. */
  public static Column hcOverlap(Column a, Column b, double confidence) {
    return call(SqlFunction.HC_OVERLAP, a, b, lit(confidence));
  }

  /** The value that Redis would hold; the sketch needs precision 14 or more. */
  public static Column hcToRedis(Column sketch) {
    return call(SqlFunction.HC_TO_REDIS, sketch);
  }

  /** The sketch in a value that Redis's GET gave. */
  public static Column hcFromRedis(Column value) {
    return call(SqlFunction.HC_FROM_REDIS, value);
  }

  private static Column call(SqlFunction function, Column... arguments) {
    return call_function(function.sqlName(), arguments);
  }
}
