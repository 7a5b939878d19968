package dev.headcount.visitors.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.headcount.input.time.Step;
import dev.headcount.input.time.Times;
import dev.headcount.sketch.RedisFormat;
import dev.headcount.visitors.Visits;
import dev.headcount.visitors.query.Loyalty;
import dev.headcount.visitors.query.Query;
import dev.headcount.visitors.query.Ranking;
import dev.headcount.visitors.query.ReportCsv;
import dev.headcount.visitors.query.ReportJson;
import dev.headcount.visitors.query.Reports;
import dev.headcount.visitors.query.Summary;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each path under {@code /api} answers; see docs/reference/http-api.md. */
final class Api {
  static final int MAX_BODY_BYTES = 4 << 20;
  static final String JSON_TYPE = "application/json";

  private static final String CSV_TYPE = "text/csv; charset=utf-8";
  private static final int DEFAULT_LIMIT = 10;
  private static final JsonFactory JSON = new JsonFactory();

  /** Names by continent and city. The others, such as EST5EDT and Etc/GMT+5, only confuse. */
  private static final String LISTED_ZONE =
      "UTC|(Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific)/.*";

  private final Visits.Source source;
  private final Clock clock;
  private final @Nullable Inbox inbox;

  /** Writes one JSON value. */
  interface Body {
    void write(JsonGenerator json) throws IOException;
  }

  /** Writes an answer that needs nothing more from the store. */
  private interface Text {
    void writeTo(Writer out) throws IOException;
  }

  private interface Question<T> {
    T ask(Reports reports) throws IOException;
  }

  Api(Visits.Source source, Clock clock, @Nullable Inbox inbox) {
    this.source = source;
    this.clock = clock;
    this.inbox = inbox;
  }

  long acceptedEvents() {
    return inbox == null ? 0 : inbox.acceptedEvents();
  }

  void status(Context request, Advice advice, boolean isOwner) throws IOException {
    respond(
        request,
        json ->
            source.read(
                visits -> {
                  new Status(visits, clock.instant(), advice, isOwner).write(json);
                  return json;
                }));
  }

  void zones(Context request) throws IOException {
    String[] names =
        ZoneId.getAvailableZoneIds().stream()
            .filter(Pattern.compile(LISTED_ZONE).asMatchPredicate())
            .sorted()
            .toArray(String[]::new);
    respond(request, json -> json.writeArray(names, 0, names.length));
  }

  void visitors(Context request) throws IOException {
    Parameters given = ranged(request, "value", "by", "compare", "format", "confidence");
    Query query = given.filteredQuery();
    boolean isCsv = given.chooses("format", "json", "csv");
    boolean isCompared = given.chooses("compare", "false", "true");
    Step step = given.text("by").map(Step::named).orElse(isCsv ? Step.DAY : null);
    Summary summary =
        ask(reports -> isCompared ? reports.compared(query, step) : reports.summary(query, step));
    if (isCsv && step != null) {
      stream(request, CSV_TYPE, out -> ReportCsv.write(summary, step, out));
    } else {
      stream(
          request,
          JSON_TYPE,
          out -> {
            JsonGenerator json = JSON.createGenerator(out);
            new ReportJson(json).write(summary);
            json.writeRaw('\n');
            json.flush();
          });
    }
  }

  void rolling(Context request) throws IOException {
    var given = new Parameters(request, "at", "zone", "compare", "confidence");
    Query query = given.query();
    boolean isCompared = given.chooses("compare", "false", "true");
    Map<String, Summary> windows =
        source.read(
            visits -> {
              ZoneId zone = query.zone() == null ? visits.zone() : query.zone();
              Instant moment =
                  given.text("at").map(at -> Times.parse(at, zone)).orElseGet(clock::instant);
              return new Reports(visits, clock).rolling(query, moment, isCompared);
            });
    respond(request, json -> new ReportJson(json).write(windows));
  }

  void top(Context request) throws IOException {
    Parameters given =
        ranged(request, "count", "search", "also", "offset", "limit", "format", "confidence");
    boolean isCsv = given.chooses("format", "json", "csv");
    var choice =
        new Ranking.Choice(
            given.dimension(),
            given.measure(),
            given.text("search").orElse(""),
            Set.copyOf(given.all("also")),
            given.number("offset", Integer::valueOf).orElse(0),
            given
                .number("limit", Integer::valueOf)
                .orElse(isCsv ? Ranking.NO_LIMIT : DEFAULT_LIMIT));
    Ranking ranking = ask(reports -> reports.top(given.query(), choice));
    if (isCsv) {
      stream(request, CSV_TYPE, out -> ReportCsv.write(ranking, out));
    } else {
      respond(request, json -> new ReportJson(json).write(ranking));
    }
  }

  void returning(Context request) throws IOException {
    Parameters given = ranged(request, "value", "count", "confidence");
    Loyalty loyalty = ask(reports -> reports.loyalty(given.filteredQuery(), given.measure()));
    respond(request, json -> new ReportJson(json).write(loyalty));
  }

  void sketch(Context request) throws IOException {
    Parameters given = ranged(request, "value", "count");
    byte[] value =
        ask(reports -> RedisFormat.write(reports.sketch(given.filteredQuery(), given.measure())));
    request.contentType("application/octet-stream").result(value);
  }

  void events(Context request) throws IOException {
    if (inbox == null) {
      throw new HttpResponseException(
          HttpStatus.METHOD_NOT_ALLOWED.getCode(),
          "this server only reads Redis keys; add visitors to them with PFADD");
    }
    inbox.post(body(request)).join().sendTo(request);
  }

  private static void respond(Context request, Body body) throws IOException {
    var out = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(out)) {
      body.write(json);
      json.writeRaw('\n');
    }
    request.contentType(JSON_TYPE).result(out.toByteArray());
  }

  /** The longest series has 50 MB of text, which a small heap cannot hold beside its figures. */
  private static void stream(Context request, String type, Text text) {
    try (Writer out = new OutputStreamWriter(request.contentType(type).outputStream(), UTF_8)) {
      text.writeTo(out);
    } catch (IOException clientHasGone) {
      // Nobody is left to tell, and the store is not to blame.
    }
  }

  private <T> T ask(Question<T> question) throws IOException {
    return source.read(visits -> question.ask(new Reports(visits, clock)));
  }

  /** The parameters of a range and a filter, and these. */
  private static Parameters ranged(Context request, String... more) {
    Stream<String> shared = Stream.of("from", "to", "zone", "where", "dimension");
    return new Parameters(request, Stream.concat(shared, Stream.of(more)).toArray(String[]::new));
  }

  /** Counts what it reads, since a body sent in chunks announces no length. */
  private static byte[] body(Context request) throws IOException {
    if (request.req().getContentLengthLong() <= MAX_BODY_BYTES) {
      byte[] body = request.req().getInputStream().readNBytes(MAX_BODY_BYTES + 1);
      if (body.length <= MAX_BODY_BYTES) {
        return body;
      }
    }
    throw new ContentTooLargeResponse();
  }
}
