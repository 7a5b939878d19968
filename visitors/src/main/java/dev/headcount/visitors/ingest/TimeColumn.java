package dev.headcount.visitors.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.sketch.ValueHash;
import dev.headcount.visitors.InvalidRequestException;
import dev.headcount.visitors.Times;
import java.time.ZoneId;

/** Reads times as {@link Times#parse} does, but parses each hour only once. */
final class TimeColumn {
  /** Where the minutes stand in 2025-01-31T09:30:00 and in 31/Jan/2025:09:30:00. */
  private static final int ISO_MINUTES = 14;

  private static final int LOG_MINUTES = 15;

  private static final int SHORTEST_COUNT = 9;
  private static final int LONGEST_COUNT = 18;

  private final ZoneId zone;
  private final Memo<Long> hours = new Memo<>(this::startOfHour);

  TimeColumn(ZoneId zone) {
    this.zone = zone;
  }

  /**
   * The second of a visit.
   *
   * @throws InvalidRequestException if the text is no such time
   */
  long epochSecond(byte[] bytes, int from, int to) {
    return Times.requireVisitTime(parse(bytes, from, to));
  }

  private long parse(byte[] bytes, int from, int to) {
    int minutes = from + (to - from > 2 && bytes[from + 2] == '/' ? LOG_MINUTES : ISO_MINUTES);
    int intoHour = minutes + 5 <= to ? secondsIntoHour(bytes, minutes) : -1;
    if (intoHour >= 0) {
      int rest = minutes + 5;
      if (rest + 1 < to && bytes[rest] == '.' && isDigit(bytes[rest + 1])) {
        rest = endOfDigits(bytes, rest + 1, to);
      }
      long key =
          ValueHash.of(bytes, from, minutes - from) + 31 * ValueHash.of(bytes, rest, to - rest);
      return hours.of(key, bytes, from, to) + intoHour;
    }
    if (to - from >= SHORTEST_COUNT
        && to - from <= LONGEST_COUNT
        && endOfDigits(bytes, from, to) == to) {
      long count = 0;
      for (int at = from; at < to; at++) {
        count = 10 * count + bytes[at] - '0';
      }
      return Times.epochSecond(count);
    }
    return Times.parse(new String(bytes, from, to - from, UTF_8), zone).getEpochSecond();
  }

  private long startOfHour(String time) {
    int minutes = time.charAt(2) == '/' ? LOG_MINUTES : ISO_MINUTES;
    return Times.parse(time, zone).getEpochSecond()
        - secondsIntoHour(time.getBytes(UTF_8), minutes);
  }

  /** The value of mm:ss at this place, if that stands there behind a colon; else -1. */
  private static int secondsIntoHour(byte[] bytes, int at) {
    int minute = belowSixty(bytes, at);
    int second = belowSixty(bytes, at + 3);
    return bytes[at - 1] == ':' && bytes[at + 2] == ':' && (minute | second) >= 0
        ? 60 * minute + second
        : -1;
  }

  private static int belowSixty(byte[] bytes, int at) {
    return bytes[at] >= '0' && bytes[at] <= '5' && isDigit(bytes[at + 1])
        ? 10 * (bytes[at] - '0') + bytes[at + 1] - '0'
        : -1;
  }

  private static int endOfDigits(byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && isDigit(bytes[at])) {
      at++;
    }
    return at;
  }

  private static boolean isDigit(byte b) {
    return b >= '0' && b <= '9';
  }
}
