package dev.headcount.spark.expression;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;

import dev.headcount.sketch.Estimate;
import dev.headcount.sketch.Overlap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Estimates and overlaps as structs, with the field names of the command line's JSON. */
final class Results {
  static final StructType ESTIMATE = bounded(LongType);

  static final StructType OVERLAP =
      new StructType()
          .add("both", ESTIMATE, false)
          .add("onlyA", ESTIMATE, false)
          .add("onlyB", ESTIMATE, false)
          .add("either", ESTIMATE, false)
          .add("jaccard", bounded(DoubleType), false);

  private Results() {}

  static InternalRow of(Estimate estimate) {
    return row(estimate.value(), estimate.lower(), estimate.upper(), estimate.isExact());
  }

  static InternalRow of(Overlap overlap) {
    Overlap.Ratio jaccard = overlap.jaccard();
    return row(
        of(overlap.both()),
        of(overlap.onlyA()),
        of(overlap.onlyB()),
        of(overlap.either()),
        row(jaccard.value(), jaccard.lower(), jaccard.upper(), jaccard.isExact()));
  }

  private static InternalRow row(Object... fields) {
    return new GenericInternalRow(fields);
  }

  private static StructType bounded(DataType figure) {
    return new StructType()
        .add("estimate", figure, false)
        .add("lower", figure, false)
        .add("upper", figure, false)
        .add("exact", BooleanType, false);
  }
}
