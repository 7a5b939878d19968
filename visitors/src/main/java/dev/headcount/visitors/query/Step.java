package dev.headcount.visitors.query;

import dev.headcount.visitors.InvalidRequestException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** The periods of a series, as a zone's clocks and calendar have them. Weeks start on Monday. */
public enum Step {
  HOUR(ChronoUnit.HOURS),
  DAY(ChronoUnit.DAYS),
  WEEK(ChronoUnit.WEEKS),
  MONTH(ChronoUnit.MONTHS),
  YEAR(ChronoUnit.YEARS);

  private final ChronoUnit unit;

  Step(ChronoUnit unit) {
    this.unit = unit;
  }

  public static Step named(String name) {
    for (Step step : values()) {
      if (step.label().equalsIgnoreCase(name)) {
        return step;
      }
    }
    throw new InvalidRequestException(
        "a series goes by hour, day, week, month or year, not by \"" + name + "\"");
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The start of the period that holds this moment. */
  Instant start(Instant moment, ZoneId zone) {
    ZonedDateTime time = moment.atZone(zone);
    return this == HOUR
        ? time.truncatedTo(unit).toInstant()
        : firstDay(time.toLocalDate()).atStartOfDay(zone).toInstant();
  }

  /** The end of the period that holds this moment. */
  Instant end(Instant moment, ZoneId zone) {
    if (this != HOUR) {
      LocalDate next = firstDay(LocalDate.ofInstant(moment, zone)).plus(1, unit);
      return next.atStartOfDay(zone).toInstant();
    }
    ZonedDateTime next = start(moment, zone).atZone(zone).plusHours(1);
    // Where clocks move by half an hour, the period runs on to the next full one.
    return next.plusMinutes((60 - next.getMinute()) % 60).toInstant();
  }

  private LocalDate firstDay(LocalDate date) {
    return switch (this) {
      case HOUR, DAY -> date;
      case WEEK -> date.with(DayOfWeek.MONDAY);
      case MONTH -> date.withDayOfMonth(1);
      case YEAR -> date.withDayOfYear(1);
    };
  }
}
