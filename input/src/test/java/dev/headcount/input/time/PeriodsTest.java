package dev.headcount.input.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.input.Dictionary;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PeriodsTest {
  private static final List<DateTimeFormatter> SPELLINGS =
      Stream.of(
              "uuuu-MM-dd'T'HH:mm:ssXXX",
              "uuuu-MM-dd HH:mm:ss.SSS",
              "uuuu-MM-dd HH:mm:ss,SSS 'UTC'",
              "uuuu-MM-dd'T'HH:mm:ss 'GMT'xxx",
              "dd/MMM/uuuu:HH:mm:ss xx",
              "uuuu/M/d H:mm",
              "uuuu-M-d H:mm:ss",
              "uuuu-M-d:HH:mm:ss",
              "d MMM uuuu HH:mm:ss.SSS xx",
              "MMMM d, uuuu H:mm",
              "MMMM d uuuu:HH:mm:ss",
              "uuuu-MM-dd")
          .map(pattern -> DateTimeFormatter.ofPattern(pattern, Locale.US))
          .toList();

  /** Their clocks change by an hour, by half an hour, at midnight, and by a whole day. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTC",
        "+05:45",
        "America/New_York",
        "Australia/Lord_Howe",
        "America/Havana",
        "Pacific/Apia"
      })
  void aTimesPeriodIsThatOfTheCalendar(String name) {
    ZoneId zone = ZoneId.of(name);
    var random = new SplittableRandom(1);
    for (Step step : Step.values()) {
      var periods = new Periods(step, zone);
      for (int i = 0; i < 2_000; i++) {
        String text = spell(nearAChange(zone, random), random);
        Dictionary cell = Dictionary.of(text);
        long[] period = new long[1];
        periods.ofTexts(cell.bytes(), cell.starts(), cell.lengths(), 1, period);
        String expected = label(Times.parse(text, zone).atZone(zone), step);
        assertThat(step.format(period[0])).as(text).isEqualTo(expected);
        assertThat(step.parse(expected)).isEqualTo(period[0]);
      }
    }
  }

  @Test
  void theReaderGivesOrRefusesWhatTheParserDoesOfDamagedTimes() {
    ZoneId zone = ZoneId.of("Europe/Berlin");
    var reader = new TimeReader(zone);
    var random = new SplittableRandom(2);
    String damage = "0123456789:.-+/ TZ;é";
    for (int i = 0; i < 60_000; i++) {
      var text = new StringBuilder(spell(nearAChange(zone, random), random));
      int at = random.nextInt(text.length());
      int character = random.nextInt(damage.length());
      text.replace(
          at, at + random.nextInt(3), damage.substring(character, character + random.nextInt(2)));
      Dictionary cell = Dictionary.of(text.toString());
      assertThat(outcome(() -> reader.epochSecond(cell.bytes(), 0, cell.lengths()[0])))
          .as(text.toString())
          .isEqualTo(outcome(() -> Times.parse(text.toString(), zone).getEpochSecond()));
    }
  }

  @Test
  void theReaderTellsTheTwoNamesOfARepeatedHourApart() {
    var reader = new TimeReader(ZoneId.of("Europe/Berlin"));
    assertThat(Stream.of("CEST", "CET").map(name -> Dictionary.of("2025-10-26 02:30:00 " + name)))
        .map(cell -> Instant.ofEpochSecond(reader.epochSecond(cell.bytes(), 0, cell.lengths()[0])))
        .containsExactly(
            Instant.parse("2025-10-26T00:30:00Z"), Instant.parse("2025-10-26T01:30:00Z"));
  }

  @Test
  void periodsEndWithTheYear9999() {
    var periods = new Periods(Step.DAY, ZoneId.of("UTC"));
    long[] times = {Instant.parse("9999-12-31T23:59:59Z").getEpochSecond()};
    long[] later = {times[0] + 1};
    periods.ofSeconds(times, 1);
    assertThat(Step.DAY.format(times[0])).isEqualTo("9999-12-31");
    assertThatThrownBy(() -> periods.ofSeconds(later, 1)).hasMessageEndingWith("years 1 to 9999");
  }

  @Test
  void periodsFollowEachOtherAndAWeekFitsNoMonth() {
    assertThat(Step.MONTH.format(Step.MONTH.parse("2024-12") + 1)).isEqualTo("2025-01");
    assertThat(Step.WEEK.format(Step.WEEK.parse("1969-12-29") + 1)).isEqualTo("1970-01-05");
    assertThatThrownBy(() -> Step.WEEK.parse("2025-03-09"))
        .hasMessageContaining("is not a valid week");
    assertThat(Stream.of(Step.values()).filter(step -> step.fitsIn(Step.MONTH)))
        .containsExactly(Step.HOUR, Step.DAY, Step.MONTH);
  }

  private static String outcome(LongSupplier second) {
    try {
      return Long.toString(second.getAsLong());
    } catch (TimeException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private static ZonedDateTime nearAChange(ZoneId zone, SplittableRandom random) {
    Instant from = Instant.parse("2011-01-01T00:00:00Z").plusSeconds(random.nextInt(60_000_000));
    var change = zone.getRules().nextTransition(from);
    Instant moment = change == null ? from : change.getInstant();
    return moment.plusSeconds(random.nextInt(-200_000, 200_000) >> random.nextInt(8)).atZone(zone);
  }

  private static String spell(ZonedDateTime time, SplittableRandom random) {
    int spelling = random.nextInt(SPELLINGS.size() + 1);
    return spelling < SPELLINGS.size()
        ? SPELLINGS.get(spelling).format(time)
        : time.toEpochSecond() + List.of("", ".25", "123", "123456789").get(random.nextInt(4));
  }

  private static String label(ZonedDateTime time, Step step) {
    String pattern =
        switch (step) {
          case HOUR -> "uuuu-MM-dd'T'HH";
          case DAY, WEEK -> "uuuu-MM-dd";
          case MONTH -> "uuuu-MM";
          case YEAR -> "uuuu";
        };
    return DateTimeFormatter.ofPattern(pattern)
        .format(step == Step.WEEK ? time.toLocalDate().with(DayOfWeek.MONDAY) : time);
  }
}
