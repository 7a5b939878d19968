package dev.headcount.input.time;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Times and zones as people and programs write them. */
public final class Times {
  /** A space before an offset's digits stands for the plus that a URL has lost. */
  private static final String CLOCK =
      "(?:(?:T|:|,? )(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,]\\d+)?)?"
          + " ?(?<utc>Z|UTC|GMT)?(?<offset>[-+ ]\\d\\d(?::?\\d\\d)?)?(?: (?<name>[a-z]{3,5}))?)?";

  /** The spellings that are never ambiguous: the year first, or the month by its name. */
  private static final List<Pattern> WRITTEN =
      List.of(
          Pattern.compile("(?i)(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)" + CLOCK),
          Pattern.compile(
              "(?i)(?<day>\\d\\d?)[-/ ](?<month>[a-z]{3,9})[-/ ](?<year>\\d{4})" + CLOCK),
          Pattern.compile("(?i)(?<month>[a-z]{3,9}) (?<day>\\d\\d?),? (?<year>\\d{4})" + CLOCK));

  /** Nine digits or more, so that neither 20250131 nor a spreadsheet's day number means 1970. */
  private static final Pattern EPOCH = Pattern.compile("(\\d{9,19})(?:\\.\\d+)?");

  private static final long FIRST_MILLISECOND_COUNT = 100_000_000_000L;

  private Times() {}

  /**
   * Reads an ISO or a log's date or time, or a count of seconds, milliseconds, microseconds or
   * nanoseconds since 1970. Fractions of a second are dropped.
   *
   * @param zone the zone of a time that names none
   */
  public static Instant parse(String text, ZoneId zone) {
    String stripped = text.strip();
    try {
      Matcher written = matchWritten(stripped);
      if (written != null) {
        return instant(written, zone);
      }
      Matcher epoch = EPOCH.matcher(stripped);
      if (epoch.matches()) {
        return Instant.ofEpochSecond(epochSecond(Long.parseLong(epoch.group(1))));
      }
    } catch (DateTimeException | NumberFormatException e) {
      throw new TimeException("there is no such time as " + quoted(stripped));
    }
    throw new TimeException(
        "cannot read the time "
            + quoted(stripped)
            + "; write it as 2025-01-31T09:30:00Z, or as epoch seconds or milliseconds");
  }

  /** The seconds of a count since 1970, whose size tells its unit. */
  public static long epochSecond(long count) {
    // As milliseconds, 202501310930 would be a day in 1976.
    if (count >= 1970_00_00_0000L && count < 2100_00_00_0000L) {
      throw new TimeException(
          "\"" + count + "\" may be a date or milliseconds; write it as 2025-01-31T09:30:00Z");
    }
    long seconds = count;
    while (seconds >= FIRST_MILLISECOND_COUNT) {
      seconds /= 1000;
    }
    return seconds;
  }

  /** The date, if the text is a date and nothing more. */
  public static Optional<LocalDate> asDate(String text) {
    Matcher written = matchWritten(text.strip());
    return written != null && written.group("hour") == null
        ? Optional.of(LocalDate.ofInstant(parse(text, ZoneOffset.UTC), ZoneOffset.UTC))
        : Optional.empty();
  }

  /** The ISO form with seconds and the zone's offset, such as 2025-01-31T00:00:00+01:00. */
  public static String format(Instant time, ZoneId zone) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(zone));
  }

  /** The zone of this name, in any letter case, or of an offset. */
  public static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      return ZoneId.getAvailableZoneIds().stream()
          .filter(name::equalsIgnoreCase)
          .findFirst()
          .map(ZoneId::of)
          .orElseThrow(
              () ->
                  new TimeException(
                      "unknown time zone \"" + name + "\"; name one such as Europe/Berlin"));
    }
  }

  /** Whether two names, such as UTC and Etc/UTC, are one zone. */
  public static boolean isSameZone(ZoneId one, ZoneId other) {
    return one.getRules().equals(other.getRules());
  }

  static String quoted(String text) {
    return '"' + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + '"';
  }

  private static @Nullable Matcher matchWritten(String text) {
    for (Pattern spelling : WRITTEN) {
      Matcher written = spelling.matcher(text);
      if (written.matches()) {
        return written;
      }
    }
    return null;
  }

  private static int month(String text) {
    for (Month month : Month.values()) {
      if (month.name().regionMatches(true, 0, text, 0, text.length())) {
        return month.getValue();
      }
    }
    return Integer.parseInt(text);
  }

  private static Instant instant(Matcher written, ZoneId zone) {
    var date =
        LocalDate.of(
            number(written, "year"), month(written.group("month")), number(written, "day"));
    // A leap second belongs to the minute that it ends.
    int second = number(written, "second") == 60 ? 59 : number(written, "second");
    var time = LocalTime.of(number(written, "hour"), number(written, "minute"), second);
    String offset = written.group("offset");
    String name = written.group("utc") != null ? "UTC" : written.group("name");
    ZoneId named =
        offset != null
            ? ZoneOffset.of(offset.replace(' ', '+'))
            : name != null ? offsetOf(name) : zone;
    return LocalDateTime.of(date, time).atZone(named).toInstant();
  }

  /** It knows no abbreviation that stands for several offsets, as CST, PST, IST and BST do. */
  private static ZoneOffset offsetOf(String abbreviation) {
    return ZoneOffset.of(
        switch (abbreviation.toUpperCase(Locale.ROOT)) {
          case "HST" -> "-10";
          case "AKST" -> "-09";
          case "AKDT" -> "-08";
          case "MST", "PDT" -> "-07";
          case "MDT" -> "-06";
          case "EST" -> "-05";
          case "EDT" -> "-04";
          case "UTC", "WET" -> "Z";
          case "CET", "WAT", "WEST" -> "+01";
          case "CAT", "CEST", "EET", "SAST" -> "+02";
          case "EAT", "EEST" -> "+03";
          case "AWST", "HKT" -> "+08";
          case "JST", "KST" -> "+09";
          case "ACST" -> "+09:30";
          case "AEST" -> "+10";
          case "ACDT" -> "+10:30";
          case "AEDT" -> "+11";
          case "NZST" -> "+12";
          case "NZDT" -> "+13";
          default ->
              throw new TimeException(
                  "the zone "
                      + quoted(abbreviation)
                      + " is ambiguous or unknown; write the time with an offset, such as -06:00");
        });
  }

  private static int number(Matcher written, String group) {
    String digits = written.group(group);
    return digits == null ? 0 : Integer.parseInt(digits);
  }
}
