package dev.headcount.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.server.ServerOptions.Sync;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.RedisFormat;
import dev.headcount.testkit.Golden;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartTest extends ServerFixture {
  private static final int HEADER_BYTES = 20;

  @ParameterizedTest
  @ValueSource(strings = {"64mb", "1kb"})
  void randomCommandsLeaveTheSameKeysAfterARestart(String compactAfter) throws IOException {
    var commands = new RandomCommands(compactAfter.length());
    start(options -> options.sync(Sync.EVERYSEC).compactAfter(compactAfter));
    for (int round = 0; round < 12; round++) {
      for (int i = 0; i < 300; i++) {
        wire.call(commands.next());
      }
      List<String> before = contents(connect());
      start(options -> options.sync(Sync.EVERYSEC).compactAfter(compactAfter));
      assertThat(contents(wire)).isEqualTo(before);
      wire.ask("SELECT 0");
    }
    assertThat(warnings).isEmpty();
  }

  @Test
  void aKeyThatExpiredStaysGoneAndOneThatWasExtendedStays() throws IOException {
    start();
    wire.pipeline(
        "PFADD gone a",
        "PEXPIRE gone 10",
        "PFADD kept a",
        "PEXPIRE kept 10",
        "PFADD kept b",
        "PERSIST kept",
        "SET later 1 EX 100");
    millis.addAndGet(20);
    wire.pipeline("PFMERGE union gone kept", "PFADD gone z");
    start();
    assertThat(
            wire.pipeline("PFCOUNT gone", "TTL gone", "PFCOUNT kept", "PFCOUNT union", "TTL later"))
        .containsExactly(":1", ":-1", ":2", ":2", ":100");
    stop();
    millis.addAndGet(100_000);
    start();
    assertThat(wire.ask("EXISTS later")).isEqualTo(":0");
  }

  @Test
  void anEditOfASketchsBytesKeepsTheCountThatWasCached() throws IOException {
    start();
    wire.pipeline("PFADD k a b c", "PFCOUNT k", "APPEND k x");
    String before = wire.ask("GET k");
    start();
    assertThat(wire.ask("GET k")).isEqualTo(before);
  }

  @Test
  void aTornOrPaddedEndIsDroppedWithAWarningAndWithItsWholeTransaction() throws IOException {
    start();
    wire.ask("SET a 1");
    int whole = (int) Files.size(log(1));
    wire.pipeline("MULTI", "SET a 2", "SET b 2", "EXEC");
    stop();
    byte[] log = Files.readAllBytes(log(1));
    for (int length = whole + 1; length < log.length; length++) {
      Files.write(log(1), Arrays.copyOf(Arrays.copyOf(log, length), length + length % 2 * 70_000));
      warnings.clear();
      start();
      assertThat(wire.ask("MGET a b")).isEqualTo("*[$1, $-1]");
      assertThat(warnings).singleElement().asString().endsWith("from offset " + whole);
      stop();
    }
  }

  @Test
  void aCommitOfManyFramesCountsOnlyWhenWhole() throws IOException {
    start();
    wire.call("MSET", "a", 1, "b", "x".repeat(1_000_000));
    start();
    assertThat(wire.ask("STRLEN b")).isEqualTo(":1000000");
    stop();
    Files.write(log(1), Arrays.copyOf(Files.readAllBytes(log(1)), 900_000));
    start();
    assertThat(wire.ask("DBSIZE")).isEqualTo(":0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"headcount-00000002.log", "headcount.snapshot"})
  void anyChangedByteStopsTheStartNamesTheOffsetAndIsLeftAlone(String name) throws IOException {
    start();
    wire.pipeline("SET a 1", "SAVE", "SET b 1");
    wire.ask("SET c 1");
    stop();
    Path file = folder.resolve(name);
    byte[] sound = Files.readAllBytes(file);
    for (int at = 8; at < sound.length; at++) {
      byte[] damaged = sound.clone();
      damaged[at] ^= 0x10;
      Files.write(file, damaged);
      int changed = at;
      assertThatThrownBy(this::start)
          .hasMessageContaining(name + " is damaged at offset ")
          .satisfies(
              e ->
                  assertThat(Integer.parseInt(e.getMessage().replaceAll(".*offset (\\d+).*", "$1")))
                      .isBetween(changed - 40, changed));
      assertThat(file).hasBinaryContent(damaged);
    }
  }

  @Test
  void repairKeepsWhatPrecedesTheDamageAndSetsTheRestAside() throws IOException {
    start();
    wire.ask("SET a 1");
    int second = (int) Files.size(log(1));
    wire.ask("SET b 1");
    wire.ask("SET c 1");
    stop();
    byte[] damaged = Files.readAllBytes(log(1));
    damaged[second + 2] ^= 1;
    Files.write(log(1), damaged);
    assertThatThrownBy(this::start).hasMessageContainingAll("offset " + second, "--repair");

    start(options -> options.repair(true));
    wire.ask("SET d 1");
    start();
    assertThat(wire.ask("MGET a b c d")).isEqualTo("*[$1, $-1, $-1, $1]");
    assertThat(folder.resolve("headcount-00000001.log.damaged")).hasBinaryContent(damaged);
  }

  @Test
  void repairKeepsTheSoundPartOfASnapshotThatWasCutShort() throws IOException {
    start();
    wire.pipeline(IntStream.range(0, 9000).mapToObj(i -> "SET " + i + " 1").toArray(String[]::new));
    wire.pipeline("SAVE", "SET after 1");
    stop();
    byte[] whole = Files.readAllBytes(snapshot());
    Files.write(snapshot(), Arrays.copyOf(whole, whole.length * 2 / 3));
    assertThatThrownBy(this::start).hasMessageContaining("it ends too soon");

    start(options -> options.repair(true));
    assertThat(wire.number("DBSIZE")).isBetween(2000L, 6000L);
    assertThat(folder.resolve("headcount-00000002.log.damaged")).exists();
  }

  @Test
  void aMissingSnapshotIsNoticed() throws IOException {
    start();
    wire.pipeline("SET a 1", "SAVE");
    stop();
    Files.delete(snapshot());
    assertThatThrownBy(this::start).hasMessageContaining("is missing");
  }

  @Test
  void aDeletedLogIsNoticedUntilRepaired() throws IOException {
    start();
    wire.pipeline("SET a 1", "SAVE", "SET b 1");
    stop();
    Files.delete(log(2));
    assertThatThrownBy(this::start).hasMessageContainingAll("00000002.log", "is missing");
    start(options -> options.repair(true));
    assertThat(wire.ask("MGET a b")).isEqualTo("*[$1, $-1]");
  }

  @Test
  void shortRecordsThatAreSlowToReplayBringCompactionForward() throws IOException {
    start(options -> options.compactAfter("1mb"));
    wire.pipeline("CMS.INITBYDIM a 100000 1", "CMS.INITBYDIM sum 100000 1");
    for (int i = 0; i < 30; i++) {
      assertThat(wire.ask("CMS.MERGE sum 2 a a")).isEqualTo("+OK");
    }
    await(() -> Files.exists(snapshot()));
  }

  @Test
  void aSnapshotCopiedFromARunningServerRestoresIt(@TempDir Path restored) throws Exception {
    start(options -> options.sync(Sync.EVERYSEC).compactAfter("1kb"));
    var writers = new Writers();
    writers.start(server.port());
    writers.awaitProgress();
    long[] acknowledged = writers.acknowledged();
    assertThat(wire.ask("SAVE")).isEqualTo("+OK");
    try (var in = Files.newInputStream(snapshot())) {
      Files.copy(in, restored.resolve("headcount.snapshot"));
    }
    try (var copy = Server.start(new ServerOptions(restored).port(0));
        var client = new Wire(copy.port())) {
      assertThat(Writers.countLost(client, acknowledged)).isZero();
    }
    stop();
    writers.awaitHangUp();
  }

  @Test
  void filesOfVersionOneOpenAndANewerVersionIsRefusedUntouched() throws IOException {
    start();
    fill(wire, "dense", 0, 5000);
    wire.pipeline(
        "PFADD tiny a b c",
        "SET brief 1 EX 100",
        "SAVE",
        "SET flushed 1",
        "MOVE flushed 2",
        "SELECT 2",
        "FLUSHDB",
        "SELECT 0",
        "PFADD tiny d",
        "PFMERGE both tiny dense",
        "APPEND text abc",
        "COPY text twin",
        "RENAME twin other",
        "SET gone 1",
        "DEL gone");
    stop();
    for (Path file : List.of(snapshot(), log(2))) {
      byte[] written = Files.readAllBytes(file);
      Files.write(file, Golden.bytes("v1-" + file.getFileName() + ".bin", () -> written));
    }
    String both = ":" + countOf(5000, "a", "b", "c", "d");
    start();
    assertThat(
            wire.pipeline("PFCOUNT tiny", "PFCOUNT both", "TTL brief", "MGET text other", "DBSIZE"))
        .containsExactly(":4", both, ":100", "*[$abc, $abc]", ":6");
    stop();

    byte[] newer = Files.readAllBytes(log(2));
    newer[7] = 2;
    Files.write(log(2), newer);
    assertThatThrownBy(() -> start(options -> options.repair(true)))
        .hasMessageContaining("format version 2, which needs a newer Headcount");
    assertThat(log(2)).hasBinaryContent(newer);
  }

  @Test
  void compactionLeavesOnePrivateSnapshotAndAnEmptyLog() throws IOException {
    start();
    wire.pipeline("SET a 1", "SAVE", "SET a 2", "SAVE");
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder(
            "headcount.lock", "headcount.snapshot", "headcount-00000003.log");
    assertThat(log(3)).hasSize(HEADER_BYTES);
    for (Path file : List.of(snapshot(), log(3))) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void twoServersCannotShareAFolder() throws IOException {
    start();
    assertThatThrownBy(() -> Server.start(new ServerOptions(folder).port(0)))
        .hasMessageContaining("in use by another server");
    assertThat(wire.ask("SET k 1")).isEqualTo("+OK");
  }

  private static long countOf(int numbers, String... others) {
    var sketch = HyperLogLog.create(RedisFormat.PRECISION, 0);
    IntStream.range(0, numbers).forEach(sketch::add);
    Stream.of(others).forEach(sketch::add);
    return sketch.estimate().value();
  }

  /**
   * Every key's bytes and expiry time. Counting first evens out the caches, which are not logged.
   */
  private static List<String> contents(Wire client) {
    List<String> contents = new ArrayList<>();
    for (int db = 0; db < 2; db++) {
      client.call("SELECT", db);
      contents.add(client.ask("DBSIZE"));
      for (String key : Stream.concat(RandomCommands.KEYS.stream(), Stream.of("s", "n")).toList()) {
        contents.add(client.call("PFCOUNT", key));
        contents.add(client.call("GET", key));
        contents.add(client.call("PEXPIRETIME", key));
      }
    }
    return contents;
  }

  private Path snapshot() {
    return folder.resolve("headcount.snapshot");
  }

  private Path log(int generation) {
    return folder.resolve("headcount-0000000" + generation + ".log");
  }
}
