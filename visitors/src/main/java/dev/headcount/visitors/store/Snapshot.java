package dev.headcount.visitors.store;

import dev.headcount.visitors.Audience;
import dev.headcount.visitors.Extent;
import dev.headcount.visitors.Filter;
import dev.headcount.visitors.Span;
import dev.headcount.visitors.Visits;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A store as one transaction sees it. */
final class Snapshot implements Visits {
  private final Sql sql;
  private final Timeline timeline;
  private final Totals totals;
  private final MissingData missing;

  Snapshot(Sql sql, Timeline timeline) {
    this.sql = sql;
    this.timeline = timeline;
    totals = new Totals(sql, timeline);
    missing = new MissingData(sql, timeline);
  }

  @Override
  public ZoneId zone() {
    return timeline.zone();
  }

  @Override
  public boolean isDaily() {
    return false;
  }

  @Override
  public Optional<Extent> extent(Instant now) throws IOException {
    return Extent.of(totals.pieces(), now);
  }

  @Override
  public Instant endBefore(Instant limit) throws IOException {
    long end = totals.endBefore(Timeline.quarterOf(limit.getEpochSecond()) + 1);
    return Instant.ofEpochSecond(end * Timeline.QUARTER_SECONDS);
  }

  @Override
  public long revision() throws IOException {
    // A replaced draft, a forgotten dimension and newly named sites all leave the hits as they are.
    var settings = new Settings(sql);
    long edits =
        settings.deletions() + settings.namedSites().stream().mapToInt(String::hashCode).sum();
    // JavaScript's numbers have 53 bits.
    return totals.hits() + new Drafts(sql).withdrawals() + ((edits & 0xfff) << 40);
  }

  @Override
  public Span cover(Span span) {
    return Timeline.quarters(Timeline.firstQuarter(span), Timeline.endQuarter(span));
  }

  @Override
  public Audience total(Span span) throws IOException {
    Bucket sum = totals.sum(Timeline.firstQuarter(span), Timeline.endQuarter(span));
    // An hour of format 1 in which only bots came would else show no people, among unknowns.
    return sum.toAudience(0, sum.has(Client.PERSON) || missing.hasPeople(days(span)));
  }

  @Override
  public long emptyDays(Span span) throws IOException {
    long first = span.firstWholeDay(zone()).toEpochDay();
    long count = span.countWholeDays(zone());
    return count
        - totals.days().stream().filter(day -> day >= first && day < first + count).count();
  }

  @Override
  public Optional<Instant> peopleFrom(Instant now) throws IOException {
    return missing.peopleFrom(now);
  }

  @Override
  public List<String> problems() {
    return List.of();
  }

  @Override
  public List<String> dimensions() throws IOException {
    return new Breakdowns(sql).dimensions();
  }

  @Override
  public List<String> rankableBy(String dimension) throws IOException {
    List<String> pair = List.of(Dimensions.PAGE, Dimensions.CHANNEL);
    return pair.contains(dimension)
        ? dimensions().stream()
            .filter(name -> pair.contains(name) && !name.equals(dimension))
            .toList()
        : List.of();
  }

  @Override
  public Audience total(Span span, Filter filter) throws IOException {
    return breakdown(filter.dimension(), span).union(spellings(filter));
  }

  @Override
  public boolean hasValue(String dimension, String value) throws IOException {
    var always = new Days(Timeline.FIRST_DAY, Timeline.END_DAY);
    return new Breakdown(sql, missing, dimension, always).has(Spelling.of(dimension, value));
  }

  @Override
  public long daysWithout(String dimension, Span span, @Nullable Filter filter) throws IOException {
    return missing.without(filter == null ? dimension : Dimensions.PAGE_CHANNEL, days(span)).days();
  }

  @Override
  public void forEachValue(String dimension, Span span, @Nullable Filter filter, ValueReader reader)
      throws IOException {
    List<String> own = dimension.equals(Dimensions.CHANNEL) ? new Settings(sql).sites() : List.of();
    ValueReader shown =
        value -> {
          if (own.stream().noneMatch(site -> isWithin(value.name(), site))) {
            reader.accept(value);
          }
        };
    if (filter == null) {
      breakdown(dimension, span).forEachValue(shown);
    } else if (dimension.equals(Dimensions.PAGE)) {
      breakdown(Dimensions.PAGE_CHANNEL, span).forEachPage(spellings(filter), shown);
    } else {
      breakdown(Dimensions.PAGE_CHANNEL, span).forEachChannel(spellings(filter), shown);
    }
  }

  private static boolean isWithin(String host, String site) {
    return host.equals(site) || host.endsWith("." + site);
  }

  private static List<String> spellings(Filter filter) {
    return filter.values().stream()
        .map(value -> Spelling.of(filter.dimension(), value))
        .distinct()
        .toList();
  }

  private Breakdown breakdown(String dimension, Span span) throws IOException {
    return new Breakdown(sql, missing, dimension, days(span));
  }

  private Days days(Span span) {
    return new Days(span.firstDay(zone()).toEpochDay(), span.lastDay(zone()).toEpochDay());
  }
}
