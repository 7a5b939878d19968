package dev.headcount.visitors.query;

import dev.headcount.input.time.Step;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.Overlap;
import dev.headcount.visitors.Audience;
import dev.headcount.visitors.Filter;
import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.Measure;
import dev.headcount.visitors.Span;
import dev.headcount.visitors.Visits;
import dev.headcount.visitors.query.Ranking.Choice;
import dev.headcount.visitors.query.Summary.Comparison;
import dev.headcount.visitors.query.Summary.Fit;
import dev.headcount.visitors.query.Summary.Period;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers questions about visits. Every answer is made from the sketches; none is kept. */
public final class Reports {
  /** Over eleven years of hours. */
  private static final int MAX_PERIODS = 100_000;

  private final Visits visits;
  private final Instant now;
  private final History history;

  public Reports(Visits visits, Clock clock) throws IOException {
    this.visits = visits;
    now = clock.instant();
    history = History.of(visits, now);
  }

  /** The range's figures, with a series unless the step is null. */
  public Summary summary(Query query, @Nullable Step step) throws IOException {
    if (step == Step.HOUR && hasWholeDays(query)) {
      throw new InvalidRequestException(
          (visits.isDaily() ? "daily keys" : "filtered figures")
              + " have no hours; count by day or a longer step");
    }
    return summary(range(query, step == Step.HOUR ? step : Step.DAY), query, step);
  }

  /** The same, set against the period before. */
  public Summary compared(Query query, @Nullable Step step) throws IOException {
    return compare(summary(query, step), query, step);
  }

  /**
   * Today, and the 24 hours, 7 days and 30 days that end with the bucket of this moment. The query
   * gives the zone and the confidence.
   */
  public Map<String, Summary> rolling(Query query, Instant moment, boolean isCompared)
      throws IOException {
    ZoneId zone = visits.isDaily() || query.zone() == null ? visits.zone() : query.zone();
    ZonedDateTime end = visits.cover(Span.at(moment)).to().atZone(zone);
    Map<String, Span> spans = new LinkedHashMap<>();
    spans.put("today", Span.at(moment).wholeDays(zone));
    if (!visits.isDaily()) {
      spans.put("last24Hours", new Span(end.minusHours(24).toInstant(), end.toInstant()));
    }
    spans.put("last7Days", new Span(end.minusDays(7).toInstant(), end.toInstant()));
    spans.put("last30Days", new Span(end.minusDays(30).toInstant(), end.toInstant()));
    Map<String, Summary> windows = new LinkedHashMap<>();
    for (Map.Entry<String, Span> window : spans.entrySet()) {
      Span span = window.getValue();
      Summary summary = summary(new Range(span, span, zone, List.of()), query, null);
      windows.put(window.getKey(), isCompared ? compare(summary, query, null) : summary);
    }
    return windows;
  }

  public Ranking top(Query query, Choice choice) throws IOException {
    String dimension = choice.dimension();
    Filter filter = query.filter();
    requireDimension(dimension);
    if (filter != null) {
      requireDimension(filter.dimension());
      List<String> allowed = visits.rankableBy(dimension);
      if (!allowed.contains(filter.dimension())) {
        throw new InvalidRequestException(
            "a ranking of "
                + dimension
                + (allowed.isEmpty()
                    ? " cannot be filtered by another dimension"
                    : " can be filtered only by " + String.join(" or ", allowed)));
      }
    }
    Range range = Range.of(visits, query, true, Step.DAY, now);
    Span span = range.covered();
    boolean lacksPeople = choice.measure() == Measure.PEOPLE && !hasPeople(span);
    var ranker = new Ranker(lacksPeople ? choice.by(Measure.VISITORS) : choice, query.confidence());
    visits.forEachValue(dimension, span, filter, ranker);
    return ranker.toRanking(scope(range, filter, visits.daysWithout(dimension, span, filter)));
  }

  /** Who came back. Visitors stand in for people where those are not known. */
  public Loyalty loyalty(Query query, Measure wanted) throws IOException {
    Range range = range(query, Step.DAY);
    Audience current = audience(range.covered(), query);
    Audience earlier = audience(range.before(), query);
    Measure measure =
        current.people() == null || earlier.people() == null ? Measure.VISITORS : wanted;
    Overlap overlap =
        Overlap.of(current.sketch(measure), earlier.sketch(measure), query.confidence());
    return new Loyalty(
        scope(range, query.filter(), daysWithout(range.covered(), query)),
        before(range.before(), query),
        measure,
        current.bounded(overlap.onlyA()),
        earlier.bounded(current.bounded(overlap.both())));
  }

  /** The sketch of those in the range. */
  public HyperLogLog sketch(Query query, Measure measure) throws IOException {
    return audience(range(query, Step.DAY).covered(), query).sketch(measure);
  }

  private Summary summary(Range range, Query query, @Nullable Step step) throws IOException {
    List<Period> series = new ArrayList<>();
    if (step != null) {
      for (Span period : periods(range, step)) {
        series.add(period(period, range.covered(), query));
      }
    }
    Scope scope = scope(range, query.filter(), daysWithout(range.covered(), query));
    return new Summary(scope, count(range.covered(), query), series, null);
  }

  private Summary compare(Summary summary, Query query, @Nullable Step step) throws IOException {
    Range range = summary.range();
    Span span = range.before();
    Optional<Instant> end = history.endWithin(range.covered());
    Fit fit = end.isEmpty() ? Fit.WHOLE : hasWholeDays(query) ? Fit.LONGER : Fit.CUT;
    if (fit == Fit.CUT) {
      span = span.within(new Span(span.from(), range.earlier(end.orElseThrow(), Step.MONTH)));
    }
    List<Period> series = new ArrayList<>();
    if (step != null) {
      for (Period own : summary.series()) {
        Span whole = own.whole();
        var earlier = new Span(range.earlier(whole.from(), step), range.earlier(whole.to(), step));
        if (earlier.overlaps(span)) {
          series.add(period(earlier, span, query));
        }
      }
    }
    EarlierPeriod before = before(span, query);
    Count total = count(span, query);
    boolean isComparable =
        before.stored() == Coverage.ALL
            && summary.scope().stored() != Coverage.NONE
            && summary.scope().daysWithout() == 0;
    Changes changes = isComparable ? Changes.between(total, summary.total()) : null;
    return new Summary(
        summary.scope(),
        summary.total(),
        summary.series(),
        new Comparison(before, fit, total, series, changes));
  }

  private EarlierPeriod before(Span span, Query query) throws IOException {
    Coverage stored = history.covers(span);
    if (stored == Coverage.ALL && daysWithout(span, query) > 0) {
      stored = Coverage.PART;
    }
    return new EarlierPeriod(span, stored, visits.emptyDays(span));
  }

  private Scope scope(Range range, @Nullable Filter filter, long daysWithout) throws IOException {
    List<String> unseen = new ArrayList<>();
    if (filter != null) {
      for (String value : filter.values()) {
        if (!visits.hasValue(filter.dimension(), value)) {
          unseen.add(value);
        }
      }
    }
    return new Scope(range, history.covers(range.covered()), filter, unseen, daysWithout);
  }

  private Range range(Query query, Step rounding) throws IOException {
    Filter filter = query.filter();
    if (filter != null) {
      requireDimension(filter.dimension());
    }
    return Range.of(visits, query, filter != null, rounding, now);
  }

  private static List<Span> periods(Range range, Step step) {
    List<Span> periods = new ArrayList<>();
    Instant start = step.start(range.covered().from(), range.zone());
    while (start.isBefore(range.covered().to())) {
      if (periods.size() == MAX_PERIODS) {
        throw new InvalidRequestException(
            "a series has at most "
                + MAX_PERIODS
                + " periods; take a longer step or a shorter range");
      }
      Instant end = step.end(start, range.zone());
      periods.add(new Span(start, end));
      start = end;
    }
    return periods;
  }

  private Period period(Span whole, Span range, Query query) throws IOException {
    Span covered = whole.within(range);
    return new Period(whole, covered, history.covers(covered), count(covered, query));
  }

  private boolean hasPeople(Span span) throws IOException {
    return visits.total(span).people() != null;
  }

  private boolean hasWholeDays(Query query) {
    return query.filter() != null || visits.isDaily();
  }

  private long daysWithout(Span span, Query query) throws IOException {
    return query.filter() == null ? 0 : visits.daysWithout(query.filter().dimension(), span, null);
  }

  private Count count(Span span, Query query) throws IOException {
    return Count.of(audience(span, query), query.confidence());
  }

  private Audience audience(Span span, Query query) throws IOException {
    return query.filter() == null ? visits.total(span) : visits.total(span, query.filter());
  }

  private void requireDimension(String name) throws IOException {
    List<String> known = visits.dimensions();
    if (!known.contains(name)) {
      throw InvalidRequestException.noDimension(name, known);
    }
  }
}
