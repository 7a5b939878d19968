package dev.headcount.bench.spark;

import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import dev.headcount.bench.Suite.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Distinct counts against Spark's own two functions at the same error. {@code SPARK_ROWS} sets
 * another size than 40 million rows.
 */
public final class SparkSuite {
  private static final long ROWS =
      Long.parseLong(System.getenv().getOrDefault("SPARK_ROWS", "40000000"));

  /** Small groups have 40 rows on average, at any size. */
  private static final long MANY = ROWS / 40;

  private static final Path TABLE =
      Path.of(System.getProperty("java.io.tmpdir"), "headcount-bench", "spark-" + ROWS);

  /** Ids come about twice each, in random order, and so do groups. */
  private static final String GENERATED =
      """
      CREATE TEMPORARY VIEW generated AS
      SELECT n AS integer, 'user-' || n AS string, few, many FROM (
        SELECT pmod(xxhash64(id), %d) AS n, int(pmod(xxhash64(id, 1), 1000)) AS few,
               int(pmod(xxhash64(id, 2), %d)) AS many
        FROM range(%d))"""
          .formatted(ROWS / 2, MANY, ROWS);

  /** A query is repeated until it has taken this long in all, and its median time counts. */
  private static final double REPEAT_SECONDS = 4;

  private static final String OURS = "hc_count_distinct(%s)";
  private static final String HLL = "hll_sketch_estimate(hll_sketch_agg(%s, 14))";
  private static final String APPROX = "approx_count_distinct(%s, 0.0081)";
  private static final String READ = "length(max(%s))";

  private SparkSuite() {}

  /** A column of ids in a table, and what to group them by, if anything. */
  private record Work(String table, String ids, String groups) {
    /** Sums the groups' counts, so that all are worked out and none is sent to the driver. */
    String query(String function) {
      return "SELECT sum(n) FROM (SELECT %s AS n FROM %s%s)"
          .formatted(function.formatted(ids), table, groups.isEmpty() ? "" : " GROUP BY " + groups);
    }

    Work tenth() {
      return new Work("(SELECT * FROM " + table + " WHERE few < 100)", ids, groups);
    }

    String title() {
      String count = groups.equals("few") ? "1,000" : Report.figure((double) MANY);
      return (groups.isEmpty() ? "no" : count) + " groups, " + ids + " ids, " + table;
    }
  }

  public static Suite create() {
    var parts = new ArrayList<>(List.of(new Part("bytes", SparkSuite::bytes)));
    for (String ids : List.of("integer", "string")) {
      parts.add(
          part("whole-" + ids, 1.5, new Work("generated", ids, ""), new Work("Parquet", ids, "")));
      parts.add(part("few-" + ids, 2, new Work("Parquet", ids, "few")));
      parts.add(part("many-" + ids, 2, new Work("Parquet", ids, "many")));
    }
    parts.add(new Part("cluster", ClusterRun::run));
    return new Suite("spark", parts);
  }

  private static Part part(String name, double target, Work... works) {
    return new Part(
        name,
        report -> {
          try (SparkSql spark = open()) {
            for (Work work : works) {
              compare(report, spark, work, target);
            }
          }
        });
  }

  private static void bytes(Report report) throws IOException {
    try (SparkSql spark = open()) {
      String query = "SELECT avg(n) FROM (SELECT length(%s) n FROM Parquet GROUP BY few %% 10)";
      double ours = spark.run(query.formatted("hc_sketch_agg(integer)")).value();
      double theirs = spark.run(query.formatted("hll_sketch_agg(integer, 14)")).value();
      report.compare("bytes of a full sketch", "B", ours, Map.of("hll_sketch_agg", theirs), 2.5);
    }
  }

  private static void compare(Report report, SparkSql spark, Work work, double target)
      throws IOException {
    SparkSql.Result ours = time(spark, work, OURS);
    SparkSql.Result hll = time(spark, work, HLL);
    if (Math.abs(ours.value() / hll.value() - 1) > 0.05) {
      throw new IllegalStateException("we count " + ours.value() + " and Spark " + hll.value());
    }
    var peers = new HashMap<>(Map.of("hll_sketch_agg", hll.seconds()));
    String title = work.title();
    if (work.groups.equals("many")) {
      // At 13 KB a group it would take very long, so it stops once it is not the faster peer.
      long limit = (long) Math.ceil(hll.seconds());
      spark
          .runWithin(limit, work.query(APPROX))
          .ifPresentOrElse(
              approx -> peers.put("approx_count_distinct", approx.seconds()),
              () -> peers.put("approx_count_distinct unfinished after", (double) limit));
    } else {
      peers.put("approx_count_distinct", time(spark, work, APPROX).seconds());
    }
    if (work.groups.isEmpty()) {
      title += " (max(x): " + Report.figure(time(spark, work, READ).seconds()) + " s)";
    }
    report.compare(title, "s", ours.seconds(), peers, target);
  }

  private static SparkSql.Result time(SparkSql spark, Work work, String function)
      throws IOException {
    spark.run(work.tenth().query(function));
    var results = new ArrayList<SparkSql.Result>();
    while (results.stream().mapToDouble(SparkSql.Result::seconds).sum() < REPEAT_SECONDS) {
      results.add(spark.run(work.query(function)));
    }
    results.sort(Comparator.comparingDouble(SparkSql.Result::seconds));
    return results.get(results.size() / 2);
  }

  private static SparkSql open() throws IOException {
    var spark = new SparkSql();
    spark.run(GENERATED);
    if (!Files.exists(TABLE.resolve("_SUCCESS"))) {
      spark.run("INSERT OVERWRITE DIRECTORY '" + TABLE + "' USING parquet TABLE generated");
    }
    spark.run("CREATE TEMPORARY VIEW Parquet USING parquet OPTIONS (path '" + TABLE + "')");
    return spark;
  }
}
