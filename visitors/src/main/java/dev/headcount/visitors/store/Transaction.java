package dev.headcount.visitors.store;

import dev.headcount.visitors.InvalidRequestException;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** Changes to a store, of which all are kept or none. Meanwhile nobody else writes. */
public final class Transaction {
  private final Sql sql;
  private final Timeline timeline;
  private final long writer;

  Transaction(Sql sql, Timeline timeline, long writer) {
    this.sql = sql;
    this.timeline = timeline;
    this.writer = writer;
  }

  /** Stores hits, which cannot be used again. */
  public void add(Hits hits) throws IOException {
    new Totals(sql, timeline).add(writer, hits.quarters());
    for (var day : hits.days().entrySet()) {
      for (var dimension : day.getValue().entrySet()) {
        declare(dimension.getKey());
        new DayTable(sql, dimension.getKey(), day.getKey(), writer)
            .add(dimension.getValue().byName());
      }
    }
  }

  /** The bookmarks of content whose first line has this hash. */
  public List<Bookmark> bookmarks(long head) throws IOException {
    return new Bookmarks(sql).withHead(head);
  }

  public void save(Bookmark bookmark) throws IOException {
    new Bookmarks(sql).save(bookmark);
  }

  /** Records what tells visitors apart in logs, and fails if that was something else before. */
  public void requireIdentity(String identity) throws IOException {
    new Settings(sql).requireIdentity(identity);
  }

  /** Names the site's own hosts, which with their subdomains are no channel. */
  public void nameSites(List<String> hosts) throws IOException {
    new Settings(sql).nameSites(hosts);
  }

  /** Forgets every visit before this day of the store's zone. */
  public void dropBefore(LocalDate date) throws IOException {
    long day = date.toEpochDay();
    // Overwrites what is freed: a sketch can be tested for a visitor.
    sql.number("PRAGMA secure_delete = ON");
    new Totals(sql, timeline).dropBefore(day);
    sql.update(
        "DELETE FROM sketches WHERE id IN (SELECT sketch FROM breakdowns WHERE day < ?)", day);
    sql.update("DELETE FROM breakdowns WHERE day < ?", day);
  }

  /** Takes in what another store of the same zone has and this one lacks; returns those hits. */
  long merge(Sql source) throws IOException {
    var totals = new Totals(sql, timeline);
    long before = totals.hits();
    var settings = new Settings(sql);
    var theirs = new Settings(source);
    String identity = theirs.get(Settings.IDENTITY).orElse(null);
    if (identity != null) {
      settings.requireIdentity(identity);
    }
    settings.nameSites(
        Stream.concat(settings.namedSites().stream(), theirs.namedSites().stream()).toList());
    totals.merge(source);
    mergeBreakdowns(source);
    new Bookmarks(sql).copyFrom(new Bookmarks(source));
    return totals.hits() - before;
  }

  /** A writer's hits only grow, so of two copies of its table the one with more is the newer. */
  private void mergeBreakdowns(Sql source) throws IOException {
    source.scan(
        "SELECT dimension, day, writer, sum(hits) FROM breakdowns GROUP BY 1, 2, 3",
        row -> {
          var ours = new DayTable(sql, row.getString(1), row.getLong(2), row.getLong(3));
          if (row.getLong(4) > ours.hits()) {
            declare(ours.dimension());
            ours.replaceWith(new DayTable(source, ours.dimension(), ours.day(), ours.writer()));
          }
          return true;
        });
  }

  private void declare(String dimension) throws IOException {
    if (dimension.equals(Dimensions.ASSET_REFERRER)) {
      return;
    }
    if (dimension.length() > Dimensions.MAX_NAME_LENGTH) {
      throw new InvalidRequestException(
          "a dimension's name has at most " + Dimensions.MAX_NAME_LENGTH + " characters");
    }
    sql.update("INSERT OR IGNORE INTO dimensions VALUES (?)", dimension);
    if (sql.number("SELECT count(*) FROM dimensions") > Dimensions.MAX_COUNT) {
      throw new InvalidRequestException(
          "a store has at most " + Dimensions.MAX_COUNT + " dimensions; no room for " + dimension);
    }
  }
}
