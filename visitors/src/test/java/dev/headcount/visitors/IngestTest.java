package dev.headcount.visitors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.headcount.input.time.Step;
import dev.headcount.testkit.Prerequisites;
import dev.headcount.visitors.query.Count;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What the lines of logs and event files come to. */
class IngestTest extends LogFixture {
  @Test
  void aRealLogGivesItsKnownDaysAndTablesWorthReading() throws IOException {
    assertThat(ingest(Prerequisites.publicData("access.log")).hits()).isEqualTo(10_000);
    assertThat(series(summary(store, query(null, null, null), Step.DAY)))
        .containsExactly(341L, 627L, 561L, 505L);
    assertThat(store.sites()).containsExactly("semicomplete.com");
    assertThat(top(store, "channel"))
        .containsKeys("(direct)", "google.com")
        .doesNotContainKey("semicomplete.com");
    assertThat(top(store, "channel").keySet())
        .filteredOn(name -> name.contains("google."))
        .hasSize(1);
    assertThat(store.read(visits -> visits.total(ALWAYS)).people(0.95).value())
        .isBetween(900L, 1000L);
    assertThat(top(store, "page").keySet())
        .contains("/")
        .noneMatch(page -> page.matches(".*(\\.(css|png|ico)|\\?.*)"));
  }

  @Test
  void fourSpellingsOfTwoAddressesAreTwoVisitors() throws IOException {
    for (String client :
        List.of(
            "203.0.113.7:5001",
            "::ffff:203.0.113.7",
            "[2001:db8::1]:443",
            "2001:DB8:0:0:0:0:0:1")) {
      append("access.log", line(client, "/", 200, "-", "Firefox"));
    }
    ingest(folder.resolve("access.log"));
    assertThat(totals(store)).containsExactly(2L, 4L);
  }

  @Test
  void oddLinesAreStillVisits() throws IOException {
    ingest(
        append(
            "access.log",
            line("192.0.2.1", "/", 200, "-", "a \\\"quoted\\\" agent")
                + line("host.example.org", "/", 200, "-", "Firefox")
                + "192.0.2.3 - - [03/Mar/2025:10:00:00 +0000] \"\\x16\\x03\\x01\" 400 0 \"-\" \"-\"\n"
                + "192.0.2.4 - - [03/Mar/2025:10:00:00 +0000] \"GET / HTTP/1.1\" 200 1"));
    assertThat(totals(store)).containsExactly(3L, 3L);
  }

  @Test
  void assetsFailuresAndRedirectsAreHitsButNoPages() throws IOException {
    for (String path :
        List.of("/a?x=1.css", "/a#top", "/v1.2/", "/paper.pdf", "/logo.PNG?v=2", "/robots.txt")) {
      append("access.log", line("192.0.2.1", path, 200, "-", "Firefox"));
    }
    for (int status : List.of(304, 301, 404, 500)) {
      append("access.log", line("192.0.2.1", "/" + status, status, "-", "Firefox"));
    }
    assertThat(ingest(folder.resolve("access.log")).hits()).isEqualTo(10);
    assertThat(top(store, "page")).containsOnlyKeys("/a", "/v1.2/", "/paper.pdf", "/304");
  }

  @Test
  void aChannelIsTheCampaignOrElseAnotherSitesHost() throws IOException {
    ingest(
        append(
            "access.log",
            line("192.0.2.1", "/?a=1&utm_source=Spring%20Mail&b", 200, "https://mail.example/", "x")
                + line(
                    "192.0.2.2",
                    "/?not_utm_source=x&utm_source=",
                    200,
                    "https://WWW.News.example:8443/a?b",
                    "x")
                + line("192.0.2.3", "/", 200, "-", "x")
                + line("192.0.2.4", "/b", 200, "https://blog.own.example/a", "x")
                + line("192.0.2.4", "/s.css", 200, "https://www.own.example/b", "x")
                + line("192.0.2.5", "/hotlinked.png", 200, "https://news.example/", "x")));
    assertThat(top(store, "channel")).containsOnlyKeys("spring mail", "news.example", "(direct)");
    store.write(transaction -> transaction.nameSites(List.of("news.example")));
    assertThat(top(store, "channel"))
        .containsOnlyKeys("spring mail", "blog.own.example", "(direct)");
  }

  @Test
  void botsAreInTheTotalAndOutOfTheFigureBesideIt() throws IOException {
    ingest(
        append(
            "access.log",
            line("192.0.2.1", "/", 200, "-", "Mozilla/5.0 (compatible; Googlebot/2.1)")
                + line("192.0.2.2", "/", 200, "-", "curl/8.5.0")
                + line("192.0.2.3", "/", 200, "-", "Mozilla/5.0 (Linux; Android 13; CUBOT X70)")));
    Count total = summary(store, query(null, null, null), null).total();
    assertThat(List.of(total.visitors().value(), total.withoutBots().value()))
        .containsExactly(3L, 1L);
  }

  @Test
  void aProxyIsSeenThroughOrElsePointedOut() throws IOException {
    String line = line("10.0.0.1", "/", 200, "-", "Firefox");
    Result forwarded =
        ingest(
            append(
                "a.log",
                line.replace("\n", " \"203.0.113.1\"\n")
                    + line.replace("\n", " \"203.0.113.2, 10.0.0.2\"\n")));
    assertThat(totals(store)).containsExactly(2L, 2L);
    assertThat(forwarded.notes()).isEmpty();
    assertThat(ingest(append("b.log", line)).notes())
        .singleElement()
        .asString()
        .contains("X-Forwarded-For");
  }

  @Test
  void aStoreKeepsToOneWayOfTellingVisitorsApart() throws IOException {
    ingest(
        append("a.log", line("192.0.2.1", "/", 200, "-", "Firefox")),
        new Columns(null, List.of("ip+agent"), Map.of()));
    ingest(
        append(
            "b.log",
            line("192.0.2.1", "/", 200, "-", "Safari")
                + line("192.0.2.1", "/", 200, "-", "Firefox")));
    assertThat(totals(store)).containsExactly(2L, 3L);
    assertThatThrownBy(
            () -> ingest(append("c.log", lines(0, 1)), new Columns(null, List.of("ip"), Map.of())))
        .hasMessageContaining("told apart by agent+ip, not by ip");
  }

  @Test
  void csvAndJsonLinesNameTheSameVisitors() throws IOException {
    var columns = new Columns("ts", List.of("user"), Map.of("country", "land"));
    Result csv =
        ingest(
            append(
                "a.csv",
                "ts;user;land\r\n2025-01-01 10:00;42;DE\r\n\r\n1735725600000;7;FR\r\n1735725600;;FR"),
            columns);
    ingest(append("b.jsonl", "{\"ts\":1735725600,\"user\":42,\"land\":\"FR\"}"), columns);
    assertThat(totals(store)).containsExactly(2L, 3L);
    assertThat(top(store, "country")).containsExactly(entry("FR", 2L), entry("DE", 1L));
    assertThat(csv.notes()).singleElement().asString().endsWith("skipped 1 row with no visitor");
  }

  @Test
  void eventsInNoOrderGiveEachDayAndValueItsOwn() throws IOException {
    var random = new Random(3);
    var text = new StringBuilder("ts,user,land\n");
    Instant start = Instant.parse("2025-01-01T00:00:00Z");
    long[] hitsByDay = new long[40];
    for (int n = 0; n < 60_000; n++) {
      int day = random.nextInt(hitsByDay.length);
      int user = random.nextInt(1 + day);
      hitsByDay[day]++;
      text.append(start.plusSeconds(86_400L * day + random.nextInt(86_400)));
      text.append(",%d-%d,%s\n".formatted(day, user, user == 0 ? "IS" : day < 10 ? "DE" : "FR"));
    }
    var columns = new Columns("ts", List.of("user"), Map.of("country", "land"));
    ingest(append("a.csv", text.toString()), columns);

    for (int day = 0; day < hitsByDay.length; day++) {
      Instant from = start.plusSeconds(86_400L * day);
      Audience audience =
          store.read(visits -> visits.total(new Span(from, from.plusSeconds(86_400))));
      assertThat(List.of(audience.visitors(0.95).value(), audience.hits().orElseThrow()))
          .containsExactly(1L + day, hitsByDay[day]);
    }
    assertThat(top(store, "country")).contains(entry("DE", 45L), entry("IS", 40L));
  }

  @Test
  void anUnreadableTimeStopsAnEventFileAndTheMendedOneCountsInFull() throws IOException {
    Path file = append("a.csv", "time,visitor\n2025-01-01,a\n01/02/2025,b\n");
    assertThatThrownBy(() -> ingest(file))
        .hasMessageContainingAll("a.csv", "\"01/02/2025\"", "'skip-bad'");
    Files.writeString(file, Files.readString(file).replace("01/02/2025", "2025-02-01"));
    ingest(file);
    assertThat(totals(store)).containsExactly(2L, 2L);
  }

  @Test
  void everySpellingOfATimeLandsInItsOwnQuarterHour() throws IOException {
    List<String> patterns =
        List.of("uuuu-MM-dd'T'HH:mm:ssXXX", "uuuu-MM-dd HH:mm:ss.SSSxx", "dd/MMM/uuuu:HH:mm:ss xx");
    var random = new Random(2);
    var text = new StringBuilder("time,visitor\n");
    Instant start = Instant.parse("2025-01-31T00:00:00Z");
    for (int n = 0; n < 192 * 20; n++) {
      Instant time = start.plusMillis(900_000L * (n % 192) + random.nextInt(900_000));
      var offset = ZoneOffset.ofTotalSeconds(900 * random.nextInt(-3, 4));
      text.append(
          DateTimeFormatter.ofPattern(patterns.get(random.nextInt(3)), Locale.ENGLISH)
              .format(time.atOffset(offset)));
      text.append(",v").append(n % 192).append('\n');
    }
    ingest(append("a.csv", text.toString()));
    for (int quarter = 0; quarter < 192; quarter++) {
      Span span = Span.at(start.plusSeconds(900L * quarter));
      Audience audience = store.read(visits -> visits.total(span));
      assertThat(List.of(audience.visitors(0.95).value(), audience.hits().orElseThrow()))
          .containsExactly(1L, 20L);
    }
  }
}
