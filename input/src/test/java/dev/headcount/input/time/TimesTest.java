package dev.headcount.input.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2025-01-31T09:30:00Z",
        "2025-01-31t09:30:00.999999z",
        "2025-01-31T15:00:00+05:30",
        "2025-01-31T15:00:00 05:30",
        "2025-01-31 04:30:00-05",
        "2025-01-31 09:30:00 UTC",
        "2025-01-31 10:30:00 CET",
        "2025-01-31 03:30:00 -0600 CST",
        " 2025/1/31 10:30 ",
        "31/Jan/2025:10:30:00 +0100",
        "31 January 2025 10:30",
        "Jan 31, 2025 10:30:00",
        "1738315800",
        "1738315800.250",
        "1738315800250",
        "1738315800250000",
        "1738315800250000000"
      })
  void oneMomentHasManySpellings(String text) {
    assertThat(Times.parse(text, BERLIN)).isEqualTo(Instant.parse("2025-01-31T09:30:00Z"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "01/02/2025",
        "20250131",
        "202501310930",
        "45688.4",
        "2025-02-30",
        "2025-01-31T25:00",
        "1 Foo 2025",
        ""
      })
  void whatIsAmbiguousOrImpossibleIsRefusedByName(String text) {
    assertThatThrownBy(() -> Times.parse(text, BERLIN))
        .isInstanceOf(TimeException.class)
        .hasMessageContaining('"' + text + '"');
  }

  @ParameterizedTest
  @CsvSource({
    "Pacific/Honolulu, HST, HST",
    "America/Anchorage, AKST, AKDT",
    "America/Denver, MST, MDT",
    "America/Los_Angeles, -08, PDT",
    "America/New_York, EST, EDT",
    "Europe/Lisbon, WET, WEST",
    "Europe/Paris, CET, CEST",
    "Europe/Athens, EET, EEST",
    "Africa/Lagos, WAT, WAT",
    "Africa/Maputo, CAT, CAT",
    "Africa/Johannesburg, SAST, SAST",
    "Africa/Nairobi, EAT, EAT",
    "Asia/Hong_Kong, HKT, HKT",
    "Asia/Tokyo, JST, JST",
    "Asia/Seoul, KST, KST",
    "Australia/Perth, AWST, AWST",
    "Australia/Adelaide, ACDT, ACST",
    "Australia/Sydney, AEDT, AEST",
    "Pacific/Auckland, NZDT, NZST"
  })
  void anAbbreviationHasTheOffsetOfItsZone(ZoneId zone, String inJanuary, String inJuly) {
    assertThat(Times.parse("2025-01-15 12:00:00 " + inJanuary, BERLIN))
        .isEqualTo(LocalDateTime.of(2025, 1, 15, 12, 0).atZone(zone).toInstant());
    assertThat(Times.parse("2025-07-15 12:00:00 " + inJuly, BERLIN))
        .isEqualTo(LocalDateTime.of(2025, 7, 15, 12, 0).atZone(zone).toInstant());
  }

  @ParameterizedTest
  @ValueSource(strings = {"CST", "PST", "IST", "BST", "noon"})
  void anAbbreviationThatLeavesADoubtIsRefused(String name) {
    assertThatThrownBy(() -> Times.parse("2025-01-15 12:00:00 " + name, BERLIN))
        .hasMessageStartingWith("the zone \"" + name + "\" is ambiguous or unknown");
  }

  @Test
  void zonesAreNamedInAnyCase() {
    assertThat(Times.zone("europe/berlin")).isEqualTo(BERLIN);
    assertThatThrownBy(() -> Times.zone("Berlin")).hasMessageContaining("unknown time zone");
  }
}
