package dev.headcount.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.visitors.Visits;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(200)
class VisitorsCommandTest {
  private static final String EVENTS =
      """
      ts,user,via
      2025-01-01T10:00:00Z,a,=mail
      2025-01-01T23:30:00Z,b,ads
      2025-01-03T10:00:00Z,a,ads
      """;

  @TempDir Path folder;
  private Path store;

  @BeforeEach
  void nameStore() {
    store = folder.resolve("site.db");
  }

  @Test
  void ingestAnnouncesTheMachinesZoneAndCountsOnlyWhatIsNew() {
    Run first = ingest(store);
    assertThat(first.result()).isEqualTo("3 new hits");
    assertThat(first.err()).contains("this machine's", "--zone");
    assertThat(ingest(store)).isEqualTo(new Run(0, "0 new hits\n", ""));
  }

  @Test
  void aReportIsATableCsvOrJson() {
    ingest(store, "--zone", "UTC");
    assertThat(report())
        .isEqualTo(
            new Run(
                0,
                """
                day         people  lower  upper  exact  visitors  without_bots  hits
                2025-01-01       2      2      2    yes         2             2     2
                2025-01-02       0      0      0    yes         0             0     0
                2025-01-03       1      1      1    yes         1             1     1
                total            2      2      2    yes         2             2     3
                """,
                "covers 2025-01-01 to 2025-01-03 in UTC\n"));
    assertThat(report("--top", "channel", "--output", "csv").result().lines())
        .containsExactly(
            "channel,visitors,lower,upper,exact,without_bots,hits,people",
            "ads,2,2,2,true,2,2,2",
            "'=mail,1,1,1,true,1,1,1");
    assertThat(
            report(
                    "--json",
                    "--zone",
                    "Europe/Berlin",
                    "--from",
                    "2025-01-02",
                    "--to",
                    "2025-01-02")
                .result())
        .startsWith("{\"from\":\"2025-01-02T00:00:00+01:00\",\"to\":\"2025-01-03T00:00:00+01:00\"")
        .contains(
            "\"series\":[{\"start\":\"2025-01-02T00:00:00+01:00\",",
            "\"visitors\":{\"estimate\":1,");
    assertThat(report("--where", "channel==mail").result()).containsPattern("total +1 ");
    assertThat(report("--returning", "--from", "2025-01-03", "--to", "2025-01-04").result())
        .containsPattern("returning +1 ");
    assertThat(report("--rolling").result()).containsPattern("last30Days +0 ");
    assertThat(report("--from", "2025-01-01T10:05:00Z", "--json").err())
        .contains("covers 2025-01-01T10:00:00Z", "widened");
  }

  @Test
  void aReportSaysWhatItLacks() {
    ingest(store, "--zone", "UTC");
    assertThat(report("--where", "channel=add").err()).contains("no stored visit has channel=add;");
    assertThat(report("--from", "7d").err()).contains("no visits are stored for that time");
    Run second = report("--top", "channel", "--offset", 1);
    assertThat(second.result()).contains("=mail").doesNotContain("ads");
    assertThat(second.err()).contains("1 of 2 values");
    assertThat(report("--top", "channel", "--search", "AD").result()).hasLineCount(2);
    assertThat(report("--compare").err()).contains("for which no visits are stored");
    assertThat(report("--compare", "--from", "2025-01-02", "--to", "2025-01-02").result())
        .containsPattern("total +0 .* 2  down 100.0%");
    assertThat(report("--from", "7 days").failure(2)).contains("a length as 24h, 7d");
    assertThat(report("--compare", "--top", "channel").failure(2)).contains("--compare");
  }

  @Test
  void mistakesGetOneLineAndLeaveNoFileBehind() {
    assertThat(report().failure(1)).endsWith("site.db: no such file");
    assertThat(Run.of("visitors", "ingest", "nowhere.log", "--store", store).failure(1))
        .contains("no such file");
    assertThat(ingest(store, "--zone", "Mars").failure(2)).contains("unknown time zone");
    assertThat(Run.of("visitors", "serve").failure(2)).contains("--store");
    assertThat(Run.of("visitors", "serve", "--store", store, "--bind", "0.0.0.0").failure(2))
        .contains("needs a token");
    assertThat(store).doesNotExist();
    ingest(store);
    assertThat(report("--from", "01/02/2025").failure(2)).contains("01/02/2025");
    assertThat(report("--top", "page").failure(2)).endsWith("there are: channel");
  }

  @Test
  void aFirstIngestThatFailsDoesNotSettleTheZone() {
    Run failed = ingest(store, "--zone", "Asia/Tokyo", "--dimension", "typo");
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err()).contains("removed " + store, "typo");
    assertThat(folder).isEmptyDirectory();

    assertThat(ingest(store, "--zone", "Europe/Berlin").result()).isEqualTo("3 new hits");
    assertThat(report().err()).contains("in Europe/Berlin");
  }

  @Test
  void mergeJoinsStoresOfOneZoneAndRefusesOthersBeforeItWrites() {
    Path one = folder.resolve("one.db");
    Path tokyo = folder.resolve("tokyo.db");
    ingest(one, "--zone", "Europe/Berlin");
    ingest(tokyo, "--zone", "Asia/Tokyo");
    assertThat(Run.of("visitors", "merge", one, tokyo, "--store", store).failure(1))
        .contains("Asia/Tokyo", "Europe/Berlin");
    assertThat(store).doesNotExist();
    assertThat(Run.of("visitors", "merge", one, "--store", store).result()).isEqualTo("3 new hits");
    assertThat(Run.of("visitors", "merge", one, "--store", store).result()).isEqualTo("0 new hits");
  }

  @Test
  void retentionDropsOldDaysOnlyWhenAskedFor() throws IOException {
    String events = "time,visitor\n2020-01-01,old\n" + LocalDate.now(ZoneOffset.UTC) + ",new\n";
    Run.withInput(events, "visitors", "ingest", "--store", store, "--format", "csv").result();
    assertThat(hits()).isEqualTo(2);
    Run.withInput(
            events, "visitors", "ingest", "--store", store, "--format", "csv", "--retain-days", 30)
        .result();
    assertThat(hits()).isEqualTo(1);
  }

  @Test
  void aStoreRemembersItsColumnsAndAsksBeforeTakingAnotherKey() {
    ingest(store, "--zone", "UTC");
    String later = "ts,user,uid,via\n2025-01-04,a,a,ads\n";
    assertThat(Run.withInput(later, "visitors", "ingest", "--store", store).result())
        .isEqualTo("1 new hit");
    assertThat(report("--where", "channel=ads", "--from", "2025-01-04").result())
        .containsPattern("total +1 ");
    later = later.replace("01-04", "01-05");
    assertThat(
            Run.withInput(later, "visitors", "ingest", "--store", store, "--visitor", "uid")
                .failure(1))
        .contains("by user, not by uid", "--renamed");
    Run.withInput(later, "visitors", "ingest", "--store", store, "--visitor", "uid", "--renamed")
        .result();
    assertThat(report().result()).containsPattern("total +2 .* 5$");
  }

  @Test
  void aStrayDateIsLeftOutOfTheReportUntilItIsForgotten() {
    ingest(store, "--zone", "UTC");
    Run.withInput("ts,user,via\n2099-01-01,x,ads\n", "visitors", "ingest", "--store", store)
        .result();
    assertThat(report("--by", "hour").result()).hasLineCount(51);
    assertThat(report().err()).contains("left out the isolated visits of 2099-01-01");
    assertThat(report("--json").result())
        .contains("\"leftOut\":[{\"from\":\"2099-01-01T00:00:00Z\"");
    assertThat(Run.of("visitors", "forget", "--store", store).failure(2)).contains("--from");
    assertThat(Run.of("visitors", "forget", "--store", store, "--from", "2099-01-01").result())
        .isEqualTo("forgot 1 hit");
    assertThat(report().err()).doesNotContain("left out");
    assertThat(Run.of("visitors", "forget", "--store", store, "--dimension", "x").failure(2))
        .endsWith("there are: channel");
    Run.of("visitors", "forget", "--store", store, "--dimension", "channel").result();
    assertThat(report("--top", "channel").failure(2)).contains("no dimension");
  }

  @Test
  void aStoreInUseAmongItsLogsIsNotRead() throws IOException {
    Files.writeString(folder.resolve("access.log"), line(0));
    store = folder.resolve("visits");
    try (VisitorStore own = VisitorStore.openOrCreate(store, ZoneOffset.UTC);
        VisitorStore other = VisitorStore.openOrCreate(folder.resolve("other.db"), own.zone())) {
      assertThat(other.isNew()).isTrue();
      assertThat(folder.toFile().list()).contains("visits-wal", "other.db-shm");
      assertThat(Run.of("visitors", "ingest", folder, "--store", store).result())
          .isEqualTo("1 new hit");
    }
  }

  @Test
  void anIngestKilledAgainAndAgainCountsEachLineOnce() throws Exception {
    int lines = 400_000;
    Path log = folder.resolve("access.log");
    try (Writer out = Files.newBufferedWriter(log)) {
      for (int n = 0; n < lines; n++) {
        out.write(line(n));
      }
    }
    VisitorStore.openOrCreate(store, ZoneOffset.UTC).close();
    for (int kill = 0; kill < 2; kill++) {
      long before = hits();
      // A small heap makes for many commits.
      ProcessBuilder ingest = Run.process("visitors", "ingest", log, "--store", store);
      ingest.command().add(1, "-Xmx96m");
      Process process = ingest.start();
      awaitHits(before + 1, process);
      process.destroyForcibly().waitFor();
    }
    assertThat(hits()).isLessThan(lines);
    Run.of("visitors", "ingest", log, "--store", store).result();
    assertThat(hits()).isEqualTo(lines);
  }

  @Test
  void serveFollowsALogTakesPostsAndKeepsThemThroughAKill() throws Exception {
    Path log = Files.writeString(folder.resolve("access.log"), line(0));
    Path errors = folder.resolve("errors");
    Process process =
        Run.process(
                "visitors",
                "serve",
                "--store",
                store,
                "--zone",
                "UTC",
                "--port",
                0,
                "--follow",
                log)
            .redirectError(errors.toFile())
            .start();
    try {
      String announcement = process.inputReader(UTF_8).readLine();
      assertThat(announcement).startsWith("The dashboard is at http://127.0.0.1:");
      Files.writeString(log, line(1), APPEND);
      awaitHits(2, process);
      URI events = URI.create(announcement.substring(announcement.indexOf("http")) + "api/events");
      HttpClient.newHttpClient()
          .send(
              HttpRequest.newBuilder(events)
                  .POST(BodyPublishers.ofString("{\"visitor\":1}"))
                  .build(),
              BodyHandlers.discarding());
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(hits()).isEqualTo(3);
    assertThat(errors)
        .content()
        .startsWith("created ")
        .endsWith("found the log format combined\n")
        .hasLineCount(2);
  }

  @Test
  void anEmptyStoresCommandWorksAsPastedAndIsNotShownToReaders() throws Exception {
    store = folder.resolve("the site's $x.db");
    Path log = Files.writeString(folder.resolve("access.log"), "");
    ProcessBuilder serve =
        Run.process(
            "visitors", "serve", "--store", store, "--port", 0, "--follow", log, "--token", "full");
    serve.environment().put("HEADCOUNT_READ_TOKEN", "read");
    Process process = serve.start();
    try {
      String announcement = process.inputReader(UTF_8).readLine();
      URI status = URI.create(announcement.substring(announcement.indexOf("http")) + "api/status");
      assertThat(get(status, "read")).contains("\"canPost\":false,\"firstCommand\":null");
      String command =
          get(status, "full")
              .replaceAll("(?s).*\"firstCommand\":\"(.*)\".*", "$1")
              .replace("\\\\", "\\");
      Process shell = new ProcessBuilder("sh", "-c", "printf '%s\\n' " + command).start();
      assertThat(shell.inputReader(UTF_8).lines().skip(1))
          .containsExactly("visitors", "ingest", log.toString(), "--store", store.toString());
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  void theLongestSeriesIsServedFromASmallHeap() throws Exception {
    ProcessBuilder serve =
        Run.process("visitors", "serve", "--store", store, "--zone", "UTC", "--port", 0);
    serve.command().add(1, "-Xmx96m");
    Process process = serve.start();
    try {
      String announcement = process.inputReader(UTF_8).readLine();
      String series = "api/visitors?by=hour&from=2014-01-01T00:00Z&to=2025-05-29T16:00Z";
      String answer =
          get(URI.create(announcement.substring(announcement.indexOf("http")) + series), "none");
      assertThat(Pattern.compile("\"start\"").matcher(answer).results().count()).isEqualTo(100_000);
    } finally {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  void aServerThatIsAskedToStopLeavesItsStoreAsOneFile() throws Exception {
    Process process = Run.process("visitors", "serve", "--store", store, "--port", 0).start();
    try {
      assertThat(process.inputReader(UTF_8).readLine()).startsWith("The dashboard");
      assertThat(folder.resolve("site.db-wal")).exists();
    } finally {
      process.destroy();
      process.waitFor();
    }
    assertThat(folder.toFile().list()).containsExactly("site.db");
  }

  private static String get(URI url, String token) throws Exception {
    var request = HttpRequest.newBuilder(url).header("Authorization", "Bearer " + token).build();
    return HttpClient.newHttpClient().send(request, BodyHandlers.ofString()).body();
  }

  private static String line(int n) {
    return "192.0.2."
        + n % 200
        + " - - [03/Mar/2025:10:00:00 +0000] \"GET /"
        + n
        + " HTTP/1.1\" 200 1\n";
  }

  private void awaitHits(long wanted, Process writer) throws Exception {
    while (hits() < wanted) {
      assertThat(writer.isAlive()).isTrue();
      Thread.sleep(10);
    }
  }

  private long hits() throws IOException {
    try (VisitorStore opened = VisitorStore.open(store)) {
      return opened.read(Visits::revision);
    }
  }

  private static Run ingest(Path into, Object... options) {
    List<Object> args = new ArrayList<>(List.of("visitors", "ingest", "--store", into));
    args.addAll(List.of("--time", "ts", "--visitor", "user", "--dimension", "channel=via"));
    args.addAll(List.of(options));
    return Run.withInput(EVENTS, args.toArray());
  }

  private Run report(Object... options) {
    List<Object> args = new ArrayList<>(List.of("visitors", "report", "--store", store));
    args.addAll(List.of(options));
    return Run.of(args.toArray());
  }
}
