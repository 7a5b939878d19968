package dev.headcount.visitors.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The values that one writing store saw for one dimension on one day.
 *
 * <p>When there are too many, the lightest move to "(other)", as in Manku and Motwani's lossy
 * counting. A value weighs its hits plus its slack: the most hits that it can have lost to
 * "(other)" before it got its row. A newcomer's slack is the heaviest weight moved so far, which is
 * kept as the slack of "(other)". So junk that has filled the table gives way to a later page, and
 * a report can bound what a value is missing.
 */
record DayTable(Sql sql, String dimension, long day, long writer) {
  private static final String WHERE = " WHERE dimension = ?1 AND day = ?2 AND writer = ?3";
  private static final String ROWS =
      "SELECT hits, people, bots, value, slack, id"
          + " FROM breakdowns JOIN sketches ON id = sketch"
          + WHERE;

  /** The sketch id of a row that is not stored yet. It ranks as the youngest. */
  private static final long NEW = Long.MAX_VALUE;

  private static final Comparator<Row> LIGHTEST_THEN_OLDEST =
      Comparator.comparingLong(Row::weight).thenComparingLong(Row::id).thenComparing(Row::value);

  private record Row(Crowd crowd, String value, long slack, long id) {
    long weight() {
      return crowd.hits() + slack;
    }
  }

  /** Adds crowds to their values. It may change them. */
  void add(Map<String, Crowd> crowds) throws IOException {
    boolean isBlank = sql.number("SELECT 1 FROM breakdowns" + WHERE + " LIMIT 1", key()) == 0;
    long slack =
        sql.number(
            "SELECT slack FROM breakdowns" + WHERE + " AND value = ?4", key(Dimensions.OTHER));
    List<Row> newcomers = new ArrayList<>();
    for (Map.Entry<String, Crowd> entry : crowds.entrySet()) {
      Row stored = isBlank ? null : find(entry.getKey());
      if (stored != null) {
        stored.crowd.add(entry.getValue());
        save(stored);
      } else if (entry.getKey().equals(Dimensions.OTHER)) {
        save(new Row(entry.getValue(), Dimensions.OTHER, 0, NEW));
      } else {
        newcomers.add(new Row(entry.getValue(), entry.getKey(), slack, NEW));
      }
    }
    if (!newcomers.isEmpty()) {
      admit(newcomers);
    }
  }

  long hits() throws IOException {
    return sql.number("SELECT sum(hits) FROM breakdowns" + WHERE, key());
  }

  /** Becomes a copy of the same table in another store. */
  void replaceWith(DayTable other) throws IOException {
    sql.update(
        "DELETE FROM sketches WHERE id IN (SELECT sketch FROM breakdowns" + WHERE + ")", key());
    sql.update("DELETE FROM breakdowns" + WHERE, key());
    for (Row row : other.rows("", key())) {
      save(new Row(row.crowd, row.value, row.slack, NEW));
    }
  }

  private void admit(List<Row> newcomers) throws IOException {
    long listed =
        sql.number(
            "SELECT count(*) FROM breakdowns" + WHERE + " AND value != ?4", key(Dimensions.OTHER));
    int excess = (int) Math.max(0, listed + newcomers.size() - Dimensions.MAX_VALUES_A_DAY);
    List<Row> rows = new ArrayList<>(newcomers);
    if (excess > 0) {
      rows.addAll(
          rows(
              " AND value IN (SELECT value FROM breakdowns"
                  + WHERE
                  + " AND value != ?4 ORDER BY hits + slack, sketch LIMIT ?5)",
              dimension,
              day,
              writer,
              Dimensions.OTHER,
              excess));
      rows.sort(LIGHTEST_THEN_OLDEST);
      moveToOther(rows.subList(0, excess));
    }
    for (Row row : rows.subList(excess, rows.size())) {
      if (row.id == NEW) {
        save(row);
      }
    }
  }

  private void moveToOther(List<Row> rows) throws IOException {
    Row other =
        Optional.ofNullable(find(Dimensions.OTHER))
            .orElseGet(() -> new Row(new Crowd(), Dimensions.OTHER, 0, NEW));
    long slack = other.slack;
    for (Row row : rows) {
      other.crowd.add(row.crowd);
      slack = Math.max(slack, row.weight());
      if (row.id != NEW) {
        sql.update("DELETE FROM sketches WHERE id = ?", row.id);
        sql.update("DELETE FROM breakdowns" + WHERE + " AND value = ?4", key(row.value));
      }
    }
    save(new Row(other.crowd, other.value, slack, other.id));
  }

  private @Nullable Row find(String value) throws IOException {
    List<Row> found = rows(" AND value = ?4", key(value));
    return found.isEmpty() ? null : found.get(0);
  }

  private List<Row> rows(String condition, Object... arguments) throws IOException {
    return sql.list(
        ROWS + condition,
        row -> new Row(Crowd.read(row), row.getString(4), row.getLong(5), row.getLong(6)),
        arguments);
  }

  private void save(Row row) throws IOException {
    Crowd crowd = row.crowd;
    Long id = row.id == NEW ? null : row.id;
    sql.update(
        "INSERT OR REPLACE INTO sketches VALUES (?, ?, ?)",
        id,
        crowd.peopleBytes(),
        crowd.botBytes());
    sql.update(
        "INSERT OR REPLACE INTO breakdowns VALUES (?, ?, ?, ?, ?, ?, ?, last_insert_rowid())",
        dimension,
        day,
        row.value,
        writer,
        crowd.hits(),
        row.slack,
        crowd.mostVisitors());
  }

  private Object[] key() {
    return new Object[] {dimension, day, writer};
  }

  private Object[] key(String value) {
    return new Object[] {dimension, day, writer, value};
  }
}
