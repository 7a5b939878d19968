package dev.headcount.visitors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.input.InputSettings;
import dev.headcount.input.Source;
import dev.headcount.visitors.bookmark.Bookmark;
import dev.headcount.visitors.ingest.Ingest;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Lines that come again in another file count once, and lines that really repeat count each time.
 */
class OverlapTest extends LogFixture {
  private static final String HEADER = "time,visitor\n";

  @ParameterizedTest
  @ValueSource(ints = {2, 10, 17, 100, 1000, 7777})
  void aTailOfAFileThatWasReadAddsNothingEvenOnceTheFileHasGrown(int count) throws IOException {
    ingest(append("access.log", lines(0, 20_000)));
    Path tail = append("tail.log", lines(20_000 - count, 20_000));
    assertThat(ingest(tail).hits()).isZero();
    assertThat(ingest(append("access.log", lines(20_000, 30_000))).hits()).isEqualTo(10_000);
    assertThat(ingest(tail).hits()).isZero();
  }

  @Test
  void exportsThatOverlapInAnyWayCountEachRowOnce() throws IOException {
    var random = new Random(1);
    for (int round = 0; round < 6; round++) {
      store = open(round + ".db", "UTC");
      var counted = new BitSet();
      List<Path> files = new ArrayList<>();
      for (int export = 0; export < 12; export++) {
        // Any two of them share either nothing or over a thousand rows.
        int from = 1103 * random.nextInt(40);
        int to = from + 1103 * (1 + random.nextInt(8));
        int before = counted.cardinality();
        counted.set(from, to);
        files.add(append(round + "/" + export + ".csv", HEADER + events(from, to)));
        assertThat(ingest(files.get(export)).hits())
            .as("rows %d to %d in round %d", from, to, round)
            .isEqualTo(counted.cardinality() - before);
      }
      assertThat(ingest(store, Columns.DEFAULT, sources(files)).hits()).isZero();
      assertThat(ingest(open(round + "-at-once.db", "UTC"), Columns.DEFAULT, sources(files)).hits())
          .isEqualTo(counted.cardinality());
    }
  }

  @Test
  void sixteenRowsAtTheEndOfOneExportAndTheStartOfTheNextCountOnce() throws IOException {
    ingest(append("2.csv", HEADER + events(1000, 5000)));
    assertThat(ingest(append("3.csv", HEADER + events(4984, 6000))).hits()).isEqualTo(1000);
    assertThat(ingest(append("1.csv", HEADER + events(0, 1016))).hits()).isEqualTo(1000);
    assertThat(ingest(append("4.csv", HEADER + events(5985, 7000))).hits()).isEqualTo(1015);
  }

  @Test
  void noExportCountsAgainWhateverWasReadBeforeOrAfterIt() throws IOException {
    var random = new Random(3);
    List<Path> files = new ArrayList<>();
    for (int file = 0; file < 150; file++) {
      int from = random.nextInt(30) * random.nextInt(30);
      int to = from + 1 + random.nextInt(1 << random.nextInt(13));
      files.add(append(file + ".csv", HEADER + events(from, to)));
      ingest(files.get(file));
      assertThat(ingest(files.get(file)).hits()).as("file %d", file).isZero();
    }
    assertThat(ingest(store, Columns.DEFAULT, sources(files)).hits()).isZero();
  }

  @Test
  void oneLineRepeatedWithoutEndCountsEachTime() throws IOException {
    String line = lines(0, 1);
    assertThat(ingest(append("access.log", lines(1, 50) + line.repeat(9000))).hits())
        .isEqualTo(9049);
    assertThat(ingest(append("access.log", line.repeat(5001))).hits()).isEqualTo(5001);
    assertThat(ingest(append("next.log", line.repeat(3000) + lines(50, 60))).hits())
        .isEqualTo(3010);
    assertThat(ingest(append("next.log", "")).hits()).isZero();
    assertThat(ingest(append("access.log", "")).hits()).isZero();
  }

  @Test
  void aFileThatRepeatsItsOwnLinesCountsThemTwice() throws IOException {
    ingest(append("access.log", lines(0, 3000)));
    assertThat(ingest(append("access.log", lines(0, 3000))).hits()).isEqualTo(3000);
  }

  @Test
  void twoHostsThatLogTheSameHealthChecksForHoursLoseNone() throws IOException {
    ingest(append("a.log", lines(0, 40)));
    ingest(append("b.log", lines(40, 80)));
    for (int from = 1000; from < 1900; from += 60) {
      assertThat(ingest(append("a.log", lines(from, from + 60))).hits()).isEqualTo(60);
      assertThat(ingest(append("b.log", lines(from, from + 60))).hits()).isEqualTo(60);
    }
  }

  @Test
  void aSortedOrFilteredCopyCountsInFullAndAnEditedOneNearItsEdit() throws IOException {
    List<String> all = lines(0, 20_000).lines().map(line -> line + "\n").toList();
    ingest(append("access.log", String.join("", all)));
    assertThat(
            pipe(all.stream().filter(line -> line.contains("7 - -")).collect(Collectors.joining())))
        .isEqualTo(all.stream().filter(line -> line.contains("7 - -")).count());
    assertThat(pipe(all.stream().sorted().collect(Collectors.joining()))).isEqualTo(20_000);
    String edited =
        lines(0, 9000) + line("192.0.2.1", "/late", 200, "-", "x") + lines(9001, 20_000);
    assertThat(pipe(edited)).isBetween(1L, 1024L);
    assertThat(top(store, "page")).containsKey("/late");
  }

  @ParameterizedTest
  @ValueSource(ints = {2100, 5130, 7000})
  void newRowsAtTheEdgeOfAnOverlapNeverLoseTheirVisitors(int row) throws IOException {
    ingest(append("a.csv", HEADER + events(0, 10_000)));
    VisitorStore central = open("central.db", "UTC");
    merge(central, store);
    ingest(
        append(
            "b.csv",
            HEADER + events(row, row + 10) + "2025-01-01,late\n" + events(row + 10, 11_000)));
    String parted = HEADER + events(0, row) + "2025-01-02,other\n";
    ingest(append("c.csv", parted));
    assertThat(totals(store).get(0)).isEqualTo(502);
    merge(central, store);
    assertThat(totals(central)).isEqualTo(totals(store));
    store.write(transaction -> transaction.forget(null, null));
    ingest(append("d.csv", HEADER + events(0, row)));
    assertThat(totals(store)).containsExactly(0L, 0L);
  }

  @Test
  void editsBehindALongOverlapCostOnlyTheRowsAroundThem() throws IOException {
    ingest(append("a.csv", HEADER + events(0, 10_000)));
    String edited =
        events(0, 8200)
            + "2025-01-01,x\n"
            + events(8200, 9100)
            + "2025-01-01,y\n"
            + events(9100, 10_000);
    assertThat(ingest(append("b.csv", HEADER + edited)).hits()).isBetween(2L, 1024L);
  }

  @Test
  void manyFilesOfAFewDifferentRowsAreToldApartAndEachIsReadOnce() throws IOException {
    var random = new Random(4);
    List<Path> files = new ArrayList<>();
    long bytes = 0;
    for (int file = 0; file < 500; file++) {
      String rows =
          random
              .ints(60, 0, 5)
              .mapToObj(n -> "2025-01-01,user" + n + "\n")
              .collect(Collectors.joining());
      files.add(append(file + ".csv", HEADER + events(0, 1) + rows));
      bytes += Files.size(files.get(file));
    }
    var read = new LongAdder();
    var ingest = new Ingest(store, InputSettings.defaults(), Columns.DEFAULT, null);
    assertThat(ingest.add(List.of(sources(files)), read::add, note -> {}).hits())
        .isEqualTo(500 * 61);
    assertThat(read.sum()).isEqualTo(bytes);
    assertThat(ingest(store, Columns.DEFAULT, sources(files)).hits()).isZero();
  }

  @Test
  void aFileOfMillionsOfRowsIsKnownByAFewBytesAThousand() throws IOException {
    int rows = 2_200_000;
    ingest(append("a.csv", HEADER + events(0, rows)));
    List<Bookmark> bookmarks = store.bookmarks(all -> all.between(0, Long.MAX_VALUE));
    assertThat(bookmarks.stream().mapToLong(bookmark -> bookmark.toBytes().length).sum())
        .isLessThan(rows / 10);
    assertThat(ingest(append("b.csv", HEADER + events(1_000_000, rows + 5))).hits()).isEqualTo(5);
  }

  @Test
  void linesThatCouldNotBeParsedAreReportedOnce() throws IOException {
    Path log = append("access.log", lines(0, 5) + "junk\n" + lines(5, 9));
    assertThat(ingest(log).notes()).singleElement().asString().contains("skipped 1 record");
    assertThat(ingest(log)).isEqualTo(new Result(0, List.of()));
    assertThat(ingest(append("access.log", lines(9, 10)))).isEqualTo(new Result(1, List.of()));
  }

  private static String events(int first, int end) {
    long start = Instant.parse("2025-01-01T00:00:00Z").getEpochSecond();
    return IntStream.range(first, end)
        .mapToObj(n -> (start + n / 3) + ",u" + n * 7 % 500 + "\n")
        .collect(Collectors.joining());
  }

  private static Source[] sources(List<Path> files) {
    return files.stream().map(Source::of).toArray(Source[]::new);
  }
}
