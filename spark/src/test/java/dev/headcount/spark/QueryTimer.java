package dev.headcount.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The Spark side of the benchmarks, which cannot share a class path with Spark.
 *
 * <p>Each line of input is a limit in seconds and a query. Each line of output is the seconds that
 * it took and the first value that it gave. Past a limit the output is {@code unfinished}, and the
 * process ends, since a cancelled task may run on.
 */
public final class QueryTimer {
  private QueryTimer() {}

  public static void main(String[] args)
      throws IOException, InterruptedException, ExecutionException {
    SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.sql.extensions", HeadcountExtensions.class.getName())
            .getOrCreate();
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try {
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] request = line.split(" ", 2);
        long start = System.nanoTime();
        List<Row> rows =
            CompletableFuture.supplyAsync(() -> spark.sql(request[1]).collectAsList())
                .get(Long.parseLong(request[0]), TimeUnit.SECONDS);
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.println(seconds + " " + (rows.isEmpty() ? 0 : rows.get(0).get(0)));
      }
    } catch (TimeoutException e) {
      System.out.println("unfinished");
    } finally {
      spark.stop();
    }
    System.exit(0);
  }
}
