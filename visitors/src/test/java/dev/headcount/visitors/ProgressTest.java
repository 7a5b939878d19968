package dev.headcount.visitors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.input.InputSettings;
import dev.headcount.input.Source;
import dev.headcount.input.time.Step;
import dev.headcount.visitors.ingest.Follower;
import dev.headcount.visitors.ingest.Ingest;
import dev.headcount.visitors.ingest.Outcome;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** No hit is counted twice, and none is left out. */
class ProgressTest extends LogFixture {
  @Test
  void aLogIngestedTwiceThenRotatedAndGzippedCountsOnce() throws IOException {
    String line = line("192.0.2.1", "/", 200, "-", "Firefox");
    String day = line + line.replace(":10:", ":15:");
    String text = day + day.replace("03/Mar", "04/Mar");
    Path log = append("access.log", text);
    ingest(log);
    ingest(log);
    ingest(Files.move(log, folder.resolve("access.log.1")));
    ingest(gzip("access.log.2.gz", text));
    assertThat(totals(store)).containsExactly(1L, 4L);
    assertThat(series(summary(store, query(null, null, null), Step.DAY))).containsExactly(1L, 1L);
    assertThat(series(summary(store, query(null, null, null), Step.HOUR)))
        .filteredOn(n -> n == 1)
        .hasSize(4);
  }

  @Test
  void aLogThatGrowsByAnyNumberOfBytesEndsWithEachLineCountedOnce() throws IOException {
    String text = lines(0, 60);
    var random = new Random(1);
    for (int at = 0, next; at < text.length(); at = next) {
      next = Math.min(text.length(), at + 1 + random.nextInt(120));
      ingest(append("access.log", text.substring(at, next)));
    }
    assertThat(totals(store)).containsExactly(60L, 60L);
    assertThat(top(store, "channel")).containsOnlyKeys("(direct)");
  }

  @Test
  void aLargeLogThatGrewAndWasCompressedGivesItsNewLines() throws IOException {
    assertThat(ingest(append("access.log", lines(0, 9000))).hits()).isEqualTo(9000);
    assertThat(ingest(append("access.log", lines(9000, 15_000))).hits()).isEqualTo(6000);
    assertThat(ingest(gzip("access.log.1.gz", lines(0, 15_007))).hits()).isEqualTo(7);
  }

  @Test
  void aHalfWrittenLastLineWaitsButAWholeOneNeedsNoLineEnd() throws IOException {
    String last = lines(1, 2);
    Result half = ingest(append("access.log", lines(0, 1) + last.substring(0, last.length() - 4)));
    assertThat(half.hits()).isEqualTo(1);
    assertThat(half.notes()).singleElement().asString().contains("its last line has no line end");
    assertThat(ingest(append("access.log", "ox\"")).hits()).isEqualTo(1);
    Result rest = ingest(append("access.log", " \"-\"\n" + lines(2, 3)));
    assertThat(rest.hits()).isEqualTo(1);
    assertThat(rest.notes()).isEmpty();
  }

  @Test
  void anOlderShorterCopyHasNothingNew() throws IOException {
    ingest(append("access.log", lines(0, 500)));
    assertThat(ingest(append("backup.log", lines(0, 321))).hits()).isZero();
  }

  @Test
  void twoHostsFilesOfOneNameBothCountEvenIfTheyStartAlike() throws IOException {
    ingest(append("a/access.log", lines(0, 3) + lines(100, 200)));
    ingest(append("b/access.log", lines(0, 3) + lines(200, 210)));
    ingest(append("b/access.log", lines(210, 220)));
    ingest(append("a/access.log", lines(300, 301)));
    assertThat(totals(store)).containsExactly(124L, 127L);
  }

  @Test
  void eventFilesWithOneHeaderAreToldApartAndGoOnUnderIt() throws IOException {
    String header = "time,visitor\n";
    ingest(append("a.csv", header + "2025-01-01T00:00:00Z,a\n2025-01-01T00:00:00Z,b"));
    ingest(append("b.csv", header + "2025-01-01T00:00:00Z,c\n"));
    ingest(append("a.csv", "\n2025-01-01T00:00:00Z,d\n"));
    ingest(folder.resolve("b.csv"));
    assertThat(totals(store)).containsExactly(4L, 4L);
  }

  @Test
  void aPipeSharesItsProgressWithFiles() throws IOException {
    ingest(append("access.log", lines(0, 5000)));
    assertThat(pipe(lines(0, 9000))).isEqualTo(4000);
  }

  @Test
  void filesThatWereReadAreRecognisedAmongOthersJoinedToThem() throws IOException {
    ingest(append("a.log", lines(0, 3000)));
    ingest(append("b.log", lines(3000, 3002)));
    assertThat(pipe(lines(0, 3002))).isZero();
    String joined = lines(9000, 9100) + lines(3000, 3010) + lines(0, 3000);
    assertThat(ingest(gzip("all.log.gz", joined)).hits()).isEqualTo(108);
    assertThat(pipe(joined)).isZero();
    assertThat(ingest(append("c.log", lines(9000, 9101))).hits()).isEqualTo(1);
    assertThat(totals(store).get(1)).isEqualTo(3111);
  }

  @Test
  void aFileIsRecognisedBehindAVeryLongLine() throws IOException {
    ingest(append("a.log", lines(0, 10)));
    String longLine = line("192.0.2.1", "/" + "x".repeat(200_000), 200, "-", "Firefox");
    assertThat(pipe(lines(20, 25) + longLine + lines(0, 10))).isEqualTo(6);
  }

  @Test
  void sharingAnotherFilesFirstLinesInTheMiddleLosesNothing() throws IOException {
    ingest(append("a.log", lines(0, 50)));
    assertThat(pipe(lines(100, 110) + lines(0, 3) + lines(110, 120))).isEqualTo(23);
  }

  @Test
  void allRotatedLogsPipedInEachDayGiveOnlyTheNewLines() throws IOException {
    assertThat(pipe(day(15, 30) + day(13, 50) + day(1, 50) + day(11, 50))).isEqualTo(180);
    assertThat(pipe(day(17, 40) + day(15, 50) + day(13, 50) + day(11, 50))).isEqualTo(60);
    assertThat(ingest(append("access.log.2", day(13, 50))).hits()).isZero();
  }

  @Test
  void aStreamWithAnyJumpsCountsInFullOnceAndThenOnlyItsGrowth() throws IOException {
    var random = new Random(2);
    int next = 0;
    for (int stream = 0; stream < 10; stream++) {
      var text = new StringBuilder();
      for (int growth = 0; growth < 5; growth++) {
        int first = next;
        for (int part = 0; part < 2; part++) {
          int count = random.nextBoolean() ? 1 : 15 + random.nextInt(20);
          String date = "%02d/Mar".formatted(1 + random.nextInt(9));
          text.append(lines(next, next + count).replace("03/Mar", date));
          next += count;
        }
        assertThat(pipe(text.toString())).isEqualTo(next - first);
        assertThat(pipe(text.toString())).isZero();
      }
    }
  }

  @Test
  void aPipedLogWithAGapIsStillOneFileToTheFollower() throws IOException {
    String text = day(1, 30) + day(9, 30);
    pipe(text);
    Path log = append("access.log", text + day(10, 5));
    var ingest = new Ingest(store, InputSettings.defaults(), Columns.DEFAULT, null);
    var follower = closing(new Follower(ingest, log, CLOCK, note -> {}));
    follower.poll();
    append("access.log", day(11, 2));
    follower.poll();
    assertThat(totals(store).get(1)).isEqualTo(67);
  }

  @Test
  void aLastLineIsWholeWhenItHasTheFieldsOfTheOneBefore() throws IOException {
    assertThat(pipe(lines(0, 2).replace(" \"-\" \"Firefox\"", "").strip())).isEqualTo(2);
    String forwarded = lines(2, 3).replace("198.18.", "10.0.").replace("\n", " \"203.0.113.1\"\n");
    assertThat(pipe(forwarded + lines(3, 4).strip())).isEqualTo(1);
  }

  @Test
  void aReaderThatIsOvertakenByAnotherStoresNothingTwice() throws IOException {
    Path log = append("access.log", lines(0, 100));
    var isFirst = new AtomicBoolean(true);
    Outcome overtaken =
        new Ingest(open("site.db", "UTC"), InputSettings.defaults(), Columns.DEFAULT, null)
            .add(
                List.of(Source.of(log)),
                bytes -> {
                  if (isFirst.getAndSet(false)) {
                    assertThat(log).satisfies(file -> ingest(append("copy.log", lines(0, 60))));
                  }
                },
                note -> {});
    assertThat(overtaken.hits()).isEqualTo(40);
    assertThat(totals(store)).containsExactly(100L, 100L);
  }

  @Test
  void aTruncatedArchiveFailsAndTheWholeOneThenCountsInFull() throws IOException {
    byte[] whole = Files.readAllBytes(gzip("whole.log.gz", lines(0, 9000)));
    Path cut = Files.write(folder.resolve("cut.log.gz"), Arrays.copyOf(whole, whole.length / 2));
    assertThatThrownBy(() -> ingest(cut)).hasMessageContaining("truncated gzip");
    ingest(folder.resolve("whole.log.gz"));
    assertThat(totals(store).get(1)).isEqualTo(9000);
  }

  @Test
  void aMergedStoreKnowsWhatItsSourcesHaveRead() throws IOException {
    Path log = append("access.log", lines(0, 10));
    ingest(log);
    VisitorStore source = store;
    store = open("central.db", "UTC");
    merge(store, source);
    assertThat(ingest(log).hits()).isZero();
  }

  private static String day(int ofMarch, int lines) {
    return lines(0, lines).replace("03/Mar", "%02d/Mar".formatted(ofMarch));
  }
}
