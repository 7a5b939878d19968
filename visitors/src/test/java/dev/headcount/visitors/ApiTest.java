package dev.headcount.visitors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.RedisFormat;
import dev.headcount.visitors.http.Advice;
import dev.headcount.visitors.http.Tokens;
import dev.headcount.visitors.http.VisitorServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiTest extends ServerFixture {
  private static final String ALICE = "{\"visitor\":\"alice\"}";

  @BeforeEach
  void start() throws IOException {
    serve(store, null);
  }

  @Test
  void eventsComeSinglyInArraysOrByTheLineAndAreStoredWhenAcknowledged() throws Exception {
    assertThat(send(posting(ALICE)).body()).isEqualTo("{\"stored\":1}\n");
    send(
        posting(
            "[{\"visitor\":42,\"time\":1743379200000,\"page\":\"/é\"},{\"visitor\":\"42\",\"bot\":true}]"));
    send(posting(ALICE + "\n{\"visitor\":\"bob\",\"dimensions\":{\"plan\":\"free\"}}\n"));
    assertThat(totals(open("site.db", "UTC"))).containsExactly(3L, 5L);
    assertThat(top(store, "page")).containsOnlyKeys("/é");
    assertThat(get("api/status").get("dimensions").toString()).isEqualTo("[\"page\",\"plan\"]");
  }

  /** The server has a quicker way for small posts, and a long run of spaces makes a post large. */
  @ParameterizedTest
  @ValueSource(strings = {ALICE, "{\"visitor\":1,\"é\\\"\":2}", "{"})
  void smallAndLargePostsAreAnsweredAlike(String body) throws Exception {
    HttpResponse<String> small = send(posting(body));
    HttpResponse<String> large = send(posting(body + " ".repeat(100_000)));
    assertThat(small.statusCode())
        .isEqualTo(large.statusCode())
        .isEqualTo(body.equals(ALICE) ? 200 : 400);
    assertThat(JsonParser.parseString(small.body()))
        .isEqualTo(JsonParser.parseString(large.body()));
    BiPredicate<String, String> isSteady = (name, value) -> !name.equalsIgnoreCase("Date");
    assertThat(HttpHeaders.of(small.headers().map(), isSteady).map())
        .isEqualTo(HttpHeaders.of(large.headers().map(), isSteady).map());
    assertThat(send(request("metrics")).body())
        .containsPattern("\"" + small.statusCode() + "\"} 2\n");
  }

  @Test
  void aPostThatWaitsForItsBodyOrForTheStoreHoldsUpNoOtherRequest() throws Exception {
    String head = "POST /api/events HTTP/1.0\r\nHost: localhost\r\nContent-Length: ";
    try (var client = new Socket(InetAddress.getLoopbackAddress(), server.url().getPort())) {
      client.setSoTimeout(30_000);
      client.getOutputStream().write((head + ALICE.length() + "\r\n\r\n{").getBytes(UTF_8));
      assertThat(send(posting(ALICE)).statusCode()).isEqualTo(200);
      store.write(
          transaction -> {
            client.getOutputStream().write(ALICE.substring(1).getBytes(UTF_8));
            var health = CLIENT.sendAsync(request("healthz").build(), BodyHandlers.ofString());
            assertThat(health.join().body()).isEqualTo("ok\n");
            assertThat(client.getInputStream().available()).isZero();
          });
      assertThat(client.getInputStream()).asString(UTF_8).endsWith("{\"stored\":1}\n");
    }
    assertThat(totals(store)).containsExactly(1L, 2L);
  }

  @Test
  void aPostThatTheStoreCannotTakeIsToldSo() throws Exception {
    execute("site.db", "DROP TABLE totals");
    assertRefused(send(posting(ALICE)), 503, "site.db");
  }

  @Test
  void aSeriesHasTheDocumentedShape() throws Exception {
    add(store, "2025-03-30T22:30:00Z a");
    String one = "{\"estimate\":1,\"lower\":1,\"upper\":1,\"exact\":true}";
    assertThat(send(request("api/visitors?by=day&zone=Europe/Berlin")).body())
        .isEqualToIgnoringWhitespace(
            """
            {"from":"2025-03-31T00:00:00+02:00","to":"2025-04-01T00:00:00+02:00",
             "zone":"Europe/Berlin","stored":"part",FIGURES,"series":[
              {"start":"2025-03-31T00:00:00+02:00","end":"2025-04-01T00:00:00+02:00",
               "stored":"part",FIGURES}]}"""
                .replace("FIGURES", "\"people\":#,\"visitors\":#,\"hits\":1,\"withoutBots\":#")
                .replace("#", one));
  }

  @Test
  void everyReportAnswersOverHttp() throws Exception {
    add(
        store,
        "2025-03-31T01:00:00Z a / x",
        "2025-03-31T01:00:00Z b / y",
        "2025-03-30T01:00:00Z a /old z");
    assertThat(visitors(get("api/visitors?dimension=channel&value=x&value=z"))).isEqualTo(1);
    assertThat(get("api/visitors?from=2025-03-31T03:01:00+02:00").has("asked")).isTrue();
    assertThat(visitors(get("api/rolling").getAsJsonObject("today"))).isEqualTo(2);
    assertThat(get("api/top?dimension=page&limit=1").getAsJsonArray("values").toString())
        .startsWith("[{\"value\":\"/\",")
        .doesNotContain("old");
    assertThat(get("api/returning?from=2025-03-31").get("returning").toString())
        .startsWith("{\"estimate\":1,");
    var expected = HyperLogLog.create();
    expected.addAll(List.of("a", "b"));
    assertThat(CLIENT.send(request("api/sketch").build(), BodyHandlers.ofByteArray()).body())
        .isEqualTo(RedisFormat.write(expected));
    assertThat(send(request("healthz")).body()).isEqualTo("ok\n");
    assertThat(send(request("metrics")).body())
        .contains(
            "# TYPE headcount_visitors gauge\n",
            "\nheadcount_visitors{window=\"today\"} 2\n",
            "\nheadcount_http_responses_total{code=\"200\"} ");
  }

  @Test
  void aBadEventIsNamedAndNoneOfItsBatchIsStored() throws Exception {
    for (String bad :
        List.of(
            "{}",
            "7",
            "{\"visitor\":",
            "{\"visitor\":[]}",
            "{\"visitor\":\"b\",\"time\":\"soon\"}",
            "{\"visitor\":\"b\",\"time\":\"2999-01-01\"}",
            "{\"visitor\":\"b\",\"pgae\":\"/\"}",
            "[".repeat(5000))) {
      assertRefused(send(posting("[" + ALICE + "," + bad + "]")), 400, "event 2: ");
    }
    assertRefused(send(posting("")), 400, "empty");
    assertThat(totals(store)).containsExactly(0L, 0L);
  }

  @Test
  void eventsOfDaysThatTheRetentionHasDeletedAreSkipped() throws Exception {
    store.write(transaction -> transaction.dropBefore(LocalDate.of(2025, 3, 30)));
    String events =
        """
        {"visitor":1,"time":"2025-03-29T23:59:59Z"}
        {"visitor":2,"time":"2025-03-30T00:00:00Z"}""";
    assertThat(send(posting(events)).body()).isEqualTo("{\"stored\":1}\n");
    assertThat(totals(store)).containsExactly(1L, 1L);
  }

  @Test
  void aBadQuestionIsToldWhy() throws Exception {
    assertRefused(send(request("api/visitors?form=2025-01-01")), 400, "unknown parameter");
    assertRefused(send(request("api/visitors?zone=Mars")), 400, "unknown time zone");
    assertRefused(send(request("api/visitors?by=decade")), 400, "decade");
    assertRefused(send(request("api/visitors?confidence=NaN")), 400, "confidence");
    assertRefused(send(request("api/visitors?value=x")), 400, "dimension");
    assertRefused(send(request("api/top?dimension=page")), 400, "there is no dimension");
    assertRefused(send(request("api/top?dimension=page&limit=many")), 400, "must be a number");
  }

  @Test
  void concurrentPostsAreAllStoredExceptThoseRefused() {
    String tooMany =
        IntStream.range(0, 33)
            .mapToObj(n -> "\"d" + n + "\":1")
            .collect(Collectors.joining(",", "{\"visitor\":0,\"dimensions\":{", "}}"));
    List<CompletableFuture<HttpResponse<String>>> answers =
        IntStream.range(0, 60)
            .mapToObj(n -> posting(n % 10 == 0 ? tooMany : "{\"visitor\":" + n + "}").build())
            .map(post -> CLIENT.sendAsync(post, BodyHandlers.ofString()))
            .toList();
    for (int n = 0; n < 60; n++) {
      assertThat(answers.get(n).join().statusCode()).isEqualTo(n % 10 == 0 ? 400 : 200);
    }
    assertThat(store).satisfies(s -> assertThat(totals(s)).containsExactly(54L, 54L));
  }

  @Test
  void aBodyPastTheLimitIsRefusedThoughItAnnouncesNoLength() throws Exception {
    String full = ALICE + " ".repeat((4 << 20) - ALICE.length());
    assertThat(send(posting(full)).statusCode()).isEqualTo(200);
    var chunked =
        BodyPublishers.ofInputStream(() -> new ByteArrayInputStream((full + " ").getBytes(UTF_8)));
    assertRefused(send(request("api/events").POST(chunked)), 413, "4 MiB");
  }

  @Test
  void anotherSitesPageCanNeitherReadNorPost() throws Exception {
    assertRefused(
        send(posting(ALICE).header("Origin", "https://other.example")), 403, "another site");
    assertRefused(
        send(request("api/status").header("Sec-Fetch-Site", "same-site")), 403, "another site");
    for (String proxied : new String[] {"X-Forwarded-For", "X-Real-IP", "Via"}) {
      assertRefused(
          send(request("api/status").header(proxied, "203.0.113.1")), 403, "needs a token");
    }
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.url().getPort())) {
      socket
          .getOutputStream()
          .write("GET /api/status HTTP/1.0\r\nHost: rebound.example\r\n\r\n".getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
          .contains(" 403 ", "only as localhost");
    }
    assertThat(totals(store)).containsExactly(0L, 0L);
  }

  @Test
  void aTokenGuardsAllDataAndIsNeededOffLoopback() throws Exception {
    serve(store, "secret");
    for (String path :
        List.of(
            "api/status",
            "api/visitors",
            "api/rolling",
            "api/top",
            "api/returning",
            "api/sketch",
            "metrics")) {
      assertRefused(send(request(path)), 401, "Bearer");
    }
    assertRefused(send(posting(ALICE).header("Authorization", "Bearer secre")), 401, "Bearer");
    assertThat(send(posting(ALICE).header("Authorization", "Bearer secret")).statusCode())
        .isEqualTo(200);
    assertThat(send(request("healthz")).statusCode()).isEqualTo(200);
    assertThatThrownBy(
            () ->
                VisitorServer.start(
                    store, new InetSocketAddress(0), new Tokens(null, null), ADVICE, CLOCK))
        .hasMessageContaining("needs a token");
    assertThatThrownBy(() -> serve(store, "")).isInstanceOf(InvalidRequestException.class);
  }

  @Test
  void theReadOnlyTokenCannotPostAndIsToldNoPathsOrLines() throws Exception {
    var advice = new Advice(() -> List.of("access.log: 192.0.2.1"), () -> "ingest /srv/site.db");
    serve(store, new Tokens("write", "read"), advice);
    assertRefused(send(posting(ALICE).header("Authorization", "Bearer read")), 403, "read-only");
    assertThat(send(request("api/status").header("Authorization", "Bearer read")).body())
        .contains("\"canPost\":false", "may be incomplete")
        .doesNotContain("192.0.2.1", "/srv");
    assertThat(send(request("api/status").header("Authorization", "Bearer write")).body())
        .contains("\"canPost\":true", "192.0.2.1", "/srv");
    serve(store, new Tokens(null, "read"), advice);
    assertRefused(send(posting(ALICE)), 401, "Bearer");
    assertRefused(send(request("api/status")), 401, "Bearer");
    assertThat(totals(store)).containsExactly(0L, 0L);
    assertThatThrownBy(() -> new Tokens("same", "same")).hasMessageContaining("must differ");
  }

  @Test
  void theLargestFilterFitsInAUrlAndInAForm() throws Exception {
    String start = "/" + "é".repeat(254);
    add(store, "2025-03-31T01:00:00Z a " + start + "99 x");
    String filter =
        IntStream.range(0, Filter.MAX_VALUES)
            .mapToObj(n -> "where=page=" + URLEncoder.encode(start + n, UTF_8))
            .collect(Collectors.joining("&"));
    JsonObject answer = get("api/visitors?" + filter);
    assertThat(visitors(answer)).isEqualTo(1);
    assertThat(answer.getAsJsonObject("filter").getAsJsonArray("unseen")).hasSize(99);
    var form = request("api/visitors").POST(BodyPublishers.ofString(filter));
    assertRefused(send(form.copy().header("Content-Type", "application/json")), 400, "urlencoded");
    assertThat(
            send(form.header("Content-Type", "application/x-www-form-urlencoded")).body().strip())
        .isEqualTo(answer.toString());
  }

  @Test
  void exportsHaveEveryValueAndNoFormula() throws Exception {
    for (String page : List.of("=1+1", " @x", "a;-2", "a,\\\"b", "/é")) {
      send(posting("{\"visitor\":1,\"page\":\"" + page + "\"}"));
    }
    String one = ",1,1,1,1,1,1,1,1";
    assertThat(send(request("api/top?dimension=page&format=csv")).body().lines())
        .containsExactly(
            "\uFEFF\"page\",people,people_lower,people_upper,visitors,visitors_lower,visitors_upper,without_bots,hits",
            "\"' @x\"" + one,
            "\"/é\"" + one,
            "\"'=1+1\"" + one,
            "\"a,\"\"b\"" + one,
            "\"a;'-2\"" + one);
    add(
        store,
        IntStream.range(0, 20)
            .mapToObj(n -> "2025-03-01T00:00:00Z a /" + n + " x")
            .toArray(String[]::new));
    assertThat(send(request("api/top?dimension=page&format=csv")).body()).hasLineCount(26);
    List<String> days =
        send(request("api/visitors?from=1m&compare=true&format=csv")).body().lines().toList();
    assertThat(days).hasSize(32).allMatch(row -> row.split(",", -1).length == 23);
    assertThat(days.get(1))
        .startsWith(
            "2025-03-01,2025-03-01T00:00:00Z,2025-03-02T00:00:00Z,all,1,1,1,1,1,1,1,20,2025-02-01T");
  }

  @Test
  void changeAndTheShareThatCameBackHaveTheDocumentedShape() throws Exception {
    add(
        store,
        "2025-03-29T00:00:00Z a",
        "2025-03-30T01:00:00Z a",
        "2025-03-30T01:00:00Z b",
        "2025-03-31T01:00:00Z b");
    JsonObject day = get("api/visitors?from=yesterday&to=yesterday&compare=true&by=day");
    assertThat(day.getAsJsonObject("change").get("people").toString())
        .isEqualTo("{\"direction\":\"up\",\"difference\":1,\"ratio\":1.0000}");
    assertThat(day.getAsJsonObject("before").keySet())
        .containsExactly(
            "from", "to", "stored", "people", "visitors", "hits", "withoutBots", "series");
    assertThat(get("api/rolling?compare=true").get("today").toString()).contains("\"cut\":true");
    assertThat(get("api/returning?from=1d&to=yesterday&count=people").get("share").toString())
        .startsWith("{\"estimate\":0.5000,");
    assertThat(get("api/returning").toString())
        .endsWith("\"share\":null,\"unknown\":\"unstored\"}");
  }

  @Test
  void everyListedZoneWorks() throws Exception {
    var zones = JsonParser.parseString(send(request("api/zones")).body()).getAsJsonArray();
    assertThat(zones)
        .extracting(JsonElement::getAsString)
        .contains("Asia/Kolkata", "Europe/Kyiv", "UTC");
    add(store, "2025-03-31T01:00:00Z a");
    for (JsonElement zone : zones) {
      assertThat(visitors(get("api/visitors?zone=" + zone.getAsString()))).isEqualTo(1);
    }
  }

  @Test
  void aPortInUseIsAnErrorThatNamesIt() {
    var taken = new InetSocketAddress(InetAddress.getLoopbackAddress(), server.url().getPort());
    assertThatThrownBy(
            () -> VisitorServer.start(store, taken, new Tokens(null, null), ADVICE, CLOCK))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(":" + taken.getPort());
  }

  @Test
  void aSecondDimensionIsRefusedRatherThanIgnored() throws Exception {
    String two = "api/visitors?dimension=page&value=/&dimension=channel&value=a";
    assertRefused(send(request(two)), 400, "only once");
  }

  private static void assertRefused(HttpResponse<String> answer, int status, String reason) {
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(status);
    assertThat(answer.body()).startsWith("{\"error\":").contains(reason);
  }
}
