package dev.headcount.visitors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.headcount.input.Source;
import dev.headcount.testkit.Golden;
import dev.headcount.visitors.store.VisitorStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreFileTest extends StoreFixture {
  private static final String LOG =
      """
      192.0.2.1 - - [03/Mar/2025:10:00:00 +0000] "GET / HTTP/1.1" 200 1 "-" "Firefox"
      192.0.2.2 - - [04/Mar/2025:23:30:00 +0000] "GET / HTTP/1.1" 200 1 "http://a.example/" "A bot"
      192.0.2.1 - - [05/Mar/2025:10:00:00 +0000] "GET /b HTTP/1.1" 200 1 "-" "Firefox"
      """;

  @ParameterizedTest
  @ValueSource(strings = {"store-1.db", "store-2.db"})
  void theGoldenStoreOfEachVersionOpensAndKnowsWhatItHasRead(String name) throws IOException {
    Path file = Files.write(folder.resolve("golden.db"), Golden.bytes(name, this::goldenStore));
    VisitorStore golden = closing(VisitorStore.open(file));
    assertThat(golden.zone()).isEqualTo(ZoneId.of("Europe/Berlin"));
    assertThat(totals(golden)).containsExactly(2L, 3L);
    assertThat(top(golden, "page")).containsExactly(entry("/", 2L), entry("/b", 1L));
    assertThat(ingestLog(golden)).isZero();
  }

  @Test
  void aNewerStoreIsRefusedByNameAndLeftUntouched() throws Exception {
    store.close();
    execute("site.db", "PRAGMA user_version = 3");
    assertRefused("site.db", "store version 3 is newer than this reader's, 2; upgrade Headcount");
  }

  @Test
  void otherFilesAreRefusedAndLeftUntouched() throws Exception {
    execute("other.db", "CREATE TABLE orders (id)");
    Files.writeString(folder.resolve("access.log"), LOG);
    assertRefused("other.db", "not a visitor store");
    assertRefused("access.log", "not a visitor store");
  }

  @Test
  void aDamagedSketchIsAnErrorThatNamesTheStore() throws Exception {
    add(store, "2025-01-01T00:00:00Z alice");
    execute("site.db", "UPDATE totals SET visitors = substr(visitors, 1, 12)");
    assertThatThrownBy(() -> totals(store))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("site.db");
    VisitorStore other = open("other.db", "UTC");
    assertThatThrownBy(() -> merge(other, store)).hasMessageContaining("site.db");
    assertThat(totals(other)).containsExactly(0L, 0L);
  }

  @Test
  void onlyItsOwnerMayReadIt() throws IOException {
    add(store, "2025-01-01T00:00:00Z alice");
    for (String name : new String[] {"site.db", "site.db-wal"}) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(name))))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void itsNameMayHoldWhatAUrlWouldTakeForOptions() throws IOException {
    VisitorStore odd = open("a b?mode=ro#%41.db", "UTC");
    add(odd, "2025-01-01T00:00:00Z alice");
    odd.close();
    assertThat(Files.size(folder.resolve("a b?mode=ro#%41.db"))).isPositive();
  }

  @Test
  void differingZonesAreRefused() throws IOException {
    VisitorStore berlin = open("berlin.db", "Europe/Berlin");
    assertThatThrownBy(() -> merge(store, berlin))
        .hasMessageContaining("its time zone is Europe/Berlin, not UTC;");
    assertThatThrownBy(() -> open("site.db", "Asia/Tokyo"))
        .hasMessageContaining("its time zone is UTC, not Asia/Tokyo;");
  }

  @Test
  void onlyANewStoreThatNobodyHasUsedIsDeletedWhenItIsAbandoned() throws IOException {
    VisitorStore second = open("site.db", "UTC");
    assertThat(store.abandon()).as("one that another has open").isFalse();
    add(second, "2025-01-01T00:00:00Z alice");
    second.close();
    assertThat(totals(open("site.db", "UTC"))).containsExactly(1L, 1L);

    VisitorStore filled = open("filled.db", "UTC");
    try (VisitorStore other = open("filled.db", "UTC")) {
      add(other, "2025-01-01T00:00:00Z alice");
    }
    assertThat(filled.abandon()).as("one that another has filled").isFalse();
    assertThat(totals(open("filled.db", "UTC"))).containsExactly(1L, 1L);

    open("earlier.db", "UTC").close();
    assertThat(open("earlier.db", "UTC").abandon()).as("one that was there before").isFalse();
    assertThat(open("unused.db", "UTC").abandon()).isTrue();
    assertThat(folder).isDirectoryNotContaining("glob:**unused*");
  }

  @Test
  void aReaderKeepsItsViewWhileAnotherConnectionWrites() throws IOException {
    VisitorStore other = open("site.db", "UTC");
    add(other, "2025-01-01T00:00:00Z alice");
    long seen =
        store.read(
            visits -> {
              assertThat(visits.revision()).isEqualTo(1);
              add(other, "2025-01-01T00:00:00Z bob");
              return visits.total(ALWAYS).visitors(0.95).value();
            });
    assertThat(seen).isEqualTo(1);
    assertThat(totals(store)).containsExactly(2L, 2L);
  }

  private void assertRefused(String name, String reason) throws IOException {
    byte[] before = Files.readAllBytes(folder.resolve(name));
    assertThatThrownBy(() -> open(name, "UTC")).hasMessage(folder.resolve(name) + ": " + reason);
    assertThat(folder.resolve(name)).hasBinaryContent(before);
  }

  private long ingestLog(VisitorStore into) throws IOException {
    Source log = Source.of(Files.writeString(folder.resolve("access.log"), LOG));
    return LogFixture.ingest(into, Columns.DEFAULT, log).hits();
  }

  private byte[] goldenStore() {
    try {
      try (VisitorStore made = open("made.db", "Europe/Berlin")) {
        ingestLog(made);
      }
      return Files.readAllBytes(folder.resolve("made.db"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
