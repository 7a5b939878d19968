package dev.headcount.spark;

import static dev.headcount.spark.HeadcountFunctions.hcBounds;
import static dev.headcount.spark.HeadcountFunctions.hcCountDistinct;
import static dev.headcount.spark.HeadcountFunctions.hcEstimate;
import static dev.headcount.spark.HeadcountFunctions.hcFromRedis;
import static dev.headcount.spark.HeadcountFunctions.hcMerge;
import static dev.headcount.spark.HeadcountFunctions.hcMergeAgg;
import static dev.headcount.spark.HeadcountFunctions.hcOverlap;
import static dev.headcount.spark.HeadcountFunctions.hcSketchAgg;
import static dev.headcount.spark.HeadcountFunctions.hcToRedis;
import static dev.headcount.spark.LocalSpark.SPARK;
import static dev.headcount.spark.LocalSpark.fill;
import static dev.headcount.spark.LocalSpark.literal;
import static dev.headcount.spark.LocalSpark.row;
import static dev.headcount.spark.LocalSpark.sketchOf;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.Estimate;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.Overlap;
import dev.headcount.sketch.Pcsa;
import dev.headcount.sketch.RedisFormat;
import dev.headcount.sketch.SketchKind;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FunctionsTest {
  @Test
  void theColumnFunctionsGiveWhatTheLibraryDoes() {
    DistinctSketch first = sketchOf(0, 6000);
    DistinctSketch second = fill(Pcsa.create(13), 4000, 9000);
    Column a = hcSketchAgg(expr("if(id < 6000, id, NULL)"));
    Column b = hcSketchAgg(expr("if(id >= 4000, id, NULL)"), 13, SketchKind.PCSA);
    Row result =
        SPARK
            .range(9000)
            .agg(
                hcEstimate(a),
                hcBounds(a),
                hcBounds(a, 0.99),
                hcMerge(a, expr("NULL"), b),
                hcToRedis(a),
                hcFromRedis(hcToRedis(a)),
                hcOverlap(a, b).getField("both"),
                hcOverlap(a, b, 0.5).getField("onlyB"),
                hcCountDistinct(col("id")),
                hcCountDistinct(col("id"), 8),
                hcCountDistinct(col("id"), 8, SketchKind.PCSA))
            .first();

    assertThat(result)
        .isEqualTo(
            RowFactory.create(
                first.estimate().value(),
                struct(first.estimate()),
                struct(first.estimate(0.99)),
                fill(HyperLogLog.create(13), 0, 9000).toBytes(),
                RedisFormat.write(first),
                first.withExactLimit(0).toBytes(),
                struct(Overlap.of(first, second).both()),
                struct(Overlap.of(first, second, 0.5).onlyB()),
                sketchOf(0, 9000).estimate().value(),
                fill(HyperLogLog.create(8), 0, 9000).estimate().value(),
                fill(Pcsa.create(8), 0, 9000).estimate().value()));
  }

  @Test
  void anOverlapOfSmallSetsIsExactAndNamedAsOnTheCommandLine() {
    String sql = "SELECT to_json(hc_overlap(%s, %s))";
    String exact = "{\"estimate\":%1$s,\"lower\":%1$s,\"upper\":%1$s,\"exact\":true}";
    assertThat(
            row(sql.formatted(
                    literal(sketchOf(0, 30).toBytes()), literal(sketchOf(20, 40).toBytes())))
                .getString(0))
        .isEqualTo(
            "{\"both\":%s,\"onlyA\":%s,\"onlyB\":%s,\"either\":%s,\"jaccard\":%s}",
            List.of(10, 20, 10, 40, 0.25).stream().map(exact::formatted).toArray());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7})
  void aRollUpOfSketchesIsTheSketchOfAllTheirValues(int partitions) {
    Dataset<Row> days =
        SPARK
            .range(30_000)
            .groupBy(expr("id % 300"))
            .agg(hcSketchAgg(col("id"), 15).as("sketch"))
            .select("sketch")
            .union(SPARK.sql("SELECT hc_sketch_agg(NULL, 4) UNION ALL SELECT NULL"));
    assertThat(days.repartition(partitions).agg(hcMergeAgg(col("sketch"))).first().get(0))
        .isEqualTo(fill(HyperLogLog.create(15), 0, 30_000).toBytes());
  }

  @Test
  void noRowsGiveAnEmptySketchAndNullGivesNull() {
    assertThat(row("SELECT hc_sketch_agg(id, 9), hc_merge_agg(NULL) FROM range(0)"))
        .isEqualTo(RowFactory.create(HyperLogLog.create(9).toBytes(), sketchOf(0, 0).toBytes()));
    assertThat(
            row("""
                SELECT coalesce(string(hc_estimate(s)), string(hc_bounds(s)), hex(hc_merge(s, s)),
                  hex(hc_to_redis(s)), hex(hc_from_redis(s)), string(hc_overlap(s, X'00'))) IS NULL
                FROM (SELECT if(id % 2 = 0, NULL, X'00') AS s FROM range(1))""")
                .getBoolean(0))
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"hc_merge_agg", "hc_estimate", "hc_to_redis"})
  void aDamagedSketchFailsTheQueryAndSaysWhy(String function) {
    byte[] damaged = sketchOf(0, 5000).toBytes();
    damaged[100] ^= 1;
    String sql = "SELECT %s(if(id = 1, %s, NULL)) FROM range(2)";
    assertThatException()
        .isThrownBy(() -> row(sql.formatted(function, literal(damaged))))
        .withMessageContaining(function + ": damaged sketch: its checksum does not match");
  }

  @Test
  void bytesOfAnotherKindAreNamed() {
    assertThatException()
        .isThrownBy(() -> row("SELECT hc_estimate(binary('some text'))"))
        .withMessageContaining("hc_estimate: not a Headcount sketch");
    assertThatException()
        .isThrownBy(() -> row("SELECT hc_to_redis(hc_sketch_agg(1, 12))"))
        .withMessageContaining("hc_to_redis: a Redis value needs precision 14");
  }

  @Test
  void callsAreNamedAndDescribedAsTheyAreWritten() {
    Dataset<Row> query = SPARK.sql("SELECT hc_estimate(hc_sketch_agg(id, 12)) FROM range(1)");
    assertThat(query.columns()).containsExactly("hc_estimate(hc_sketch_agg(id, 12))");
    assertThat(LocalSpark.rows("DESCRIBE FUNCTION hc_bounds").toString())
        .contains("hc_bounds(sketch [, confidence])");
  }

  private static Row struct(Estimate e) {
    return RowFactory.create(e.value(), e.lower(), e.upper(), e.isExact());
  }
}
