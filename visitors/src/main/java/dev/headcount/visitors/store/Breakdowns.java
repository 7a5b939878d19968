package dev.headcount.visitors.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/** The store's dimensions, and their {@link DayTable}s. */
record Breakdowns(Sql sql) {
  /** The names that reports show, in order. */
  List<String> dimensions() throws IOException {
    return sql.list("SELECT name FROM dimensions ORDER BY name", row -> row.getString(1));
  }

  /** Those names, and the hidden ones. */
  List<String> all() throws IOException {
    List<String> all = new ArrayList<>(dimensions());
    all.addAll(Dimensions.HIDDEN);
    return all;
  }

  /** The dimensions that have pieces on each day. */
  Map<Long, List<String>> byDay() throws IOException {
    Map<Long, List<String>> names = new HashMap<>();
    sql.scan(
        "SELECT DISTINCT dimension, day FROM pieces",
        row ->
            names.computeIfAbsent(row.getLong(2), day -> new ArrayList<>()).add(row.getString(1)));
    return names;
  }

  /** Adds a dimension if it is new, and there is room for it. */
  void declare(String dimension) throws IOException {
    List<String> known = all();
    if (!known.contains(dimension)) {
      Dimensions.requireRoom(known, dimension);
      sql.update("INSERT INTO dimensions VALUES (?)", dimension);
    }
  }

  /** Deletes a dimension on all days, and makes room for another. */
  void remove(String dimension) throws IOException {
    deletePieces(dimension);
    if (dimension.equals(Dimensions.PAGE) || dimension.equals(Dimensions.CHANNEL)) {
      deletePieces(Dimensions.PAGE_CHANNEL);
    }
    sql.update("DELETE FROM dimensions WHERE name = ?", dimension);
  }

  /** Takes out of a day's traces the writers whose values are in the store again. */
  void dropTraces(long day, LongUnaryOperator groupOf) throws IOException {
    for (String dimension : Dimensions.LEAVING_A_TRACE) {
      var trace = new DayTable(sql, Dimensions.traceOf(dimension), day);
      WriterCounts lost = trace.hits();
      if (lost.total() > 0) {
        WriterCounts held = new DayTable(sql, dimension, day).hits();
        trace.drop(lost.leadOver(held, groupOf).negate());
      }
    }
  }

  private void deletePieces(String dimension) throws IOException {
    var pieces = new Pieces(sql);
    List<Piece> deleted = pieces.between(dimension, Timeline.FIRST_DAY, Timeline.END_DAY);
    if (Dimensions.LEAVING_A_TRACE.contains(dimension)) {
      for (Piece piece : deleted) {
        var trace = new Table();
        var hits = new Row(new Bucket().withHits(piece.hits()), piece.shares(), new WriterCounts());
        trace.add(Dimensions.NONE, hits);
        pieces.write(Dimensions.traceOf(dimension), piece.day(), piece.draft(), trace);
      }
    }
    pieces.delete(deleted);
  }
}
