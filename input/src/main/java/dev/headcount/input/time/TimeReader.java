package dev.headcount.input.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.input.LongMemo;
import dev.headcount.input.text.Bytes;
import dev.headcount.sketch.ValueHash;
import java.time.ZoneId;

/**
 * Reads a column's times as {@link Times#parse} does, but has it parse each day only once. It is
 * for one thread.
 */
public final class TimeReader {
  /** Where the clock stands in 2025-01-31T09:30:00 and in 31/Jan/2025:09:30:00. */
  private static final int ISO_CLOCK = 11;

  private static final int LOG_CLOCK = 12;
  private static final int CLOCK_LENGTH = 8;

  /** ":00" at the end of a word. */
  private static final long NO_SECONDS = 0x3030_3aL << 40;

  private static final int SHORTEST_COUNT = 9;
  private static final int LONGEST_COUNT = 19;

  /** Stands for the start of a day on which clocks are changed. */
  private static final long IRREGULAR = Long.MAX_VALUE;

  private final ZoneId zone;
  private final LongMemo days = new LongMemo();
  private final LongMemo others = new LongMemo();

  /** A reader that takes a time which names no zone to be in this one. */
  public TimeReader(ZoneId zone) {
    this.zone = zone;
  }

  /**
   * The second of a slice, behind which the array has a word to spare.
   *
   * @throws TimeException if it is no time
   */
  public long epochSecond(byte[] bytes, int start, int length) {
    int end = start + length;
    int clock = start + (bytes[start + 2] == '/' ? LOG_CLOCK : ISO_CLOCK);
    int intoDay = clock + CLOCK_LENGTH <= end ? secondsIntoDay(Bytes.word(bytes, clock)) : -1;
    return intoDay < 0
        ? withoutUsualClock(bytes, start, end)
        : onItsDay(bytes, start, clock, clock + CLOCK_LENGTH, end, intoDay);
  }

  /** The second of a text whose clock has been read. */
  private long onItsDay(byte[] bytes, int start, int clock, int clockEnd, int end, int intoDay) {
    int rest = clockEnd;
    if (rest + 1 < end && (bytes[rest] == '.' || bytes[rest] == ',') && isDigit(bytes[rest + 1])) {
      rest = endOfDigits(bytes, rest + 2, end);
    }
    long key = dayKey(bytes, start, clock, rest, end);
    long day = days.get(key);
    if (day == LongMemo.ABSENT) {
      day = days.put(key, startOfDay(bytes, start, clock, clockEnd, end));
    }
    return day == IRREGULAR ? parse(bytes, start, end) : day + intoDay;
  }

  /** A hash of what stands before the clock, and of the zone behind it. */
  private static long dayKey(byte[] bytes, int start, int clock, int rest, int end) {
    long zone =
        end - rest < Long.BYTES
            ? (Bytes.word(bytes, rest) & ~(-1L << (8 * (end - rest)))) | ((long) (end - rest) << 56)
            : ValueHash.of(bytes, rest, end - rest);
    return clock - start == ISO_CLOCK || clock - start == LOG_CLOCK
        ? mix(mix(Bytes.word(bytes, start)) + Bytes.word(bytes, clock - Long.BYTES)) + zone
        : ValueHash.of(bytes, start, clock - start) + zone;
  }

  private static long mix(long word) {
    long product = (word ^ (word >>> 32)) * 0xd6e8_feb8_6659_fd93L;
    return product ^ (product >>> 29);
  }

  /** The value of hh:mm:ss, or -1 if the word is anything else. */
  private static int secondsIntoDay(long word) {
    long digits = word ^ 0x3030_3a30_303a_3030L;
    // A byte overflows into its top bit if it is above 2, 9, 0, 5, 9, 0, 5 and 9 in turn.
    long wrong = (digits | (digits + 0x767a_7f76_7a7f_767dL)) & 0x8080_8080_8080_8080L;
    long pairs = 10 * digits + (digits >>> 8);
    int hour = (int) pairs & 0xff;
    return wrong != 0 || hour > 23
        ? -1
        : 3600 * hour + 60 * ((int) (pairs >>> 24) & 0xff) + ((int) (pairs >>> 48) & 0xff);
  }

  private long startOfDay(byte[] bytes, int start, int clock, int clockEnd, int end) {
    // A failure should quote the time as it was written.
    parse(bytes, start, end);
    if (" Tt:".indexOf(bytes[clock - 1]) < 0) {
      // It only looked like the clock, as 19:09:30 does in 1/Jan/2019:09:30:00.
      return IRREGULAR;
    }
    String date = new String(bytes, start, clock - start, UTF_8);
    String rest = new String(bytes, clockEnd, end - clockEnd, UTF_8);
    long first = Times.parse(date + "00:00:00" + rest, zone).getEpochSecond();
    long last = Times.parse(date + "23:59:59" + rest, zone).getEpochSecond();
    return last - first == 86_399 ? first : IRREGULAR;
  }

  private long withoutUsualClock(byte[] bytes, int start, int end) {
    int digitsEnd = endOfDigits(bytes, start, end);
    boolean isCount =
        digitsEnd == end
            || (bytes[digitsEnd] == '.'
                && digitsEnd + 1 < end
                && endOfDigits(bytes, digitsEnd + 1, end) == end);
    if (isCount && digitsEnd - start >= SHORTEST_COUNT && digitsEnd - start <= LONGEST_COUNT) {
      long count = 0;
      for (int at = start; at < digitsEnd; at++) {
        count = 10 * count + bytes[at] - '0';
      }
      if (count >= 0) {
        return Times.epochSecond(count);
      }
    }
    int colon = Bytes.findEither(bytes, start, end, ':', ':');
    return colon - start > 2 && colon + 3 <= end
        ? withClockAround(colon, bytes, start, end)
        : remembered(bytes, start, end);
  }

  /** Fills h:mm or h:mm:ss out to hh:mm:ss, wherever it stands. */
  private long withClockAround(int colon, byte[] bytes, int start, int end) {
    int clock = isDigit(bytes[colon - 2]) ? colon - 2 : colon - 1;
    boolean hasSeconds = colon + 6 <= end && bytes[colon + 3] == ':';
    long word = Bytes.word(bytes, colon - 2);
    word = clock == colon - 2 ? word : (word & ~0xffL) | '0';
    word = hasSeconds ? word : (word & 0xff_ffff_ffffL) | NO_SECONDS;
    int intoDay = secondsIntoDay(word);
    // A fraction after the minutes is an error, which the parser has to see.
    boolean hasFraction = colon + 3 < end && (bytes[colon + 3] == '.' || bytes[colon + 3] == ',');
    return intoDay < 0 || hasFraction
        ? remembered(bytes, start, end)
        : onItsDay(bytes, start, clock, colon + (hasSeconds ? 6 : 3), end, intoDay);
  }

  private long remembered(byte[] bytes, int start, int end) {
    long key = ValueHash.of(bytes, start, end - start);
    long second = others.get(key);
    return second == LongMemo.ABSENT ? others.put(key, parse(bytes, start, end)) : second;
  }

  private long parse(byte[] bytes, int start, int end) {
    return Times.parse(new String(bytes, start, end - start, UTF_8), zone).getEpochSecond();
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
