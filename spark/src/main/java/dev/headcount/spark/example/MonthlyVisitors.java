package dev.headcount.spark.example;

import dev.headcount.spark.HeadcountExtensions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A nightly job: from access logs to a sketch for each day and page, and from those to each month's
 * unique visitors.
 *
 * <p>It takes the logs, a folder for the Parquet table, a folder on the driver for the months'
 * sketch files, and optionally a server's URL. Each day's sketch is merged into that server's key
 * {@code visitors:DAY}, with the password in {@code REDIS_PASSWORD} if that is set.
 */
public final class MonthlyVisitors {
  private static final String DAILY =
      """
      SELECT day, page, hc_sketch_agg(client) AS sketch
      FROM (
        SELECT substring_index(value, ' ', 1) AS client,
               date(try_to_timestamp(regexp_extract(value, r'\\[([^:\\]]+):'), 'dd/MMM/yyyy')) AS day,
               regexp_extract(value, r'"\\S+ ([^ ?"]+)') AS page
        FROM logs)
      WHERE day IS NOT NULL
      GROUP BY day, page""";

  private static final String MONTHLY =
      """
      SELECT date_format(day, 'yyyy-MM') AS month, hc_merge_agg(sketch) AS sketch,
             hc_estimate(hc_merge_agg(sketch)) AS visitors
      FROM daily GROUP BY month ORDER BY month""";

  private static final String KEYS =
      "SELECT 'visitors:' || day AS key, hc_merge_agg(sketch) AS sketch FROM daily GROUP BY day";

  private MonthlyVisitors() {}

  public static void main(String[] args) throws IOException {
    if (args.length < 3 || args.length > 4) {
      System.err.println("usage: MonthlyVisitors LOGS TABLE MONTHS [URL]");
      System.exit(2);
    }
    SparkSession spark =
        SparkSession.builder()
            .appName("Monthly visitors")
            .config("spark.sql.extensions", HeadcountExtensions.class.getName())
            .getOrCreate();
    try {
      spark.read().text(args[0]).createOrReplaceTempView("logs");
      // Appending is safe: a log that is read twice adds rows, but no visitors.
      spark.sql(DAILY).write().mode("append").parquet(args[1]);
      spark.read().parquet(args[1]).createOrReplaceTempView("daily");
      saveMonths(spark.sql(MONTHLY), Files.createDirectories(Path.of(args[2])));
      if (args.length == 4) {
        publish(spark.sql(KEYS), args[3]);
      }
    } finally {
      spark.stop();
    }
  }

  private static void saveMonths(Dataset<Row> months, Path folder) throws IOException {
    for (Row month : months.collectAsList()) {
      Files.write(folder.resolve(month.getString(0) + ".hll"), month.<byte[]>getAs("sketch"));
      System.out.println(month.getString(0) + " " + month.getAs("visitors"));
    }
  }

  private static void publish(Dataset<Row> keys, String url) {
    var writer = keys.write().format("headcount").option("url", url).option("ttl", "400d");
    String password = System.getenv("REDIS_PASSWORD");
    (password == null ? writer : writer.option("password", password)).mode("append").save();
  }
}
