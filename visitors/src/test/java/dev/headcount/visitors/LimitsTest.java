package dev.headcount.visitors;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.visitors.store.Hits;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's limits, each from just inside and from just past. */
class LimitsTest extends ServerFixture {
  @BeforeEach
  void start() throws IOException {
    serve(store, null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago"})
  void timesRunFrom1970To2099(String zone) throws Exception {
    serve(open("zoned.db", zone), null);
    String event = "{'visitor':1,'page':'/','time':'%s'}";
    assertWorks(events(event.formatted("1970-01-01T00:00:00Z")));
    assertWorks(events(event.formatted("2099-12-31T23:59:59Z")));
    assertRefused(events(event.formatted("1969-12-31T23:59:59Z")), "between 1970 and 2099");
    assertRefused(events(event.formatted("2100-01-01T00:00:00Z")), "between 1970 and 2099");
    String always = "from=1969-12-31&to=2100-01-01";
    assertThat(get("api/visitors?" + always).get("hits").getAsLong()).isEqualTo(2);
    assertThat(get("api/top?dimension=page&" + always).toString()).contains("\"hits\":2");
  }

  @Test
  void figuresAreExactUpTo682Visitors() throws Exception {
    assertWorks(events(many(682, n -> "{'visitor':" + n + "}", "")));
    assertThat(get("api/visitors").get("visitors").toString())
        .isEqualTo("{\"estimate\":682,\"lower\":682,\"upper\":682,\"exact\":true}");
    assertWorks(events("{'visitor':682}"));
    assertThat(get("api/visitors").get("visitors").toString()).endsWith("\"exact\":false}");
  }

  @Test
  void aBodyIsRefusedAtItsThirtyThirdDimension() throws Exception {
    IntFunction<String> event = n -> "{'visitor':1,'dimensions':{'country':'DE','d" + n + "':1}}";
    assertRefused(events(many(60_000, event, "")), "event 33: a store has at most 32 dimensions");
    assertWorks(events(many(32, event, "")));
    assertRefused(events(event.apply(32)), "at most 32 dimensions");
    assertThat(totals(store)).containsExactly(1L, 32L);
  }

  @Test
  void aDimensionsNameHas100Characters() throws Exception {
    String event = "{'visitor':1,'dimensions':{'%s':1}}";
    assertWorks(events(event.formatted("é".repeat(100))));
    assertRefused(events(event.formatted("é".repeat(101))), "at most 100 characters");
  }

  @Test
  void aDayKeeps20000PairsOfPageAndChannel() throws Exception {
    Hits hits = store.newHits();
    for (int n = 0; n < 20_000; n++) {
      hits.add(CLOCK.instant().getEpochSecond(), n, false);
      hits.tag("page", "/" + n / 100);
      hits.tag("channel", "c" + n % 100);
    }
    store.add(hits);
    String channels = "api/top?dimension=channel&limit=200&where=page=/0";
    assertThat(get(channels).get("total").getAsInt()).isEqualTo(100);
    assertThat(get(channels).toString()).doesNotContain("\"exact\":false");

    // The cap is on a piece, and a commit of this size is joined with the first one.
    assertWorks(events(many(9_990, n -> "{'visitor':1,'page':'/199','channel':'new'}", "")));
    assertThat(get(channels).get("total").getAsInt()).isEqualTo(99);
  }

  @Test
  void aSeriesOfOver100000PeriodsIsRefused() throws Exception {
    Instant from = Instant.parse("2010-01-01T00:00:00Z");
    Instant to = from.plus(100_000, ChronoUnit.HOURS);

    assertRefused(
        request("api/visitors?by=hour&from=" + from + "&to=" + to.plusSeconds(1)),
        "at most 100000 periods");
  }

  @Test
  void aRankingLists10000ValuesAndAFilterTakes100() throws Exception {
    assertWorks(events("{'visitor':1,'page':'/'}"));
    assertWorks(request("api/top?dimension=page&limit=10000"));
    assertRefused(request("api/top?dimension=page&limit=10001"), "from 1 to 10000");
    assertWorks(request("api/visitors?" + many(100, n -> "where=page=" + n, "&")));
    assertRefused(
        request("api/visitors?" + many(101, n -> "where=page=" + n, "&")), "from 1 to 100 values");
  }

  @Test
  void aFormHas4MiBLikeAnyOtherBody() throws Exception {
    String form = "from=today" + "+".repeat((4 << 20) - 10);
    assertWorks(form(BodyPublishers.ofString(form)));
    HttpResponse<String> answer =
        send(form(BodyPublishers.fromPublisher(BodyPublishers.ofString(form + "+"))));
    assertThat(answer.statusCode()).isEqualTo(413);
    assertThat(answer.body()).contains("at most 4 MiB");
  }

  private HttpRequest.Builder form(HttpRequest.BodyPublisher body) {
    return request("api/visitors")
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(body);
  }

  /** A post of events that are written with single quotes. */
  private HttpRequest.Builder events(String body) {
    return posting(body.replace('\'', '"'));
  }

  private static String many(int count, IntFunction<String> part, String separator) {
    return IntStream.range(0, count).mapToObj(part).collect(joining(separator));
  }

  private static void assertWorks(HttpRequest.Builder request) throws Exception {
    HttpResponse<String> answer = send(request);
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
  }

  private static void assertRefused(HttpRequest.Builder request, String reason) throws Exception {
    HttpResponse<String> answer = send(request);
    assertThat(answer.statusCode()).isEqualTo(400);
    assertThat(answer.body()).contains(reason);
  }
}
