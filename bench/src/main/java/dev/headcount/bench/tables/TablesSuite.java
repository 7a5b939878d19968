package dev.headcount.bench.tables;

import static dev.headcount.bench.Programs.RUNS;
import static dev.headcount.bench.Programs.headcount;
import static dev.headcount.bench.Programs.peer;
import static dev.headcount.bench.Report.figure;

import dev.headcount.bench.Programs;
import dev.headcount.bench.Programs.Timing;
import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import dev.headcount.bench.files.ParquetDatasets;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** {@code merge} on tables of 365 days and 200 countries. */
public final class TablesSuite {

  /** 20 million users with integer ids, which the peers read fastest, in countries of one size. */
  private static final String EVENTS =
      """
      SELECT TIMESTAMP '2025-01-01' + to_seconds(i * 31536000 // 200000000) AS ts,
        (hash(i) % 20000000)::BIGINT AS user_id, 'c' || (hash(user_id, 1) % 200) AS country
      FROM range(200000000) AS rows(i)
      """;

  private static final String POLARS =
      """
      import sys, polars as pl
      (pl.scan_parquet('%s').group_by(pl.col('ts').dt.truncate('1mo'), 'country')
        .agg(pl.col('%s').approx_n_unique()).collect(engine='streaming').write_csv(sys.stdout))
      """;

  private static final String DUCKDB =
      "SELECT date_trunc('month', ts), country, approx_count_distinct(\"%2$s\") FROM '%1$s' GROUP BY ALL";

  private static final String MONTHLY = "--by ts:month --by country";
  private static final int COPIES = 8;

  /** A year's events, and the column that is counted. */
  private record Year(String name, Path events, String column) {
    static Year even() throws IOException {
      Path events = ParquetDatasets.copy("year-even.parquet", EVENTS, "FORMAT parquet");
      return new Year("200 million rows, even countries", events, "user_id");
    }

    static Year skewed() throws IOException {
      return new Year("95 million rows, skewed countries", ParquetDatasets.events(true), "user");
    }

    Path table() throws IOException, InterruptedException {
      Path table = events.resolveSibling("table-of-" + events.getFileName());
      if (!Files.exists(table)) {
        Programs.time(
            headcount(
                "count",
                events,
                "--column",
                column,
                "--by=ts:day",
                "--by=country",
                "--save",
                table),
            1);
      }
      Files.copy(table, OutputStream.nullOutputStream());
      return table;
    }
  }

  private TablesSuite() {}

  public static Suite create() {
    return new Suite(
        "tables",
        new Suite.Part("monthly", report -> monthly(report, Year.even(), 10)),
        new Suite.Part(
            "monthly-skewed", report -> monthly(report, Year.skewed(), Report.NO_TARGET)),
        new Suite.Part("rolling", report -> rolling(report, Year.even())),
        new Suite.Part("rolling-skewed", report -> rolling(report, Year.skewed())),
        new Suite.Part("memory", report -> memory(report, Year.even())));
  }

  private static void monthly(Report report, Year year, double target)
      throws IOException, InterruptedException {
    Path table = year.table();
    Files.copy(year.events(), OutputStream.nullOutputStream());
    Timing polars =
        Programs.time(peer("python3", "-c", POLARS.formatted(year.events(), year.column())), RUNS);
    Timing duckDb =
        Programs.time(
            peer("duckdb", "-csv", "-c", DUCKDB.formatted(year.events(), year.column())), RUNS);
    Timing ours = merge(table, MONTHLY, Math.max(RUNS, 3));
    checkAlike(ours, polars);
    checkAlike(ours, duckDb);
    report.compare(
        "monthly uniques by country: " + year.name(),
        "s",
        ours.seconds(),
        Map.of("Polars", polars.seconds(), "DuckDB", duckDb.seconds()),
        target);
  }

  private static void rolling(Report report, Year year) throws IOException, InterruptedException {
    Path table = year.table();
    double plain = merge(table, MONTHLY, Math.max(RUNS, 3)).seconds();
    for (String window : List.of("7d", "30d", "365d")) {
      double seconds = merge(table, "--by ts --by country --rolling " + window, RUNS).seconds();
      String work = "rolling %s, in %s s: %s".formatted(window, figure(seconds), year.name());
      report.limit(work, "monthly roll-ups", seconds / plain, 5);
    }
  }

  /** The same result from more input. Hard links are different files to a reader. */
  private static void memory(Report report, Year year) throws IOException, InterruptedException {
    Path table = year.table();
    Path folder = Files.createDirectories(table.resolveSibling("tables"));
    for (int i = 0; i < COPIES; i++) {
      Files.deleteIfExists(folder.resolve(i + ".parquet"));
      Files.createLink(folder.resolve(i + ".parquet"), table);
    }
    for (String by : List.of("", MONTHLY)) {
      double once = merge(table, by, 1).peakMegabytes();
      String work =
          "memory for %s of %d tables of %s MB; one takes %s MB"
              .formatted(
                  by.isEmpty() ? "the total" : "the months",
                  COPIES,
                  figure((double) Files.size(table) / 1e6),
                  figure(once));
      report.limit(work, "MB", merge(folder, by, 1).peakMegabytes(), 1.5 * once);
    }
  }

  private static Timing merge(Path table, String options, int runs)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(headcount("merge", table, "--output=csv"));
    command.addAll(options.isEmpty() ? List.of() : List.of(options.split(" ")));
    return Programs.time(command, runs);
  }

  /** A peer's errors are large, but cancel out over thousands of groups. */
  private static void checkAlike(Timing ours, Timing peer) {
    LongSummaryStatistics own = counts(ours);
    LongSummaryStatistics other = counts(peer);
    if (own.getCount() != other.getCount()
        || Math.abs(own.getAverage() / other.getAverage() - 1) > 0.05) {
      throw new IllegalStateException("Headcount gave " + own + ", and a peer " + other);
    }
  }

  private static LongSummaryStatistics counts(Timing run) {
    return run.output()
        .lines()
        .skip(1)
        .mapToLong(line -> Long.parseLong(line.split(",", -1)[2]))
        .summaryStatistics();
  }
}
