package dev.headcount.spark.expression;

import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.NullType;
import org.jspecify.annotations.Nullable;

/** Checks of a call's arguments. Each throws an IllegalArgumentException that says what to fix. */
final class Arguments {
  private Arguments() {}

  /** Runs checks on behalf of Spark's analyser. */
  static TypeCheckResult verdict(Runnable checks) {
    try {
      checks.run();
      return TypeCheckResult.TypeCheckSuccess$.MODULE$;
    } catch (IllegalArgumentException e) {
      return new TypeCheckResult.TypeCheckFailure(e.getMessage());
    }
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  static void requireSketch(Expression argument) {
    require(
        argument.dataType() instanceof BinaryType || argument.dataType() instanceof NullType,
        "a sketch is BINARY, not " + argument.dataType().sql());
  }

  /** The value of a setting, which cannot differ from row to row. */
  static Object constant(Expression argument, String what) {
    Object value = argument.foldable() ? argument.eval(null) : null;
    if (value == null) {
      throw new IllegalArgumentException(what + " must be a constant that is not null");
    }
    return value;
  }

  /** Puts a function's name before the error of a sketch that it cannot take. */
  static <T extends @Nullable Object> T blaming(SqlFunction function, Supplier<T> work) {
    try {
      return work.get();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(function.sqlName() + ": " + e.getMessage(), e);
    }
  }
}
