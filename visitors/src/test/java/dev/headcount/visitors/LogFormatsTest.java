package dev.headcount.visitors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.headcount.input.InputSettings;
import dev.headcount.input.time.Step;
import dev.headcount.testkit.Collector;
import dev.headcount.testkit.ServerLog;
import dev.headcount.testkit.Visit;
import dev.headcount.visitors.ingest.Follower;
import dev.headcount.visitors.ingest.Ingest;
import dev.headcount.visitors.query.Count;
import dev.headcount.visitors.query.Summary;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One day of traffic gives the same figures whichever server logged it. */
class LogFormatsTest extends LogFixture {
  private static final Instant MIDNIGHT = Instant.parse("2025-03-10T00:00:00Z");
  private static final SplittableRandom RANDOM = new SplittableRandom(1);
  private static final List<Visit> DAY =
      IntStream.range(0, 2400)
          .mapToObj(n -> Visit.random(RANDOM, MIDNIGHT.plusSeconds(36L * n), 300, true))
          .toList();

  @ParameterizedTest
  @EnumSource
  void everyServersLogGivesTheDay(ServerLog server) throws IOException {
    String text = server.header() + text(server, Collector.NONE, DAY);
    assertThat(
            ingest(
                    append(
                        "day." + List.of("csv", "json", "txt").get(server.name().length() % 3),
                        text.strip()))
                .notes())
        .isEmpty();
    assertIsTheDay(server);
  }

  @ParameterizedTest
  @EnumSource
  void soDoesEveryCollectorsCopyOfIt(Collector collector) throws IOException {
    for (ServerLog server :
        List.of(ServerLog.COMBINED, ServerLog.HAPROXY, ServerLog.CADDY, ServerLog.IIS)) {
      store = open(server + ".db", "UTC");
      String header = server.header().lines().map(collector::wrap).collect(Collectors.joining());
      assertThat(pipe(header + text(server, collector, DAY))).isEqualTo(DAY.size());
      assertIsTheDay(server);
    }
  }

  @ParameterizedTest
  @EnumSource
  void andSoDoesFollowingItAsItGrows(ServerLog server) throws IOException {
    var ingest = new Ingest(store, InputSettings.defaults(), Columns.DEFAULT, null);
    var follower =
        closing(new Follower(ingest, append("live.json", server.header()), CLOCK, note -> {}));
    for (int from = 0, to = 30; from < DAY.size(); from = to, to = Math.min(DAY.size(), 3 * to)) {
      follower.poll();
      append("live.json", text(server, Collector.NONE, DAY.subList(from, to)));
    }
    follower.poll();
    assertIsTheDay(server);
  }

  @Test
  void aFollowerKeepsToTheLatestFieldsOfAW3cLog() throws IOException {
    var ingest = new Ingest(store, InputSettings.defaults(), Columns.DEFAULT, null);
    var log = append("u_ex.log", ServerLog.IIS.header() + text(ServerLog.IIS, Collector.NONE, DAY));
    var follower = closing(new Follower(ingest, log, CLOCK, note -> {}));
    follower.poll();
    append("u_ex.log", "#Fields: c-ip s-ip date time\n192.0.2.1 10.0.0.2 2025-03-11 10:00:00\n");
    follower.poll();
    append("u_ex.log", "192.0.2.2 10.0.0.2 2025-03-11 10:00:01\n");
    follower.poll();
    assertThat(summary(store, query("2025-03-11", null, null), null).total().visitors().value())
        .isEqualTo(2);
  }

  @Test
  void aPageHasOneSpellingInLogsEventsAndFilters() throws IOException {
    List<String> targets =
        List.of(
            "/caf%C3%A9",
            "/caf%c3%a9",
            "/caf\\xC3\\xA9",
            "http://example.org/%63afé?a",
            "/a%2fb",
            "/a/b",
            "/100%",
            "/100%25",
            "/%ff",
            "/%FE",
            "/%0a%E2%80%AE<b>",
            "/%2541");
    for (int n = 0; n < targets.size(); n++) {
      append("access.log", line("192.0.2." + n, targets.get(n), 200, "-", "Firefox"));
    }
    ingest(folder.resolve("access.log"));
    add(store, "2025-03-03T00:00:00Z a /caf%C3%A9 x");
    assertThat(top(store, "page"))
        .containsOnly(
            entry("/café", 5L),
            entry("/100%25", 2L),
            entry("/a%2Fb", 1L),
            entry("/a/b", 1L),
            entry("/%FF", 1L),
            entry("/%FE", 1L),
            entry("/%0A%E2%80%AE<b>", 1L),
            entry("/%2541", 1L));
    Audience filtered =
        store.read(
            visits -> visits.total(ALWAYS, new Filter("page", List.of("/caf%c3%a9", "/café"))));
    assertThat(filtered.hits()).hasValue(5);
  }

  @Test
  void eventsThatAlsoHaveTheKeysOfALogAreStillEvents() throws IOException {
    String event =
        "{'time':1741608000,'visitor':'ann','remote_addr':'192.0.2.1','path':'/','status':200}\n"
            .replace('\'', '"');
    ingest(append("events.jsonl", event + event.replace("ann", "bo")));
    assertThat(totals(store)).containsExactly(2L, 2L);
  }

  @Test
  void aServerThatLogsNoAgentsHasNoBots() throws IOException {
    String traefik = " 1 \"web@docker\" \"http://172.18.0.3:80\" 2ms\n";
    ingest(append("a.log", line("192.0.2.1", "/", 200, "-", "-").replace("\n", traefik)));
    assertThat(summary(store, query(null, null, null), null).total().withoutBots().value())
        .isEqualTo(1);
  }

  private static String text(ServerLog server, Collector collector, List<Visit> visits) {
    return visits.stream()
        .map(visit -> collector.wrap(server.line(visit)))
        .collect(Collectors.joining());
  }

  private void assertIsTheDay(ServerLog server) throws IOException {
    Summary day = summary(store, query(null, null, null), Step.HOUR);
    Count total = day.total();
    assertThat(day.range().covered().from()).isEqualTo(MIDNIGHT);
    assertThat(total.hits()).hasValue(DAY.size());
    assertThat(total.visitors().value()).isEqualTo(clients(DAY.stream()));
    assertThat(series(day))
        .containsExactlyElementsOf(
            clientsBy(DAY.stream(), visit -> visit.time().getEpochSecond() / 3600).values());
    assertThat(total.withoutBots().value())
        .isEqualTo(
            clients(
                DAY.stream()
                    .filter(
                        visit -> !server.logs("agent") || visit.agent().startsWith("Mozilla"))));
    assertThat(top(store, "page"))
        .containsExactlyInAnyOrderEntriesOf(
            clientsBy(pages(), visit -> visit.target().split("\\?", -1)[0].replace("%C3%A9", "é")));
    assertThat(top(store, "channel").get("mail"))
        .isEqualTo(clients(pages().filter(visit -> visit.target().contains("utm"))));
    if (server.logs("referrer")) {
      assertThat(top(store, "channel").get("news.example"))
          .isEqualTo(
              clients(
                  pages()
                      .filter(
                          visit ->
                              !visit.target().contains("utm")
                                  && visit.referrer().contains("news"))));
    }
  }

  private static Stream<Visit> pages() {
    return DAY.stream().filter(visit -> visit.status() == 200 && !visit.target().contains(".css"));
  }

  private static long clients(Stream<Visit> visits) {
    return visits.map(Visit::client).distinct().count();
  }

  private static <K> Map<K, Long> clientsBy(Stream<Visit> visits, Function<Visit, K> key) {
    return visits.collect(
        Collectors.groupingBy(
            key,
            TreeMap::new,
            Collectors.collectingAndThen(Collectors.toList(), some -> clients(some.stream()))));
  }
}
