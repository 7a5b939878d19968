package dev.headcount.visitors.store;

import dev.headcount.visitors.Span;
import dev.headcount.visitors.store.Timeline.Run;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The table of everyone who came, by cell of the {@link Timeline}.
 *
 * <p>Quarters are kept for each writing store, so that a merge can tell which hits are new. The
 * levels above roll up all writers.
 */
record Totals(Sql sql, Timeline timeline) {
  private static final long ALL_WRITERS = 0;
  private static final int QUARTERS_IN_MEMORY = 1024;

  Crowd sum(long firstQuarter, long endQuarter) throws IOException {
    var sum = new Crowd();
    for (Run run : timeline.cover(firstQuarter, endQuarter)) {
      sql.list(
              "SELECT hits, people, bots FROM totals WHERE level = ? AND cell >= ? AND cell < ?",
              Crowd::read,
              run.level(),
              run.first(),
              run.end())
          .forEach(sum::add);
    }
    return sum;
  }

  long hits() throws IOException {
    return sql.number("SELECT sum(hits) FROM totals WHERE level = ?", Timeline.TOP);
  }

  Optional<Span> extentUpTo(long lastQuarter) throws IOException {
    long first = sql.number("SELECT min(cell) FROM totals WHERE level = 0");
    return sql.first(
        "SELECT cell FROM totals WHERE level = 0 AND cell <= ? ORDER BY cell DESC LIMIT 1",
        row -> Timeline.quarters(first, row.getLong(1) + 1),
        lastQuarter);
  }

  /** Adds crowds to their quarters, and to every cell above. */
  void add(long writer, Map<Long, Crowd> quarters) throws IOException {
    addAll(Timeline.QUARTER, writer, quarters);
    Map<Long, Crowd> below = quarters;
    for (int level = 1; level <= Timeline.TOP; level++) {
      // A day of the store's zone need not be made of whole hours of UTC.
      boolean isDay = level == Timeline.DAY;
      Map<Long, Crowd> cells = new TreeMap<>();
      (isDay ? quarters : below)
          .forEach(
              (cell, crowd) ->
                  cells
                      .computeIfAbsent(isDay ? timeline.dayOf(cell) : cell >> 2, c -> new Crowd())
                      .add(crowd));
      addAll(level, ALL_WRITERS, cells);
      below = cells;
    }
  }

  /** Adds the quarters in which a writer has more hits in the other store than here. */
  void merge(Sql source) throws IOException {
    String writers = "SELECT DISTINCT writer FROM totals WHERE level = 0";
    for (long writer : source.list(writers, row -> row.getLong(1))) {
      Map<Long, Crowd> news = new TreeMap<>();
      source.scan(
          "SELECT hits, people, bots, cell FROM totals WHERE level = 0 AND writer = ?",
          row -> {
            long quarter = row.getLong(4);
            long known =
                sql.number(
                    "SELECT hits FROM totals WHERE level = 0 AND cell = ? AND writer = ?",
                    quarter,
                    writer);
            if (row.getLong(1) > known) {
              news.put(quarter, Crowd.read(row).without(known));
            }
            if (news.size() == QUARTERS_IN_MEMORY) {
              add(writer, news);
              news.clear();
            }
            return true;
          },
          writer);
      add(writer, news);
    }
  }

  /** Forgets all before this day. A cell that reaches across its start is made anew. */
  void dropBefore(long day) throws IOException {
    long horizon = timeline.startOf(Timeline.DAY, day);
    for (int level = Timeline.QUARTER; level <= Timeline.TOP; level++) {
      long last = timeline.cellOf(level, horizon - 1);
      sql.update("DELETE FROM totals WHERE level = ? AND cell <= ?", level, last);
      Crowd kept = sum(horizon, timeline.startOf(level, last + 1));
      if (kept.hits() > 0) {
        addAll(level, ALL_WRITERS, Map.of(last, kept));
      }
    }
  }

  private void addAll(int level, long writer, Map<Long, Crowd> cells) throws IOException {
    for (Map.Entry<Long, Crowd> cell : cells.entrySet()) {
      Crowd sum =
          sql.first(
                  "SELECT hits, people, bots FROM totals WHERE level = ? AND cell = ? AND writer = ?",
                  Crowd::read,
                  level,
                  cell.getKey(),
                  writer)
              .map(stored -> stored.add(cell.getValue()))
              .orElse(cell.getValue());
      sql.update(
          """
          INSERT INTO totals VALUES (?1, ?2, ?3, ?4, ?5, ?6)
          ON CONFLICT DO UPDATE SET hits = ?4, people = ?5, bots = ?6""",
          level,
          cell.getKey(),
          writer,
          sum.hits(),
          sum.peopleBytes(),
          sum.botBytes());
    }
  }
}
