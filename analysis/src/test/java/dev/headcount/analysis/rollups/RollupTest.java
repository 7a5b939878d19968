package dev.headcount.analysis.rollups;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.analysis.groups.Key;
import dev.headcount.analysis.tables.TableKey;
import dev.headcount.analysis.tables.TableRow;
import dev.headcount.analysis.tables.TableWriter;
import dev.headcount.analysis.tables.Tables;
import dev.headcount.input.Source;
import dev.headcount.input.filter.Condition;
import dev.headcount.input.time.Step;
import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.SketchKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds roll-ups against the events themselves: their sets, and sketches made straight of them. */
class RollupTest {
  private static final LocalDate FIRST = LocalDate.of(2024, 12, 20);
  private static final int DAYS = 75;
  private static final LocalDate LAST = FIRST.plusDays(DAYS - 1);
  private static final Count.Detail DETAIL = new Count.Detail(0.95, true);

  /** So low that a few hundred values take a sketch through all its forms. */
  private static final int PRECISION = 9;

  private record Event(LocalDate day, String land, int user) {}

  private final List<Event> events = events();
  private SketchKind kind = SketchKind.HLL;

  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(SketchKind.class)
  void anyRollUpGivesTheSketchOfItsEvents(SketchKind sketchKind) throws IOException {
    kind = sketchKind;
    Tables table = tables(List.of(events));
    assertRollsUp(table, "land", event -> List.of(event.land()));
    assertRollsUp(table, "land ts", event -> List.of(event.land(), "" + event.day()));
    assertRollsUp(table, "ts:week", event -> List.of("" + event.day().with(DayOfWeek.MONDAY)));
    assertRollsUp(table, "ts:year", event -> List.of("" + event.day().getYear()));
    assertRollsUp(
        table, "ts:month land", event -> List.of(("" + event.day()).substring(0, 7), event.land()));
    assertThat(Rollup.of(Query.ofAll(table)).total().toBytes()).isEqualTo(sketch(events).toBytes());
  }

  @Test
  void tablesThatOverlapCountNobodyTwice() throws IOException {
    int size = events.size();
    Tables overlapping =
        tables(List.of(events.subList(0, size * 2 / 3), events.subList(size / 3, size), events));
    List<Count> once = Rollup.of(query(tables(List.of(events)), "ts land")).counts(DETAIL);
    assertThat(Rollup.of(query(overlapping, "ts land")).counts(DETAIL))
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("rows")
        .isEqualTo(once);
  }

  @Test
  void theContentsOfManyFilesAreThoseOfAllTheirEvents() throws IOException {
    var byDay = events.stream().collect(groupingBy(Event::day));
    Contents contents = Contents.of(tables(List.copyOf(byDay.values())));
    assertThat(contents.union().toBytes()).isEqualTo(sketch(events).toBytes());
    assertThat(contents.rows()).isEqualTo(events.size());
    assertThat(contents.sketches())
        .isEqualTo(events.stream().map(event -> event.day() + event.land()).distinct().count());
    assertThat(contents.keys())
        .map(key -> key.distinct().value() + " from " + key.first() + " to " + key.last())
        .containsExactly(DAYS + " from " + FIRST + " to " + LAST, "6 from early to rare");
  }

  @ParameterizedTest
  @CsvSource({
    "1d, 1, HLL",
    "2d, 2, HLL",
    "1w, 7, HLL",
    "30d, 30, HLL",
    "400d, 400, HLL",
    "7d, 7, PCSA"
  })
  void aWindowGivesTheSketchOfItsEvents(String length, int days, SketchKind sketchKind)
      throws IOException {
    kind = sketchKind;
    Map<List<String>, List<Event>> expected = new HashMap<>();
    for (Event event : events) {
      for (int later = 0; later < days && !event.day().plusDays(later).isAfter(LAST); later++) {
        List<String> keys = List.of(event.land(), "" + event.day().plusDays(later));
        expected.computeIfAbsent(keys, unused -> new ArrayList<>()).add(event);
      }
    }
    Query query = query(tables(List.of(events)), "land ts");
    List<Count> windows = Rolling.of(query, Window.parse(length), DETAIL).rows();
    assertCounts(windows, expected);
    for (Count window : windows) {
      assertThat(window.isPartial())
          .isEqualTo(LocalDate.parse(window.keys().get(1)).minusDays(days - 1).isBefore(FIRST));
    }
  }

  @Test
  void anHourThatClocksSkipHasNoRetention() throws IOException {
    byte[] user = sketch(events.subList(0, 1)).toBytes();
    Path file = folder.resolve("hours.parquet");
    try (OutputStream out = Files.newOutputStream(file)) {
      TableWriter.write(
          out,
          List.of(new TableKey("ts", Step.HOUR, ZoneId.of("Europe/Berlin"))),
          Stream.of("2025-03-30T01", "2025-03-30T03")
              .map(hour -> new TableRow(TableRow.encode(List.of(hour)), 1, user))
              .toList());
    }
    Query query = query(Tables.open(List.of(Source.of(file)), null, 1), "ts");
    Retention first = Retention.of(query, List.of(1, 2), 0.95).rows().get(0);
    assertThat(first.after(1)).isEmpty();
    assertThat(first.after(2).orElseThrow().share()).isEqualTo(1);
  }

  @Test
  void conditionsChooseWindowsAndCutNone() throws IOException {
    Tables table = tables(List.of(events));
    List<Count> all = Rolling.of(query(table, "ts land"), Window.parse("30d"), DETAIL).rows();
    Query some = query(table, "ts land", "ts>=2025-01-15", "ts<2025-03", "land=late");
    assertThat(Rolling.of(some, Window.parse("30d"), DETAIL).rows())
        .isNotEmpty()
        .usingRecursiveFieldByFieldElementComparator()
        .isEqualTo(
            all.stream()
                .filter(count -> count.keys().get(1).equals("late"))
                .filter(count -> count.keys().get(0).compareTo("2025-01-15") >= 0)
                .filter(count -> count.keys().get(0).compareTo("2025-03") < 0)
                .toList());
  }

  @Test
  void aWindowIsPartialWhereTheTableHoldsAPartOfAMonth() throws IOException {
    Query query = query(tables(List.of(events)), "ts:month");
    assertThat(Rolling.of(query, Window.parse("2mo"), DETAIL).rows())
        .map(count -> count.keys().get(0) + " " + count.isPartial())
        .containsExactly("2024-12 true", "2025-01 true", "2025-02 false", "2025-03 true");
  }

  @ParameterizedTest
  @EnumSource(SketchKind.class)
  void retentionIsExactOrWithinItsBounds(SketchKind sketchKind) throws IOException {
    kind = sketchKind;
    Map<List<String>, List<Event>> byDay =
        events.stream().collect(groupingBy(event -> List.of("" + event.day(), event.land())));
    List<Retention> grid =
        Retention.of(query(tables(List.of(events)), "ts land"), List.of(1, 7, 30), 0.95).rows();
    assertThat(grid).map(Retention::keys).containsExactlyInAnyOrderElementsOf(byDay.keySet());
    List<Boolean> held = new ArrayList<>();
    for (Retention row : grid) {
      Set<Integer> actives = users(byDay.getOrDefault(row.keys(), List.of()));
      for (int after : List.of(1, 7, 30)) {
        LocalDate day = LocalDate.parse(row.keys().get(0)).plusDays(after);
        assertThat(row.after(after).isEmpty()).isEqualTo(day.isAfter(LAST));
        Set<Integer> later =
            users(byDay.getOrDefault(List.of("" + day, row.keys().get(1)), List.of()));
        long both = actives.stream().filter(later::contains).count();
        double share = (double) both / actives.size();
        Retention.Return found = row.after(after).orElse(null);
        if (found != null && found.count().isExact()) {
          assertThat(found.count().value()).isEqualTo(both);
          assertThat(found.share()).isEqualTo(share);
        } else if (found != null) {
          held.add(found.count().lower() <= both && both <= found.count().upper());
          held.add(
              found.lowerShare(6).doubleValue() <= share
                  && share <= found.upperShare(6).doubleValue());
        }
      }
    }
    assertThat(held).hasSizeGreaterThan(500);
    assertThat(held.stream().filter(it -> it).count()).isGreaterThan(held.size() * 93L / 100);
  }

  /** Lands of all sizes, of which some have idle days, start late or end early. */
  private static List<Event> events() {
    var random = new Random(1);
    List<Event> all = new ArrayList<>();
    for (int day = 0; day < DAYS; day++) {
      Map<String, Integer> sizes =
          Map.of(
              "large",
              700,
              "middling",
              20 + random.nextInt(120),
              "",
              random.nextInt(3) * 4,
              "rare",
              day % 33 == 5 ? 30 : 0,
              "early",
              day < 20 ? 15 : 0,
              "late",
              day > 22 ? 40 : 0);
      for (String land : sizes.keySet().stream().sorted().toList()) {
        int size = sizes.getOrDefault(land, 0);
        for (int i = 0; i < size; i++) {
          all.add(new Event(FIRST.plusDays(day), land, random.nextInt(3 * size) + day * size / 9));
        }
      }
    }
    return all;
  }

  private static Set<Integer> users(List<Event> some) {
    return some.stream().map(Event::user).collect(toSet());
  }

  private DistinctSketch sketch(List<Event> some) {
    DistinctSketch sketch = kind.create(PRECISION);
    some.forEach(event -> sketch.add(event.user()));
    return sketch;
  }

  private Tables tables(List<List<Event>> parts) throws IOException {
    List<Source> sources = new ArrayList<>();
    for (List<Event> part : parts) {
      List<TableRow> rows = new ArrayList<>();
      part.stream()
          .collect(groupingBy(event -> List.of("" + event.day(), event.land())))
          .forEach(
              (keys, group) ->
                  rows.add(
                      new TableRow(TableRow.encode(keys), group.size(), sketch(group).toBytes())));
      Path file = Files.createTempFile(folder, "", ".parquet");
      try (OutputStream out = Files.newOutputStream(file)) {
        var time = new TableKey("ts", Step.DAY, ZoneOffset.UTC);
        TableWriter.write(out, List.of(time, TableKey.text("land")), rows);
      }
      sources.add(Source.of(file));
    }
    return Tables.open(sources, null, 3);
  }

  private static Query query(Tables tables, String by, String... where) throws IOException {
    List<Key> keys = Stream.of(by.split(" ", -1)).map(Key::parse).toList();
    return Query.of(tables, keys, zone -> Condition.parse(List.of(where), zone), null);
  }

  private void assertRollsUp(Tables table, String by, Function<Event, List<String>> keys)
      throws IOException {
    assertCounts(
        Rollup.of(query(table, by)).counts(DETAIL), events.stream().collect(groupingBy(keys)));
  }

  private void assertCounts(List<Count> counts, Map<List<String>, List<Event>> expected) {
    assertThat(counts).map(Count::keys).containsExactlyInAnyOrderElementsOf(expected.keySet());
    for (Count count : counts) {
      List<Event> own = expected.getOrDefault(count.keys(), List.of());
      DistinctSketch sketch = sketch(own);
      assertThat(count.sketch()).as("%s", count.keys()).isEqualTo(sketch.toBytes());
      assertThat(count.distinct()).isEqualTo(sketch.estimate());
      assertThat(count.rows()).isEqualTo(own.size());
    }
  }
}
