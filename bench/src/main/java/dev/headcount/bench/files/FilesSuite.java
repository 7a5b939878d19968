package dev.headcount.bench.files;

import dev.headcount.bench.Programs;
import dev.headcount.bench.Programs.Timing;
import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import dev.headcount.bench.Suite.Part;
import dev.headcount.testkit.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Whole runs of {@code count} and {@code profile}, beside DuckDB on the same files and cores. */
public final class FilesSuite {
  private static final int RUNS = 3;
  private static final int SHORT_RUNS = 11;
  private static final double MEGABYTES = 200;

  private FilesSuite() {}

  public static Suite create() {
    return new Suite(
        "files",
        new Part("lines", FilesSuite::lines),
        new Part("small", FilesSuite::smallFile),
        new Part(
            "column", report -> column(report, "one column of a 1 GB CSV", Datasets.csv(), 2.5)),
        new Part("profile", FilesSuite::profile),
        new Part("groups", FilesSuite::groups),
        new Part(
            "quoted",
            report -> column(report, "one column, every field quoted", Datasets.quotedCsv(), 2)),
        new Part(
            "jsonl",
            report -> column(report, "one field of 1 GB of JSON Lines", Datasets.jsonLines(), 1.5)),
        new Part(
            "gzip",
            report -> column(report, "one column of 8 gzipped CSVs", Datasets.gzipFolder(), 1.5)),
        new Part("scale", FilesSuite::scale),
        new Part("corners", FilesSuite::corners));
  }

  private static void lines(Report report) throws IOException, InterruptedException {
    Path file = Datasets.lines();
    compare(report, "1.1 GB of lines", Programs.headcount("count", file), linesQuery(file), 3, 150);
  }

  private static void smallFile(Report report) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Path classes = Prerequisites.projectRoot().resolve("bench/target/classes");
    Timing hello =
        Programs.time(List.of(java, "-cp", classes.toString(), Hello.class.getName()), SHORT_RUNS);
    Timing ours = Programs.time(Programs.headcount("count", Datasets.fewLines()), SHORT_RUNS);
    report.limit(
        "1,000 lines, in " + Report.figure(1000 * ours.seconds()) + " ms",
        "Java hello-worlds",
        ours.seconds() / hello.seconds(),
        4);
  }

  private static void column(Report report, String work, Path input, double target)
      throws IOException, InterruptedException {
    Path files = Files.isDirectory(input) ? input.resolve("*.csv.gz") : input;
    compare(
        report,
        work,
        Programs.headcount("count", "--column", "user", input),
        "SELECT approx_count_distinct(\"user\") FROM '" + files + "'",
        target,
        MEGABYTES);
  }

  private static void profile(Report report) throws IOException, InterruptedException {
    Path file = Datasets.csv();
    compare(
        report,
        "every column of that CSV",
        Programs.headcount("profile", file),
        "SELECT approx_count_distinct(COLUMNS(*)) FROM '" + file + "'",
        2,
        MEGABYTES);
  }

  private static void groups(Report report) throws IOException, InterruptedException {
    compareGroups(report, "one column by 5,000 groups", Datasets.csv(), 2, MEGABYTES);
    compareGroups(report, "a million small groups", Datasets.smallGroups(), Report.NO_TARGET, 500);
  }

  private static void compareGroups(
      Report report, String work, Path file, double target, double megabytes)
      throws IOException, InterruptedException {
    compare(
        report,
        work,
        Programs.headcount("count", "--column", "user", "--by", "page", "--output", "csv", file),
        "SELECT page, approx_count_distinct(\"user\") AS n, count(*) FROM '"
            + file
            + "' GROUP BY page ORDER BY n DESC, page",
        target,
        megabytes);
  }

  private static void scale(Report report) throws IOException, InterruptedException {
    Timing tenth =
        Programs.time(Programs.headcount("count", "--column", "user", Datasets.tenthOfCsv()), RUNS);
    Timing whole =
        Programs.time(Programs.headcount("count", "--column", "user", Datasets.csv()), RUNS);
    report.limit("ten times the CSV: time", "times", whole.seconds() / tenth.seconds(), 10);
    // Peak memory varies by a few megabytes with the compiler's timing.
    report.limit(
        "ten times the CSV: memory", "times", whole.peakMegabytes() / tenth.peakMegabytes(), 1.1);
  }

  /** Inputs and settings that nothing was tuned to. */
  private static void corners(Report report) throws IOException, InterruptedException {
    Path lines = Datasets.lines();
    List<String> query = duckDb(linesQuery(lines));
    for (String option : List.of("--precision=10", "--precision=18", "--sketch=pcsa")) {
      race(report, "1.1 GB of lines, " + option, Programs.headcount("count", option, lines), query);
    }
    race(
        report,
        "1.1 GB of lines from a pipe",
        piped(lines, Programs.headcount("count")),
        piped(lines, duckDb(linesQuery(Path.of("/dev/stdin")))));
    Path wordy = Datasets.longLines();
    race(
        report,
        "long non-ASCII lines",
        Programs.headcount("count", wordy),
        duckDb(linesQuery(wordy)));
    Path csv = Datasets.csv();
    race(
        report,
        "two columns as one key",
        Programs.headcount("count", "--column", "user", "--column", "country", csv),
        duckDb("SELECT approx_count_distinct((\"user\", country)) FROM '" + csv + "'"));
  }

  private static void race(Report report, String work, List<String> ours, List<String> duckDb)
      throws IOException, InterruptedException {
    double peer = Programs.time(duckDb, RUNS).seconds();
    report.compare(
        work, "s", Programs.time(ours, RUNS).seconds(), Map.of("DuckDB", peer), Report.NO_TARGET);
  }

  private static List<String> piped(Path file, List<String> command) {
    var line = new ArrayList<>(Programs.peer("sh", "-c", "cat \"$0\" | \"$@\"", file));
    line.addAll(command);
    return line;
  }

  private static String linesQuery(Path file) {
    return "SELECT approx_count_distinct(line) FROM read_csv('"
        + file
        + "', header = false, columns = {'line': 'VARCHAR'})";
  }

  private static List<String> duckDb(String sql) {
    return Programs.peer("duckdb", "-csv", "-c", sql);
  }

  private static void compare(
      Report report, String work, List<String> command, String sql, double target, double megabytes)
      throws IOException, InterruptedException {
    Timing ours = Programs.time(command, RUNS);
    Timing duckdb = Programs.time(duckDb(sql), RUNS);
    report.compare(work, "s", ours.seconds(), Map.of("DuckDB", duckdb.seconds()), target);
    report.limit(
        "peak memory (DuckDB " + Report.figure(duckdb.peakMegabytes()) + " MB)",
        "MB",
        ours.peakMegabytes(),
        megabytes);
  }
}
