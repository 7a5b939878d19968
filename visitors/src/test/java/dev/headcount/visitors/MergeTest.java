package dev.headcount.visitors;

import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.input.InputSettings;
import dev.headcount.input.Source;
import dev.headcount.visitors.ingest.Follower;
import dev.headcount.visitors.ingest.Ingest;
import dev.headcount.visitors.store.VisitorStore;
import dev.headcount.visitors.store.VisitorStore.MergeOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** After any restore or clone, a merge keeps every visitor and counts each hit once. */
class MergeTest extends LogFixture {
  private VisitorStore central;

  @BeforeEach
  void openCentral() throws IOException {
    central = open("central.db", "UTC");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 300, 5000})
  void aRestoredStoreLosesNoNewVisitor(int size) throws IOException {
    ingest(append("access.log", lines(0, size)));
    byte[] backup = backUp();
    ingest(append("access.log", lines(size, 2 * size)));
    merge(central, store);
    restore(backup);
    ingest(Files.writeString(folder.resolve("access.log"), lines(0, size) + lines(60_000, 60_001)));
    assertThat(merge(central, store)).isEqualTo(1);
    assertThat(merge(central, store)).isZero();
    assertHolds(central, lines(0, 2 * size) + lines(60_000, 60_001));
  }

  @Test
  void aForgottenDimensionComesBackOnAllDays() throws IOException {
    VisitorStore source = open("source.db", "UTC");
    add(source, "2025-03-01T00:00:00Z a / mail", "2025-03-02T00:00:00Z b / mail");
    merge(store, source);
    store.write(transaction -> transaction.forgetDimensions(Set.of("channel")));
    add(source, "2025-03-02T00:00:00Z c / mail");
    assertThat(merge(store, source)).isEqualTo(1);
    assertThat(top(store, "channel")).isEqualTo(Map.of("mail", 3L));
  }

  @Test
  void postedEventsSurviveARestoreToo() throws IOException {
    add(store, "2025-01-01T00:00:00Z a / x");
    byte[] backup = backUp();
    add(store, "2025-01-01T00:00:00Z b / x", "2025-01-01T00:00:00Z c / x");
    merge(central, store);
    restore(backup);
    add(store, "2025-01-01T00:00:00Z d / x");
    assertThat(merge(central, store)).isEqualTo(1);
    assertThat(totals(central)).containsExactly(4L, 4L);
    assertThat(top(central, "page")).containsEntry("/", 4L);
  }

  @Test
  void storesThatReadOneLogAtTheirOwnPaceAndAreRestoredCountItOnce() throws IOException {
    var random = new Random(1);
    for (int step : new int[] {5, 3000}) {
      central = open(step + "-central.db", "UTC");
      VisitorStore other = open(step + "-other.db", "UTC");
      int first = step == 5 ? 50_000 : 0;
      int end = first;
      byte[] backup = backUp();
      for (int round = 0; round < 25; round++) {
        int next = end + 1 + random.nextInt(step);
        Source log = Source.of(append(step + ".log", day(end, next)));
        end = next;
        ingest(random.nextInt(3) == 0 ? other : store, Columns.DEFAULT, log);
        switch (random.nextInt(5)) {
          case 0 -> backup = backUp();
          case 1 -> restore(backup);
          case 2 -> merge(central, other);
          default -> merge(central, store);
        }
      }
      ingest(folder.resolve(step + ".log"));
      merge(central, store);
      assertThat(merge(central, other) + merge(central, store)).isZero();
      assertHolds(central, day(first, end));
      store.close();
      Files.delete(folder.resolve("site.db"));
      store = open("site.db", "UTC");
    }
  }

  @Test
  void clonesThatGoTheirOwnWaysKeepTheirHitsAndShareTheEarlierOnes() throws IOException {
    ingest(append("access.log", lines(0, 4000)));
    Files.write(folder.resolve("clone.db"), backUp());
    VisitorStore clone = open("clone.db", "UTC");
    append("clone.log", lines(0, 4000));
    for (int round = 0; round < 3; round++) {
      ingest(append("access.log", lines(10_000 + 700 * round, 10_700 + 700 * round)));
      ingest(
          clone,
          Columns.DEFAULT,
          Source.of(append("clone.log", lines(20_000 + round, 20_001 + round))));
      merge(central, store);
      merge(central, clone);
    }
    assertHolds(central, lines(0, 4000) + lines(10_000, 12_100) + lines(20_000, 20_003));
    assertThat(central.<List<?>>bookmarks(all -> all.between(0, Long.MAX_VALUE))).hasSize(2);
  }

  @Test
  void aLogThatOneStoreReadWholeAndAnotherInPiecesCountsOnce() throws IOException {
    ingest(append("access.log", lines(0, 9000)));
    ingest(
        central,
        Columns.DEFAULT,
        Source.of(append("1.log", lines(0, 3000))),
        Source.of(append("2.log", lines(5000, 9000))));
    assertThat(merge(central, store)).isEqualTo(2000);
    assertThat(merge(store, central)).isZero();
    assertHolds(central, lines(0, 9000));
  }

  @Test
  void aDimensionThatOnlyTheShorterReadingHasIsKept() throws IOException {
    ingest(
        append("access.log", lines(0, 50)),
        new Columns(null, List.of(), Map.of("status", "status")));
    ingest(central, Columns.DEFAULT, Source.of(append("access.log", lines(50, 60))));
    assertThat(merge(central, store)).isZero();
    assertThat(top(central, "status")).containsEntry("200", 50L);
  }

  @Test
  void logsThatOnlyPartlyOverlapAreRefusedUntilTheUserDecides() throws IOException {
    ingest(append("a.log", lines(0, 6000)));
    ingest(central, Columns.DEFAULT, Source.of(append("b.log", lines(3000, 9000))));
    assertThatThrownBy(() -> merge(central, store))
        .hasMessageContainingAll("site.db", "central.db", "one log", "2025-03-03", "allow-overlap");
    assertHolds(central, lines(3000, 9000));
    VisitorStore copy = open("copy.db", "UTC");
    merge(copy, central);
    assertThat(central.merge(store, new MergeOptions(false, true))).isEqualTo(6000);
    assertThat(merge(central, store)).isZero();
    copy.write(transaction -> transaction.forget(LocalDate.of(2025, 3, 3), null));
    merge(copy, store);
    assertHolds(copy, lines(0, 6000));
  }

  @Test
  void twoHostsWhoseLogsStartAlikeBothCount() throws IOException {
    ingest(append("a.log", lines(0, 30) + lines(100, 200)));
    ingest(central, Columns.DEFAULT, Source.of(append("b.log", lines(0, 30) + lines(200, 210))));
    assertThat(merge(central, store)).isEqualTo(130);
  }

  @Test
  void whatAServerCountsAfterADayWasForgottenIsNew() throws IOException {
    var ingest = new Ingest(store, InputSettings.defaults(), Columns.DEFAULT, null);
    var follower =
        closing(new Follower(ingest, append("access.log", lines(0, 200)), CLOCK, note -> {}));
    follower.poll();
    add(store, "2025-03-03T00:00:00Z a", "2025-03-03T00:00:00Z b");
    merge(central, store);
    open("site.db", "UTC").write(transaction -> transaction.forget(null, null));
    append("access.log", lines(200, 250));
    follower.poll();
    add(store, "2025-03-03T00:00:00Z c");
    assertThat(merge(central, store)).isEqualTo(51);
    assertThat(totals(central)).containsExactly(253L, 253L);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 2000})
  void aStoreThatStoppedWithinARowFitsOneThatReadOn(int rows) throws IOException {
    var text = new StringBuilder("time,visitor\n");
    for (int row = 0; row < rows; row++) {
      text.append(1_735_689_600 + row).append(",u").append(row % 100).append('\n');
    }
    ingest(append("a.csv", text + "2025-01-01,ali"));
    ingest(central, Columns.DEFAULT, Source.of(append("a.csv", "ce\n")));
    merge(central, store);
    ingest(folder.resolve("a.csv"));
    merge(central, store);
    assertThat(totals(central)).containsExactly(Math.min(rows, 100) + 1L, rows + 1L);
  }

  @Test
  void daysThatTheRetentionDeletedDoNotComeBack() throws IOException {
    ingest(append("access.log", day(0, 2000)));
    merge(central, store);
    central.write(transaction -> transaction.dropBefore(LocalDate.of(2025, 3, 11)));
    assertThat(merge(central, store)).isZero();
    assertThat(totals(central).get(1)).isEqualTo(1000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT ON pieces WHEN NEW.day = 20158 AND NEW.dimension = 'page'",
        "INSERT ON totals WHEN NEW.level = 3 AND NEW.cell = 20158",
        "DELETE ON settings"
      })
  void aMergeThatFailsMidwayIsFinishedByTheNext(String failing) throws Exception {
    ingest(append("access.log", day(0, 500)));
    merge(central, store);
    ingest(central, Columns.DEFAULT, Source.of(append("copy.log", day(0, 1500))));
    ingest(append("access.log", day(500, 3500)));
    var stepwise = new MergeOptions(false, false, Duration.ZERO);
    execute(
        "central.db",
        "CREATE TRIGGER failing BEFORE " + failing + " BEGIN SELECT RAISE(ABORT, 'no room'); END");
    assertThatThrownBy(() -> central.merge(store, stepwise)).hasMessageContaining("no room");
    assertThat(central.unfinishedMerge()).hasValue(folder.resolve("site.db").toString());
    execute("central.db", "DROP TRIGGER failing");
    ingest(central, Columns.DEFAULT, Source.of(append("copy.log", day(1500, 3600))));
    central.merge(store, stepwise);
    assertThat(central.unfinishedMerge()).isEmpty();
    assertHolds(central, day(0, 3600));
  }

  @ParameterizedTest
  @ValueSource(ints = {1200, 1800})
  void aFailedMergeOfOverlappingLogsLosesNoHitOfEither(int split) throws Exception {
    ingest(append("a.log", day(0, split)));
    ingest(central, Columns.DEFAULT, Source.of(append("b.log", day(split - 100, 3000))));
    var stepwise = new MergeOptions(false, true, Duration.ZERO);
    execute(
        "central.db",
        "CREATE TRIGGER failing BEFORE INSERT ON pieces BEGIN SELECT RAISE(ABORT, 'no room'); END");
    assertThatThrownBy(() -> central.merge(store, stepwise)).hasMessageContaining("no room");
    execute("central.db", "DROP TRIGGER failing");
    assertThat(central.merge(store, stepwise)).isEqualTo(split);
    assertThat(merge(central, store)).isZero();
    assertHolds(central, day(0, 3000) + day(split - 100, split));
  }

  @Test
  void anotherWriterGetsItsTurnDuringAMerge() throws Exception {
    ingest(append("access.log", day(0, 9000)));
    VisitorStore poster = open("central.db", "UTC");
    var merging =
        new FutureTask<>(() -> central.merge(store, new MergeOptions(false, false, Duration.ZERO)));
    new Thread(merging).start();
    int posts = 0;
    int midway = 0;
    for (; !merging.isDone(); posts++) {
      boolean hasBegun = poster.unfinishedMerge().isPresent();
      add(poster, "2025-03-12T10:00:00Z poster / x");
      midway += hasBegun && poster.unfinishedMerge().isPresent() ? 1 : 0;
      Thread.sleep(2);
    }
    assertThat(merging.get()).isEqualTo(9000);
    assertThat(midway).isPositive();
    assertThat(totals(central).get(1)).isEqualTo(9000 + posts);
  }

  /** A thousand lines a day, from the tenth of March to the last. */
  private static String day(int first, int end) {
    var text = new StringBuilder();
    for (int n = first; n < end; n++) {
      text.append(
          lines(n, n + 1)
              .replace("03/Mar", Math.min(31, 10 + n / 1000) + "/Mar")
              .replace("GET /", "GET /" + n % 7));
    }
    return text.toString();
  }

  private byte[] backUp() throws IOException {
    store.close();
    byte[] bytes = Files.readAllBytes(folder.resolve("site.db"));
    store = open("site.db", "UTC");
    return bytes;
  }

  private void restore(byte[] backup) throws IOException {
    store.close();
    Files.write(folder.resolve("site.db"), backup, TRUNCATE_EXISTING);
    store = open("site.db", "UTC");
  }

  /** Compares with a new store that reads just these lines. */
  private void assertHolds(VisitorStore tested, String lines) throws IOException {
    var file = Files.writeString(Files.createTempFile(folder, "truth", ".log"), lines);
    VisitorStore truth = open(file.getFileName() + ".db", "UTC");
    assertThat(ingest(truth, Columns.DEFAULT, Source.of(file)).hits())
        .isEqualTo(lines.lines().count());
    assertThat(tested.<Audience>read(visits -> visits.total(ALWAYS)))
        .isEqualTo(truth.read(visits -> visits.total(ALWAYS)));
    assertThat(ranked(tested, "page", ALWAYS, 10)).isEqualTo(ranked(truth, "page", ALWAYS, 10));
  }
}
