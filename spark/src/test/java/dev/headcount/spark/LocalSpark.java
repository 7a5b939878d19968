package dev.headcount.spark;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.HyperLogLog;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The one session that all tests share, since it takes seconds to start. */
final class LocalSpark {
  /** It tries a task twice, and has about 35 MB to aggregate in, which a test can exhaust. */
  static final SparkSession SPARK =
      SparkSession.builder()
          .master("local[2,2]")
          .config("spark.sql.extensions", HeadcountExtensions.class.getName())
          .config("spark.memory.fraction", 0.05)
          .config("spark.buffer.pageSize", "1m")
          .config("spark.sql.shuffle.partitions", 3)
          .config("spark.sql.session.timeZone", "Europe/Berlin")
          .config("spark.sql.warehouse.dir", "target/warehouse")
          .config("spark.sql.codegen.fallback", false)
          .getOrCreate();

  private LocalSpark() {}

  static List<Row> rows(String sql) {
    return SPARK.sql(sql).collectAsList();
  }

  static Row row(String sql) {
    return rows(sql).get(0);
  }

  /** The library's sketch of these integers, the end excluded. */
  static DistinctSketch sketchOf(long from, long to) {
    return fill(HyperLogLog.create(), from, to);
  }

  static DistinctSketch fill(DistinctSketch sketch, long from, long to) {
    LongStream.range(from, to).forEach(sketch::add);
    return sketch;
  }

  /** Bytes as a SQL literal. */
  static String literal(byte[] bytes) {
    return "X'" + HexFormat.of().formatHex(bytes) + "'";
  }
}
