package dev.headcount.visitors;

import dev.headcount.input.time.Step;
import dev.headcount.sketch.ValueHash;
import dev.headcount.visitors.query.Query;
import dev.headcount.visitors.query.Ranking;
import dev.headcount.visitors.query.Reports;
import dev.headcount.visitors.query.Summary;
import dev.headcount.visitors.store.Hits;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A store in UTC, more on request, and short ways to fill and ask them. */
abstract class StoreFixture {
  static final Clock CLOCK = Clock.fixed(Instant.parse("2025-03-31T12:05:00Z"), ZoneOffset.UTC);
  static final Span ALWAYS = new Span(Instant.EPOCH, Instant.parse("2100-01-01T00:00:00Z"));

  @TempDir Path folder;
  VisitorStore store;

  private final List<AutoCloseable> opened = new ArrayList<>();

  @BeforeEach
  void openStore() throws IOException {
    store = open("site.db", "UTC");
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.remove(opened.size() - 1).close();
    }
  }

  <T extends AutoCloseable> T closing(T resource) {
    opened.add(resource);
    return resource;
  }

  VisitorStore open(String name, String zone) throws IOException {
    return closing(VisitorStore.openOrCreate(folder.resolve(name), ZoneId.of(zone)));
  }

  void execute(String name, String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve(name));
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Stores hits written as "time visitor", or as "time visitor page channel". */
  static void add(VisitorStore into, String... lines) throws IOException {
    Hits hits = into.newHits();
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      hits.add(Instant.parse(words[0]).getEpochSecond(), ValueHash.of(words[1]), false);
      if (words.length > 2) {
        hits.tag("page", words[2]);
        hits.tag("channel", words[3]);
      }
    }
    into.add(hits);
  }

  static long merge(VisitorStore into, VisitorStore source) throws IOException {
    return into.merge(source, new VisitorStore.MergeOptions(false, false));
  }

  static Query query(String from, String to, String zone) {
    return new Query(from, to, zone == null ? null : ZoneId.of(zone), null, 0.95);
  }

  static Summary summary(Visits.Source source, Query query, Step step) throws IOException {
    return source.read(visits -> new Reports(visits, CLOCK).summary(query, step));
  }

  static List<Long> series(Summary summary) {
    return summary.series().stream().map(period -> period.count().visitors().value()).toList();
  }

  /** The visitors and the hits of all time. */
  static List<Long> totals(VisitorStore of) throws IOException {
    Audience audience = of.read(visits -> visits.total(ALWAYS));
    return List.of(audience.visitors(0.95).value(), audience.hits().orElseThrow());
  }

  /** One value of a dimension, with its sketches. */
  record Ranked(String value, Audience audience) {}

  /** The values that a report ranks first by their visitors. */
  static List<Ranked> ranked(VisitorStore of, String dimension, Span span, int limit)
      throws IOException {
    return of.read(
        visits -> {
          if (!visits.dimensions().contains(dimension)) {
            return List.of();
          }
          Map<String, Audience> audiences = new HashMap<>();
          visits.forEachValue(
              dimension, span, null, value -> audiences.put(value.name(), value.audience()));
          var choice = new Ranking.Choice(dimension, Measure.VISITORS, "", 0, limit);
          return new Reports(visits, CLOCK)
                  .top(query(span.from().toString(), span.to().toString(), null), choice)
                  .values()
                  .stream()
                  .map(entry -> new Ranked(entry.name(), audiences.get(entry.name())))
                  .toList();
        });
  }

  /** The visitors of all time for each value, most first. */
  static Map<String, Long> top(VisitorStore of, String dimension) throws IOException {
    Map<String, Long> top = new LinkedHashMap<>();
    for (Ranked ranked : ranked(of, dimension, ALWAYS, 10_000)) {
      top.put(ranked.value(), ranked.audience().visitors(0.95).value());
    }
    return top;
  }
}
