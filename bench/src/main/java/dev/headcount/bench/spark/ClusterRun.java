package dev.headcount.bench.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.bench.Inputs;
import dev.headcount.bench.Programs;
import dev.headcount.bench.Report;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/**
 * Runs the example job on a cluster that loses an executor, and checks the sketch that it saves.
 */
final class ClusterRun {
  private static final int LINES = 2_000_000;
  private static final String JOB = "dev.headcount.spark.example.MonthlyVisitors";

  private ClusterRun() {}

  static void run(Report report) throws IOException, InterruptedException {
    Path log = Inputs.file("spark-march.log", ClusterRun::writeLog);
    Path home = Files.createTempDirectory(SparkJvm.MODULE.resolve("target"), "cluster");
    Path expected = home.resolve("expected.hll");
    String visitors =
        Programs.time(Programs.headcount("count", "--field", 1, "--save", expected, log), 1)
            .output();
    try (var cluster = new StandaloneCluster(home)) {
      cluster.start();
      Process job = cluster.submit(JOB, log.toString(), home.resolve("daily").toString(), "months");
      // Once both have finished a task, the kill loses shuffle output as well as a running task.
      cluster.await("driver", "Finished task .*executor 0");
      cluster.await("driver", "Finished task .*executor 1");
      long killed = cluster.killExecutor();
      if (!job.waitFor(3, TimeUnit.MINUTES) || job.exitValue() != 0) {
        throw new IOException("the job failed; see " + home.resolve("driver.log"));
      }
      long redone =
          cluster
              .log("driver")
              .lines()
              .filter(line -> line.matches(".*(Lost task|Resubmitted).*"))
              .count();
      if (redone == 0 || Files.mismatch(expected, home.resolve("months/2025-03.hll")) >= 0) {
        throw new IOException("no task was lost, or the sketches differ; see " + home);
      }
      report.row(
          List.of("cluster", "log lines", "executors killed", "tasks redone", "visitors", "sketch"),
          "master and 2 workers",
          Report.figure(LINES),
          String.valueOf(killed),
          String.valueOf(redone),
          visitors,
          "the bytes of `headcount count --save`");
    }
  }

  private static void writeLog(OutputStream out) throws IOException {
    var random = new SplittableRandom(7);
    String line =
        "10.%d.%d.%d - - [%02d/Mar/2025:12:00:00 +0000] \"GET /page/%d HTTP/1.1\" 200 512\n";
    for (int i = 0; i < LINES; i++) {
      int client = random.nextInt(LINES / 4);
      int day = 1 + (int) (31L * i / LINES);
      out.write(
          line.formatted(
                  client >>> 16, (client >>> 8) & 255, client & 255, day, random.nextInt(200))
              .getBytes(UTF_8));
    }
  }
}
