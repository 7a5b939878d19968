package dev.headcount.visitors.store;

import dev.headcount.host.UserSetting;
import dev.headcount.visitors.bookmark.Bookmark;
import dev.headcount.visitors.bookmark.SharedLines;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a {@link Merge} has to do, or why it must be refused. Working that out changes nothing. */
final class MergePlan {
  /** The drafts that either store has taken back. */
  final Set<Long> withdrawn = new HashSet<>();

  final List<Bookmark> ours;
  final List<Bookmark> theirs;
  final SharedLines shared;

  /** Those on which the source has a new visitor, or a writer with more hits in any table. */
  final List<Long> days = new ArrayList<>();

  private final long revision;

  MergePlan(Sql sql, Sql source, Timeline timeline, boolean allowsOverlap) throws IOException {
    long firstDay = new Settings(sql).firstDay();
    revision = new Bookmarks(sql).revision();
    withdrawn.addAll(new Drafts(sql).withdrawn());
    withdrawn.addAll(new Drafts(source).withdrawn());
    ours = bookmarksOf(sql, timeline.firstSecond(firstDay));
    theirs = bookmarksOf(source, timeline.firstSecond(firstDay));
    shared = new SharedLines(ours, theirs);
    // A killed merge has left the source's bookmarks here, which hides which lines are its own.
    shared.tangle(new Settings(sql).tangledWriters());
    if (!allowsOverlap
        && Format1Logs.areShared(
            new Bookmarks(sql).old(), ours, new Bookmarks(source).old(), theirs)) {
      throw refusal(
          sql,
          source,
          "have read the same log, and release 0.1.0 did not record which hits came from it");
    }
    var ourTotals = new Totals(sql, timeline);
    var theirTotals = new Totals(source, timeline);
    Map<Long, List<String>> dimensions = new Breakdowns(source).byDay();
    for (long day : theirTotals.days().stream().filter(day -> day >= firstDay).toList()) {
      WriterCounts our = ourTotals.hitsOf(day).where(writer -> !withdrawn.contains(writer));
      WriterCounts their = theirTotals.hitsOf(day).where(writer -> !withdrawn.contains(writer));
      if (hasMore(their, our)
          || !ourTotals.sumOf(day).hasVisitorsOf(theirTotals.sumOf(day))
          || hasMoreOfAny(dimensions.getOrDefault(day, List.of()), day, source, sql)) {
        if (!allowsOverlap && shared.areTangled(only(our, their), only(their, our))) {
          throw refusal(
              sql,
              source,
              "have read overlapping parts of one log on "
                  + LocalDate.ofEpochDay(day)
                  + ", so their hits cannot be added up");
        }
        days.add(day);
      }
    }
  }

  /** Whether the store has meanwhile read lines that the source has too. */
  boolean isStale(Sql sql) throws IOException {
    List<Bookmark> unseen = new Bookmarks(sql).savedSince(revision);
    return !unseen.isEmpty() && new SharedLines(unseen, theirs).exist();
  }

  Bookmark withoutWithdrawn(Bookmark bookmark) {
    return bookmark.draftWriter().stream().anyMatch(withdrawn::contains)
        ? bookmark.withoutDraft()
        : bookmark;
  }

  private boolean hasMore(WriterCounts these, WriterCounts others) {
    return these
        .writers()
        .anyMatch(writer -> !withdrawn.contains(writer) && these.of(writer) > others.of(writer));
  }

  /** The totals do not show that a dimension has been forgotten. */
  private boolean hasMoreOfAny(List<String> dimensions, long day, Sql source, Sql sql)
      throws IOException {
    for (String name : dimensions) {
      if (hasMore(new DayTable(source, name, day).hits(), new DayTable(sql, name, day).hits())) {
        return true;
      }
    }
    return false;
  }

  private List<Bookmark> bookmarksOf(Sql sql, long firstSecond) throws IOException {
    return new Bookmarks(sql)
        .between(firstSecond, Long.MAX_VALUE).stream()
            .map(this::withoutWithdrawn)
            .filter(bookmark -> bookmark.lines() > 0)
            .toList();
  }

  private static IOException refusal(Sql sql, Sql source, String what) {
    return new IOException(
        source.file()
            + " and "
            + sql.file()
            + " "
            + what
            + "; ingest the whole log into one of them, or add "
            + UserSetting.ALLOW_OVERLAP
            + " to keep every visitor and count the shared hits twice");
  }

  private static List<Long> only(WriterCounts these, WriterCounts others) {
    return these.writers().filter(writer -> others.of(writer) == 0).boxed().toList();
  }
}
