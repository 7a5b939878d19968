package dev.headcount.visitors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.input.InputSettings;
import dev.headcount.visitors.ingest.Follower;
import dev.headcount.visitors.ingest.Ingest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FollowerTest extends LogFixture {
  private final List<String> notes = new ArrayList<>();
  private Path log;
  private Follower follower;

  @BeforeEach
  void restart() {
    log = folder.resolve("access.log");
    follower =
        closing(
            new Follower(
                new Ingest(store, InputSettings.defaults(), Columns.DEFAULT, null),
                log,
                CLOCK,
                notes::add));
  }

  @Test
  void itWaitsForTheFileAndForEachLinesEnd() throws IOException {
    assertCatchesUpTo(0);
    append("access.log", lines(0, 3).stripTrailing());
    assertCatchesUpTo(2);
    append("access.log", "\n" + lines(3, 5));
    assertCatchesUpTo(5);
  }

  @Test
  void itReadsWhatTheServerStillWritesToARenamedLog() throws IOException {
    append("access.log", lines(0, 10));
    assertCatchesUpTo(10);
    Files.move(append("access.log", lines(10, 12)), folder.resolve("access.log.1"));
    append("access.log", "");
    assertCatchesUpTo(12);
    append("access.log.1", lines(12, 15));
    append("access.log", lines(15, 20));
    assertCatchesUpTo(20);
  }

  @Test
  void itReadsOnInALogThatWasMovedToAnotherFolder() throws IOException {
    append("access.log", lines(0, 10));
    assertCatchesUpTo(10);
    Files.move(
        append("access.log", lines(10, 12)),
        Files.createDirectory(folder.resolve("old")).resolve("access.log.1"));
    append("access.log", lines(12, 14));
    assertCatchesUpTo(14);
    append("old/access.log.1", lines(14, 17));
    assertCatchesUpTo(17);
  }

  @Test
  void aCopyThatIsAheadOfTheLogIsNotCountedAgainFromIt() throws IOException {
    append("access.log", lines(0, 10));
    assertCatchesUpTo(10);
    append("access.log.1", lines(0, 14));
    assertCatchesUpTo(14);
    for (int end = 11; end <= 16; end++) {
      append("access.log", lines(end - 1, end));
      assertCatchesUpTo(Math.max(14, end));
    }
  }

  @Test
  void copytruncateLosesNothingEvenIfTheLogOutgrowsItsFormerLength() throws IOException {
    append("access.log", lines(0, 10));
    assertCatchesUpTo(10);
    Files.copy(append("access.log", lines(10, 14)), folder.resolve("access.log-20250303"));
    Files.writeString(log, lines(14, 50));
    assertCatchesUpTo(50);
  }

  @Test
  void itCatchesUpWithTwoRotationsThatHappenedWhileItWasDown() throws IOException {
    append("access.log", lines(0, 10));
    assertCatchesUpTo(10);
    gzip("access.log.2.gz", lines(0, 20));
    append("access.log.1", lines(20, 30));
    append("access.log.other-site", lines(100, 130));
    Files.writeString(log, lines(30, 40));
    restart();
    assertCatchesUpTo(40);
  }

  @Test
  void itSharesItsProgressWithIngest() throws IOException {
    ingest(append("access.log", lines(0, 10)));
    append("access.log", lines(10, 12));
    assertCatchesUpTo(12);
    assertThat(ingest(append("access.log", lines(12, 15))).hits()).isEqualTo(3);
    append("access.log", lines(15, 20));
    assertCatchesUpTo(20);
    assertThat(ingest(log).hits()).isZero();
  }

  @Test
  void aLoneHealthCheckIsNotTakenForAProxy() throws IOException {
    append("access.log", lines(0, 10));
    assertCatchesUpTo(10);
    append("access.log", line("10.0.0.1", "/", 200, "-", "kube-probe"));
    assertCatchesUpTo(11);
  }

  @Test
  void aFileInAnotherFormatIsReportedOnce() throws IOException {
    append("access.log", "not a log\n");
    follower.poll();
    follower.poll();
    assertThat(notes).singleElement().asString().contains("no line is in the access-log format");
  }

  private void assertCatchesUpTo(long visitors) throws IOException {
    for (int polls = 0; follower.poll(); polls++) {
      assertThat(polls).isLessThan(10);
    }
    assertThat(totals(store)).containsExactly(visitors, visitors);
    assertThat(notes).isSubsetOf("found the log format combined");
  }
}
