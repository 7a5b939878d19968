package dev.headcount.bench.spark;

import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import dev.headcount.bench.Suite.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/**
 * Distinct counts over a Parquet table, against Spark's own two functions at the same error. {@code
 * SPARK_ROWS} sets another size than 40 million rows.
 */
public final class SparkSuite {
  private static final long ROWS =
      Long.parseLong(System.getenv().getOrDefault("SPARK_ROWS", "40000000"));

  /** Small groups have 40 rows on average, at any size. */
  private static final long MANY = ROWS / 40;

  private static final Path TABLE =
      Path.of(System.getProperty("java.io.tmpdir"), "headcount-bench", "spark-" + ROWS);

  /** Ids come about twice each, in random order, and so do groups. */
  private static final String GENERATOR =
      """
      INSERT OVERWRITE DIRECTORY '%s' USING parquet
      SELECT n AS integer, 'user-' || n AS string, few, many FROM (
        SELECT pmod(xxhash64(id), %d) AS n, int(pmod(xxhash64(id, 1), 1000)) AS few,
               int(pmod(xxhash64(id, 2), %d)) AS many
        FROM range(%d))"""
          .formatted(TABLE, ROWS / 2, MANY, ROWS);

  private static final String OURS = "hc_count_distinct(%s)";
  private static final String HLL = "hll_sketch_estimate(hll_sketch_agg(%s, 14))";
  private static final String APPROX = "approx_count_distinct(%s, 0.0081)";

  private SparkSuite() {}

  public static Suite create() {
    return new Suite(
        "spark",
        new Part("bytes", SparkSuite::bytes),
        new Part(
            "whole", report -> repeated(report, "no groups", "()", 5, 1.5, "integer", "string")),
        new Part("few-integer", report -> repeated(report, "1,000 groups", "few", 1, 2, "integer")),
        new Part("few-string", report -> repeated(report, "1,000 groups", "few", 1, 2, "string")),
        new Part("many-integer", report -> manyGroups(report, "integer")),
        new Part("many-string", report -> manyGroups(report, "string")));
  }

  private static void bytes(Report report) throws IOException {
    try (SparkSql spark = open()) {
      String query = "SELECT avg(n) FROM (SELECT length(%s) n FROM visits GROUP BY few %% 10)";
      double ours = spark.run(query.formatted("hc_sketch_agg(integer)")).value();
      double theirs = spark.run(query.formatted("hll_sketch_agg(integer, 14)")).value();
      report.compare("bytes of a full sketch", "B", ours, Map.of("hll_sketch_agg", theirs), 2.5);
    }
  }

  private static void repeated(
      Report report, String work, String groups, int runs, double target, String... columns)
      throws IOException {
    try (SparkSql spark = open()) {
      for (String column : columns) {
        warmUp(spark, column, groups, OURS, HLL, APPROX);
        var ours = median(spark, query(OURS, column, "visits", groups), runs);
        var hll = median(spark, query(HLL, column, "visits", groups), runs);
        var approx = median(spark, query(APPROX, column, "visits", groups), runs);
        requireAgreement(ours, hll);
        report.compare(
            work + ", " + column + " ids",
            "s",
            ours.seconds(),
            Map.of("hll_sketch_agg", hll.seconds(), "approx_count_distinct", approx.seconds()),
            target);
      }
    }
  }

  /** approx_count_distinct takes 13 KB a group, and is stopped once it is not the faster peer. */
  private static void manyGroups(Report report, String column) throws IOException {
    try (SparkSql spark = open()) {
      warmUp(spark, column, "many", OURS, HLL);
      var ours = spark.run(query(OURS, column, "visits", "many"));
      var hll = spark.run(query(HLL, column, "visits", "many"));
      requireAgreement(ours, hll);
      var peers = new HashMap<>(Map.of("hll_sketch_agg", hll.seconds()));
      long limit = (long) Math.ceil(hll.seconds());
      spark
          .runWithin(limit, query(APPROX, column, "visits", "many"))
          .ifPresentOrElse(
              approx -> peers.put("approx_count_distinct", approx.seconds()),
              () -> peers.put("approx_count_distinct unfinished after", (double) limit));
      String work = Report.figure((double) MANY) + " groups, " + column + " ids";
      report.compare(work, "s", ours.seconds(), peers, 2);
    }
  }

  private static SparkSql open() throws IOException {
    var spark = new SparkSql();
    if (!Files.exists(TABLE.resolve("_SUCCESS"))) {
      spark.run(GENERATOR);
    }
    spark.run("CREATE TEMPORARY VIEW visits USING parquet OPTIONS (path '" + TABLE + "')");
    return spark;
  }

  private static void warmUp(SparkSql spark, String column, String groups, String... functions)
      throws IOException {
    for (String function : functions) {
      spark.run(query(function, column, "(SELECT * FROM visits WHERE few < 20)", groups));
    }
  }

  /** Sums the groups' counts, so that all are worked out and none is sent to the driver. */
  private static String query(String function, String column, String table, String groups) {
    return "SELECT sum(n) FROM (SELECT %s AS n FROM %s%s)"
        .formatted(
            function.formatted(column), table, groups.equals("()") ? "" : " GROUP BY " + groups);
  }

  private static SparkSql.Result median(SparkSql spark, String query, int runs) throws IOException {
    var results = new SparkSql.Result[runs];
    for (int run = 0; run < runs; run++) {
      results[run] = spark.run(query);
    }
    Arrays.sort(results, Comparator.comparingDouble(SparkSql.Result::seconds));
    return results[runs / 2];
  }

  private static void requireAgreement(SparkSql.Result ours, SparkSql.Result peer) {
    if (Math.abs(ours.value() / peer.value() - 1) > 0.05) {
      throw new IllegalStateException("we count " + ours.value() + " and Spark " + peer.value());
    }
  }
}
