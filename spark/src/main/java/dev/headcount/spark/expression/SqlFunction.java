package dev.headcount.spark.expression;

import java.util.Locale;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import scala.collection.immutable.Seq;

/** The functions that the extension adds. */
public enum SqlFunction {
  HC_COUNT_DISTINCT(1, 3, "x [, precision] [, kind]", "The number of distinct values of x."),
  HC_SKETCH_AGG(1, 3, "x [, precision] [, kind]", "A sketch of the values of x."),
  HC_MERGE_AGG(1, 1, "sketch", "The union of a group's sketches."),
  HC_MERGE(2, Integer.MAX_VALUE, "sketch, sketch, ...", "The union of these sketches."),
  HC_ESTIMATE(1, 1, "sketch", "The number of distinct values in a sketch."),
  HC_BOUNDS(1, 2, "sketch [, confidence]", "The estimate, its bounds, and whether it is exact."),
  HC_OVERLAP(2, 3, "a, b [, confidence]", "How many values are in both sketches, one or either."),
  HC_TO_REDIS(1, 1, "sketch", "The value that Redis would hold for the same elements."),
  HC_FROM_REDIS(1, 1, "value", "The sketch in a Redis HyperLogLog value.");

  private final int fewestArguments;
  private final int mostArguments;
  private final String parameters;
  private final String description;

  SqlFunction(int fewestArguments, int mostArguments, String parameters, String description) {
    this.fewestArguments = fewestArguments;
    this.mostArguments = mostArguments;
    this.parameters = parameters;
    this.description = description;
  }

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** A call, whose arguments the analyser has yet to check. */
  public Expression call(Seq<Expression> arguments) {
    return switch (this) {
      case HC_COUNT_DISTINCT, HC_SKETCH_AGG, HC_MERGE_AGG ->
          new SketchAggregate(this, arguments, 0, 0);
      default -> new SketchScalar(this, arguments);
    };
  }

  /** What DESCRIBE FUNCTION shows. */
  public ExpressionInfo info() {
    String usage = signature() + " - " + description;
    return new ExpressionInfo(
        getClass().getName(), null, sqlName(), usage, "", "", "", "", "", "", "java_udf");
  }

  void checkCount(Seq<Expression> arguments) {
    Arguments.require(
        arguments.size() >= fewestArguments && arguments.size() <= mostArguments,
        "call it as " + signature());
  }

  private String signature() {
    return sqlName() + "(" + parameters + ")";
  }
}
