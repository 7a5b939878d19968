package dev.headcount.spark.execution;

import static dev.headcount.spark.expression.Seqs.list;
import static dev.headcount.spark.expression.Seqs.seq;

import dev.headcount.spark.expression.SketchAggregate;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateMode;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import scala.Option;

/**
 * Puts {@link SketchAggregateExec} into the plans of aggregations that use our functions, and
 * touches no others.
 *
 * <p>It has nothing to do with columns. A columnar rule is the one kind that sees the physical plan
 * with and without adaptive execution, just before stages are compiled.
 */
public final class SketchAggregationRule extends ColumnarRule {
  @Override
  public Rule<SparkPlan> preColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return rewrite(plan);
      }
    };
  }

  private static SparkPlan rewrite(SparkPlan original) {
    SparkPlan plan = original.mapChildren(SketchAggregationRule::rewrite);
    if (plan instanceof ObjectHashAggregateExec stage) {
      SparkPlan faster = stage;
      if (suits(stage, Partial$.MODULE$)) {
        faster =
            new SketchAggregateExec(
                stage.groupingExpressions(),
                stage.aggregateExpressions(),
                stage.output(),
                stage.child());
      } else if (suits(stage, Complete$.MODULE$)) {
        faster = split(stage);
      }
      faster.copyTagsFrom(stage);
      return faster;
    }
    return plan;
  }

  /** Whether all aggregates are in this mode, and are ours or have buffers of a fixed size. */
  private static boolean suits(ObjectHashAggregateExec stage, AggregateMode mode) {
    List<AggregateExpression> aggregates = list(stage.aggregateExpressions());
    return aggregates.stream().anyMatch(SketchAggregationRule::isOurs)
        && aggregates.stream()
            .allMatch(each -> each.mode().equals(mode) && (isOurs(each) || hasFixedSize(each)));
  }

  private static boolean isOurs(AggregateExpression aggregate) {
    return aggregate.aggregateFunction() instanceof SketchAggregate;
  }

  private static boolean hasFixedSize(AggregateExpression aggregate) {
    return aggregate.aggregateFunction() instanceof DeclarativeAggregate other
        && list(other.aggBufferAttributes()).stream()
            .allMatch(field -> UnsafeRow.isMutable(field.dataType()));
  }

  /** Spark joins the two stages where no shuffle lies between; apart, fewer rows are sorted. */
  private static SparkPlan split(ObjectHashAggregateExec whole) {
    List<Attribute> keys =
        list(whole.groupingExpressions()).stream().map(NamedExpression::toAttribute).toList();
    var partials = new ArrayList<AggregateExpression>();
    var finals = new ArrayList<AggregateExpression>();
    var handedOver = new ArrayList<Attribute>(keys);
    for (AggregateExpression each : list(whole.aggregateExpressions())) {
      var function = each.aggregateFunction();
      partials.add(each.copy(function, Partial$.MODULE$, false, each.filter(), each.resultId()));
      finals.add(each.copy(function, Final$.MODULE$, false, Option.empty(), each.resultId()));
      handedOver.addAll(list(function.inputAggBufferAttributes()));
    }
    var first =
        new SketchAggregateExec(
            whole.groupingExpressions(), seq(partials), seq(handedOver), whole.child());
    return new ObjectHashAggregateExec(
        whole.requiredChildDistributionExpressions(),
        whole.isStreaming(),
        whole.numShufflePartitions(),
        seq(keys),
        seq(finals),
        whole.aggregateAttributes(),
        keys.size(),
        whole.resultExpressions(),
        first);
  }
}
