package dev.headcount.bench.spark;

import dev.headcount.bench.Inputs;
import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import dev.headcount.bench.Suite.Part;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Distinct counts against Spark's own ways at the same error. {@code SPARK_ROWS} sets another size
 * than 40 million rows.
 */
public final class SparkSuite {
  private static final long ROWS =
      Long.parseLong(System.getenv().getOrDefault("SPARK_ROWS", "40000000"));

  /** Small groups have 40 rows on average, at any size. */
  private static final long MANY = ROWS / 40;

  private static final Path TABLE = Inputs.path("spark-" + ROWS).toAbsolutePath();

  /** Ids come about twice each, in random order, and so do groups. */
  private static final String GENERATED =
      """
      CREATE TEMPORARY VIEW generated AS
      SELECT n AS integer, 'user-' || n AS string, few, many FROM (
        SELECT pmod(xxhash64(id), %d) AS n, int(pmod(xxhash64(id, 1), 1000)) AS few,
               int(pmod(xxhash64(id, 2), %d)) AS many
        FROM range(%d))"""
          .formatted(ROWS / 2, MANY, ROWS);

  /** The ways take turns for at least this many rounds and seconds. Each one's median counts. */
  private static final int ROUNDS = 3;

  private static final double ROUNDS_SECONDS = 12;

  /** Before that, each runs for at least this long, so that the JIT has finished with it. */
  private static final double WARMING_SECONDS = 3;

  private static final List<String> COLUMNS =
      List.of("work", "Headcount", "Spark's fastest", "runs", "ratio", "target");

  private SparkSuite() {}

  /** A way to count, with 2^14 buckets where it has any. */
  private enum Way {
    OURS("hc_count_distinct", "hc_count_distinct(%s)"),
    HLL("hll_sketch_agg", "hll_sketch_estimate(hll_sketch_agg(%s, 14))"),
    APPROX("approx_count_distinct", "approx_count_distinct(%s, 0.0081)"),
    THETA("theta_sketch_agg", "theta_sketch_estimate(theta_sketch_agg(%s, 14))"),
    EXACT("count(DISTINCT)", "count(DISTINCT %s)");

    final String title;
    final String call;

    Way(String title, String call) {
      this.title = title;
      this.call = call;
    }
  }

  /**
   * A column of ids in a table, and what to group them by, if anything.
   *
   * @param peer the fastest of Spark's ways, which the part {@code others} checks
   */
  private record Work(String table, String ids, String groups, Way peer) {
    /** Sums the groups' counts, so that all are worked out and none is sent to the driver. */
    String query(Way way) {
      return "SELECT sum(n) FROM (SELECT %s AS n FROM %s%s)"
          .formatted(way.call.formatted(ids), table, groups.isEmpty() ? "" : " GROUP BY " + groups);
    }

    /** What to warm up on: the work itself, or a tenth of its groups where a run is long. */
    Work warming() {
      return groups.equals("many")
          ? new Work(
              "(SELECT * FROM " + table + " WHERE many < " + MANY / 10 + ")", ids, groups, peer)
          : this;
    }

    String title() {
      String count = groups.equals("few") ? "1,000" : Report.figure((double) MANY);
      return (groups.isEmpty() ? "no" : count) + " groups, " + ids + " ids, " + table;
    }
  }

  public static Suite create() {
    var parts = new ArrayList<>(List.of(new Part("bytes", SparkSuite::bytes)));
    var all = new ArrayList<Work>();
    for (String ids : List.of("integer", "string")) {
      var generated = new Work("generated", ids, "", ids.equals("string") ? Way.APPROX : Way.HLL);
      var whole = new Work("Parquet", ids, "", Way.HLL);
      var few = new Work("Parquet", ids, "few", Way.APPROX);
      var many = new Work("Parquet", ids, "many", Way.HLL);
      parts.add(part("whole-" + ids, 1.5, generated, whole));
      parts.add(part("few-" + ids, 3, few));
      parts.add(part("many-" + ids, 3, many));
      Collections.addAll(all, generated, whole, few, many);
    }
    parts.add(new Part("others", report -> timeOthers(report, all)));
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
      report.compare("bytes of a full sketch", "B", ours, Map.of(Way.HLL.title, theirs), 2.5);
    }
  }

  private static void compare(Report report, SparkSql spark, Work work, double target)
      throws IOException {
    warm(spark, work, Way.OURS);
    warm(spark, work, work.peer);
    var ours = new Runs();
    var theirs = new Runs();
    while (ours.count() < ROUNDS || ours.total() + theirs.total() < ROUNDS_SECONDS) {
      SparkSql.Result our = spark.run(work.query(Way.OURS));
      SparkSql.Result their = spark.run(work.query(work.peer));
      if (Math.abs(our.value() / their.value() - 1) > 0.05) {
        throw new IllegalStateException("we count " + our.value() + " and Spark " + their.value());
      }
      ours.seconds.add(our.seconds());
      theirs.seconds.add(their.seconds());
    }
    double ratio = theirs.median() / ours.median();
    report.row(
        COLUMNS,
        work.title(),
        ours.describe(),
        work.peer.title + " " + theirs.describe(),
        String.valueOf(ours.count()),
        Report.figure(ratio) + "x",
        Report.verdict(Report.figure(target) + "x", ratio >= target));
  }

  /** Times each of Spark's ways once, and stops one that takes twice as long as the fastest. */
  private static void timeOthers(Report report, List<Work> works) throws IOException {
    List<Way> ways = List.of(Way.HLL, Way.APPROX, Way.THETA, Way.EXACT);
    var header = new ArrayList<>(List.of("work"));
    ways.forEach(way -> header.add(way.title));
    try (SparkSql spark = open()) {
      for (Work work : works) {
        warm(spark, work, work.peer);
        double fastest = spark.run(work.query(work.peer)).seconds();
        long limit = (long) Math.ceil(2 * fastest);
        var cells = new ArrayList<>(List.of(work.title()));
        for (Way way : ways) {
          if (way == work.peer) {
            cells.add(Report.figure(fastest) + " s");
          } else {
            spark.runWithin(limit, work.warming().query(way));
            cells.add(
                spark
                    .runWithin(limit, work.query(way))
                    .map(result -> Report.figure(result.seconds()) + " s")
                    .orElse("over " + limit + " s"));
          }
        }
        report.row(header, cells.toArray(String[]::new));
      }
    }
  }

  private static void warm(SparkSql spark, Work work, Way way) throws IOException {
    double seconds = 0;
    while (seconds < WARMING_SECONDS) {
      seconds += spark.run(work.warming().query(way)).seconds();
    }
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

  /** The times of one query. */
  private static final class Runs {
    final List<Double> seconds = new ArrayList<>();

    int count() {
      return seconds.size();
    }

    double total() {
      return seconds.stream().mapToDouble(Double::doubleValue).sum();
    }

    double median() {
      List<Double> sorted = seconds.stream().sorted().toList();
      return (sorted.get((count() - 1) / 2) + sorted.get(count() / 2)) / 2;
    }

    String describe() {
      return "%s s (%s to %s)"
          .formatted(
              Report.figure(median()),
              Report.figure(Collections.min(seconds)),
              Report.figure(Collections.max(seconds)));
    }
  }
}
