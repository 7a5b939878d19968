package dev.headcount.visitors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.input.InputSettings;
import dev.headcount.input.Source;
import dev.headcount.visitors.ingest.Follower;
import dev.headcount.visitors.ingest.Ingest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** A long file that comes again is not parsed again, and gives just what it would if it were. */
class CheckpointTest extends LogFixture {
  /** Over a megabyte, and two bookmarks since its days lie apart. */
  private static final String TEXT = lines(0, 15_000) + later(15_000, 16_000);

  @Test
  void anUnchangedFileIsNotParsedAndAGrownOneOnlyFromItsLastBookmark() throws Exception {
    Path log = append("access.log", TEXT);
    assertThat(parsedBytes(log, 16_000)).isEqualTo(TEXT.length());
    assertThat(parsedBytes(log, 0)).isZero();
    assertThat(parsedBytes(gzip("access.log.1.gz", TEXT), 0)).isZero();
    // Without its bookmark, the first day would count again if it were read.
    execute("site.db", "DELETE FROM bookmarks WHERE first = (SELECT min(first) FROM bookmarks)");
    for (int end = 16_001; end < 16_004; end++) {
      assertThat(ingest(append("access.log", later(end - 1, end))).hits()).isEqualTo(1);
    }
    assertThat(store.<List<?>>bookmarks(all -> all.between(0, Long.MAX_VALUE))).hasSize(1);
  }

  @Test
  void aFileOfTheSameStartAndLengthIsStillRead() throws IOException {
    ingest(append("a.log", TEXT));
    String other = lines(0, 15_000) + later(15_000, 16_000).replace("198.18.", "198.19.");
    assertThat(ingest(append("b.log", other)).hits()).isEqualTo(1000);
  }

  @Test
  void linesThatWereSkippedDoNotExcuseTheirRepeats() throws IOException {
    Path log = append("access.log", TEXT);
    ingest(log);
    assertThat(ingest(append("access.log", lines(0, 2000))).hits()).isEqualTo(2000);
  }

  @Test
  void anEventFileKeepsItsHeaderAndItsGrowingLastRow() throws IOException {
    var text = new StringBuilder("\ufefftime,visitor,land\r\n");
    for (int row = 0; row < 60_000; row++) {
      text.append(1_735_689_600 + row).append(",u").append(row % 100).append(",DE\r\n");
    }
    Path events = append("events.csv", text.toString());
    assertThat(ingest(events).hits()).isEqualTo(60_000);
    assertThat(parsedBytes(events, 0)).isZero();
    assertThat(ingest(events, new Columns(null, List.of(), Map.of("country", "land"))).hits())
        .isZero();
    assertThat(ingest(append("events.csv", "2025-01-02,ann,F")).hits()).isEqualTo(1);
    assertThat(ingest(append("events.csv", "R\r\n")).hits()).isZero();
    assertThat(top(store, "country")).isEqualTo(Map.of("FR", 1L));
  }

  @Test
  void aFollowerGoesOnBehindOne() throws IOException {
    Path log = append("access.log", TEXT);
    ingest(log);
    var ingest = new Ingest(store, InputSettings.defaults(), Columns.DEFAULT, null);
    var follower = closing(new Follower(ingest, log, CLOCK, note -> {}));
    for (int end = 16_000; end < 16_003; end++) {
      follower.poll();
      assertThat(totals(store).get(1)).isEqualTo(end);
      append("access.log", later(end, end + 1));
    }
    assertThat(ingest(log).hits()).isEqualTo(1);
    assertThat(ingest(append("older.log", TEXT)).hits()).isZero();
  }

  @Test
  void theRetentionDropsItWithItsDays() throws IOException {
    Path log = append("access.log", TEXT);
    ingest(log);
    store.write(transaction -> transaction.dropBefore(LocalDate.of(2025, 4, 1)));
    assertThat(ingest(log).notes()).singleElement().asString().contains("16000 rows");
  }

  private static String later(int first, int end) {
    return lines(first, end).replace("03/Mar", "09/Mar");
  }

  private long parsedBytes(Path file, long newHits) throws IOException {
    var bytes = new AtomicLong();
    var ingest = new Ingest(store, InputSettings.defaults(), Columns.DEFAULT, null);
    assertThat(ingest.add(List.of(Source.of(file)), bytes::addAndGet, note -> {}).hits())
        .isEqualTo(newHits);
    return bytes.get();
  }
}
