package dev.headcount.spark.expression;

import static dev.headcount.spark.expression.SqlFunction.HC_COUNT_DISTINCT;
import static dev.headcount.spark.expression.SqlFunction.HC_MERGE_AGG;
import static dev.headcount.spark.expression.SqlFunction.HC_SKETCH_AGG;

import dev.headcount.sketch.DistinctSketch;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A call of {@code hc_count_distinct}, {@code hc_sketch_agg} or {@code hc_merge_agg}. */
@SuppressWarnings("EqualsHashCode") // Spark's final hashCode reads the product's elements.
public final class SketchAggregate extends TypedImperativeAggregate<SketchBuffer>
    implements Serializable, CaseClass {
  private static final long serialVersionUID = 1;

  private final SqlFunction function;
  private final Seq<Expression> arguments;
  private final int mutableOffset;
  private final int inputOffset;

  private transient @Nullable ValueRule rule;
  private transient @Nullable SketchSettings settings;
  private transient @Nullable RecentSketches recent;

  public SketchAggregate(
      SqlFunction function, Seq<Expression> arguments, int mutableOffset, int inputOffset) {
    this.function = function;
    this.arguments = arguments;
    this.mutableOffset = mutableOffset;
    this.inputOffset = inputOffset;
  }

  /** The values, or the sketches to merge. */
  public Expression input() {
    return arguments.head();
  }

  /** Whether its input is sketches rather than values. */
  public boolean takesSketches() {
    return function == HC_MERGE_AGG;
  }

  /** Whether its input is of an integer type. */
  public boolean takesIntegers() {
    return input().dataType() instanceof IntegralType;
  }

  /** How its values are hashed. */
  public ValueRule rule() {
    if (rule == null) {
      rule = ValueRule.of(input().dataType(), function == HC_SKETCH_AGG);
    }
    return rule;
  }

  /** An empty sketch with the settings asked for. */
  public DistinctSketch newSketch() {
    if (settings == null) {
      settings = SketchSettings.of(Seqs.list(arguments).subList(1, arguments.size()));
    }
    return settings.create();
  }

  /** Whether its result is a count rather than a sketch. */
  public boolean givesCount() {
    return function == HC_COUNT_DISTINCT;
  }

  /** Its result for a group that has this sketch. */
  public Object result(DistinctSketch sketch) {
    return givesCount() ? (Object) sketch.estimate().value() : sketch.toBytes();
  }

  /** Reads a sketch from the input. */
  public DistinctSketch read(byte[] bytes) {
    return Arguments.blaming(function, () -> DistinctSketch.fromBytes(bytes));
  }

  @Override
  public TypeCheckResult checkInputDataTypes() {
    return Arguments.verdict(
        () -> {
          function.checkCount(arguments);
          if (takesSketches()) {
            Arguments.requireSketch(input());
          } else {
            rule();
            newSketch();
          }
        });
  }

  @Override
  public SketchBuffer createAggregationBuffer() {
    return new SketchBuffer();
  }

  @Override
  public SketchBuffer update(SketchBuffer buffer, InternalRow row) {
    Object value = input().eval(row);
    if (value != null && takesSketches()) {
      recent = recent == null ? new RecentSketches(this::read) : recent;
      buffer.merge(recent.read((byte[]) value));
    } else if (value != null && rule().isValue(value)) {
      buffer.sketch(this::newSketch).addHash(rule().hash(value));
    }
    return buffer;
  }

  @Override
  public SketchBuffer merge(SketchBuffer buffer, SketchBuffer other) {
    buffer.merge(other, this::newSketch);
    return buffer;
  }

  @Override
  public Object eval(SketchBuffer buffer) {
    return result(buffer.result(this::newSketch));
  }

  @Override
  public byte[] serialize(SketchBuffer buffer) {
    return buffer.toBytes(this::newSketch);
  }

  @Override
  public SketchBuffer deserialize(byte[] bytes) {
    return SketchBuffer.read(bytes);
  }

  /** What a correlated subquery gives where it has no rows. */
  @Override
  public Option<Literal> defaultResult() {
    return Option.apply(new Literal(eval(new SketchBuffer()), dataType()));
  }

  @Override
  public DataType dataType() {
    return givesCount() ? DataTypes.LongType : DataTypes.BinaryType;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public String prettyName() {
    return function.sqlName();
  }

  @Override
  public Iterator<Object> stringArgs() {
    return Seqs.<Object>seq(Seqs.list(arguments)).iterator();
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  /** PIVOT wraps every argument in a condition on the row, but settings have to stay constants. */
  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    var kept = new ArrayList<Expression>(Seqs.list(children));
    for (int i = 1; i < kept.size(); i++) {
      Expression former = arguments.apply(i);
      if (former.foldable() && !kept.get(i).foldable()) {
        kept.set(i, former);
      }
    }
    return new SketchAggregate(function, Seqs.seq(kept), mutableOffset, inputOffset);
  }

  @Override
  public int mutableAggBufferOffset() {
    return mutableOffset;
  }

  @Override
  public ImperativeAggregate withNewMutableAggBufferOffset(int offset) {
    return new SketchAggregate(function, arguments, offset, inputOffset);
  }

  @Override
  public int inputAggBufferOffset() {
    return inputOffset;
  }

  @Override
  public ImperativeAggregate withNewInputAggBufferOffset(int offset) {
    return new SketchAggregate(function, arguments, mutableOffset, offset);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return isSameAs(other);
  }

  @Override
  public List<Object> elements() {
    return List.of(function, arguments, mutableOffset, inputOffset);
  }
}
