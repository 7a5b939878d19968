package dev.headcount.bench.visitors;

import dev.headcount.bench.Programs;
import dev.headcount.bench.Programs.Timing;
import dev.headcount.bench.Report;
import dev.headcount.bench.Suite;
import dev.headcount.bench.Suite.Part;
import dev.headcount.sketch.Estimate;
import dev.headcount.testkit.Prerequisites;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** Ingest beside DuckDB and GoAccess, and the store's and the dashboard's own limits. */
public final class VisitorsSuite {
  private static final int LINES = 5_000_000;

  /** GoAccess takes minutes for the whole log, so its time for this many lines is scaled up. */
  private static final int GOACCESS_LINES = 250_000;

  private static final int RUNS = 3;

  /**
   * The tables that ingest makes of this log, with counts where ingest keeps sketches. It tells
   * bots, browsers and systems by a word or two, and keeps its result in memory.
   */
  private static final String SAME_TABLES =
      """
      CREATE TABLE figures AS
      WITH lines AS (
        SELECT ip, agent, split_part(request, ' ', 2) AS target, split_part(target, '?', 1) AS path,
          substr(time, 2, 11) AS day, substr(time, 14, 2)::INT * 4 + substr(time, 17, 2)::INT // 15 AS quarter,
          contains(agent, 'bot') AS bot, split_part(referrer, '/', 3) AS referring,
          (status LIKE '2%%' OR status = '304') AND NOT (path LIKE '%%.css' OR path LIKE '%%.js'
            OR path LIKE '%%.png' OR path LIKE '%%.ico') AS is_page
        FROM read_csv('%s', delim = ' ', quote = '"', header = false, auto_detect = false, columns = {
          'ip': 'VARCHAR', 'ident': 'VARCHAR', 'user': 'VARCHAR', 'time': 'VARCHAR', 'zone': 'VARCHAR',
          'request': 'VARCHAR', 'status': 'VARCHAR', 'bytes': 'VARCHAR', 'referrer': 'VARCHAR',
          'agent': 'VARCHAR'})),
      hits AS (
        SELECT hash(ip) AS visitor, day, quarter, bot, is_page, CASE WHEN is_page THEN path END AS page,
          CASE WHEN is_page THEN coalesce(nullif(split_part(target, 'utm_source=', 2), ''),
            nullif(referring, ''), '(direct)') END AS channel,
          CASE WHEN is_page THEN split_part(target, 'utm_campaign=', 2) END AS campaign,
          CASE WHEN contains(agent, 'Mobi') THEN 'mobile' WHEN contains(agent, 'Android') THEN 'tablet'
            ELSE 'desktop' END AS device,
          CASE WHEN contains(agent, 'Chrome/') THEN 'Chrome' ELSE 'other' END AS browser,
          CASE WHEN contains(agent, 'Windows') THEN 'Windows' WHEN contains(agent, 'Mac OS') THEN 'macOS'
            ELSE 'Android' END AS os
        FROM lines)
      SELECT day, quarter, page, channel, campaign, device, browser, os, count(*) AS hits,
        approx_count_distinct(visitor), approx_count_distinct(CASE WHEN NOT bot THEN visitor END),
        approx_count_distinct(CASE WHEN is_page AND NOT bot THEN visitor END)
      FROM hits GROUP BY day, GROUPING SETS (quarter, page, channel, (page, channel), campaign, device, browser, os);
      SELECT sum(hits) FROM figures WHERE quarter IS NOT NULL""";

  private interface StoreBody {
    void run(Report report, Path store) throws IOException, InterruptedException;
  }

  private VisitorsSuite() {}

  public static Suite create() {
    return new Suite(
        "visitors",
        part("ingest", VisitorsSuite::ingest),
        part("billion", VisitorsSuite::billion),
        part("year", Year::run),
        part("rankings", Rankings::topPages),
        part("page", Rankings::wholePage),
        part("posts", Posts::rate),
        part("merge", Posts::duringMerge),
        part("live", LivePage::run));
  }

  /** Reports the error of a store's visitors of all time, against what their bounds allow. */
  static void checkBounds(Report report, String work, VisitorStore store, long truth)
      throws IOException {
    Estimate visitors =
        store
            .read(visits -> visits.total(visits.extentAt(Instant.now()).orElseThrow()))
            .visitors(Estimate.DEFAULT_CONFIDENCE);
    long bound = truth > visitors.value() ? visitors.upper() : visitors.lower();
    report.limit(
        work + ", against their 95% bounds",
        "% off",
        100.0 * Math.abs(visitors.value() - truth) / truth,
        100.0 * Math.abs(visitors.value() - bound) / truth);
  }

  private static void ingest(Report report, Path store) throws IOException, InterruptedException {
    Path log = SiteLog.of(LINES);
    List<Timing> runs = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      Files.deleteIfExists(store);
      runs.add(Programs.time(Programs.headcount("visitors", "ingest", log, "--store", store), 1));
    }
    Timing ours = Programs.median(runs);
    if (!ours.output().equals("5,000,000 new hits")) {
      throw new IllegalStateException("ingest gave " + ours.output());
    }
    Timing again =
        Programs.time(Programs.headcount("visitors", "ingest", log, "--store", store), RUNS);
    Timing duckDb =
        Programs.time(Programs.peer("duckdb", "-csv", "-c", SAME_TABLES.formatted(log)), RUNS);
    if (!duckDb.output().endsWith(Integer.toString(LINES))) {
      throw new IllegalStateException("DuckDB gave " + duckDb.output());
    }
    Timing goAccess =
        Programs.time(
            Programs.peer(
                "goaccess",
                SiteLog.of(GOACCESS_LINES),
                "--log-format=COMBINED",
                "--no-progress",
                "-o",
                "json"),
            1);
    report.compare(
        "ingest 5M log lines, with all dimensions",
        "s",
        ours.seconds(),
        Map.of("DuckDB", duckDb.seconds()),
        2);
    report.compare(
        "the same",
        "s",
        ours.seconds(),
        Map.of("GoAccess (scaled from 250,000 lines)", goAccess.seconds() * LINES / GOACCESS_LINES),
        20);
    report.compare(
        "its peak memory",
        "MB",
        ours.peakMegabytes(),
        Map.of("DuckDB", duckDb.peakMegabytes()),
        Report.NO_TARGET);
    report.limit("reading that log again", "s", again.seconds(), ours.seconds() / 4);
  }

  private static void billion(Report report, Path file) throws IOException, InterruptedException {
    String java = Prerequisites.java();
    String classPath = System.getProperty("java.class.path");
    Timing timing =
        Programs.time(
            List.of(
                java,
                "-Xmx100m",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath,
                Billion.class.getName(),
                file.toString()),
            1);
    String work = "a billion visits in a 100 MB heap, in " + Report.figure(timing.seconds()) + " s";
    report.limit(work + ": the store", "MB", Files.size(file) / 1e6, 5);
    try (VisitorStore store = VisitorStore.open(file)) {
      checkBounds(report, "their 300M visitors", store, Billion.VISITORS);
    }
  }

  /** A part that gets the name of a store in a folder of its own. */
  private static Part part(String name, StoreBody body) {
    return new Part(
        name,
        report -> {
          Path folder = Files.createTempDirectory("visitors");
          try {
            body.run(report, folder.resolve("site.db"));
          } finally {
            PathUtils.deleteDirectory(folder);
          }
        });
  }
}
