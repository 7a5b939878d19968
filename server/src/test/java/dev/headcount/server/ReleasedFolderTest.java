package dev.headcount.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.RedisFormat;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The files of these tests were written by 0.1.0, in format 1, and by 0.2.0, in format 2. */
class ReleasedFolderTest extends ServerFixture {
  private static final String SNAPSHOT = "headcount.snapshot";
  private static final String LOG = "headcount-00000002.log";
  private static final String SETTINGS = "headcount.settings";

  @Test
  void stringsAndSketchesOpenWhole() throws IOException {
    install("v1-", SNAPSHOT, LOG);
    var union = HyperLogLog.create(RedisFormat.PRECISION, 0);
    IntStream.range(0, 5000).forEach(union::add);
    Stream.of("a", "b", "c", "d").forEach(union::add);
    start();
    assertThat(
            wire.pipeline("PFCOUNT tiny", "PFCOUNT both", "TTL brief", "MGET text other", "DBSIZE"))
        .containsExactly(":4", ":" + union.estimate().value(), ":100", "*[$abc, $abc]", ":6");
  }

  /** The folder has every kind of record, and the replies are that release's own. */
  @Test
  void everyKindOfRecordOpensWholeAndOutlastsTheUpgrade() throws IOException {
    install("v1-all-", SNAPSHOT, LOG);
    byte[] older = Files.readAllBytes(folder.resolve(SNAPSHOT));
    start();
    assertReplies("v1-all-");
    wire.pipeline("SELECT 5", "SET newer 1");
    start();
    assertReplies("v1-all-");
    await(() -> !Files.exists(folder.resolve(LOG)));
    start();
    assertReplies("v1-all-");
    assertThat(wire.pipeline("SELECT 5", "GET newer")).endsWith("$1");
    assertThat(folder.resolve(SNAPSHOT))
        .content(ISO_8859_1)
        .isNotEqualTo(new String(older, ISO_8859_1));
    assertThat(warnings).isEmpty();
  }

  /**
   * The keys named "saved" are in the snapshot, and those named "logged" in the log. Redis gave the
   * same replies after the same commands and script, apart from those about filters and settings.
   */
  @Test
  void aPrimaryOfFormat2OpensWholeAndItsReplicaMayResume() throws IOException {
    install("v2-primary-", SNAPSHOT, LOG, SETTINGS);
    start();
    assertReplies("v2-primary-");
    Wire replica = connect();
    replica.ask("REPLCONF capa eof capa headcount");
    assertThat(replica.ask("PSYNC 81b433c7f3e9fbe88403edadd221576bc3fb3eb4 111"))
        .startsWith("+CONTINUE");
    // A server that stops would wait for it to catch up.
    assertThat(wire.ask("CLIENT KILL TYPE replica")).isEqualTo(":1");
    wire.ask("SAVE");
    start();
    assertReplies("v2-primary-");
    assertThat(warnings).isEmpty();
  }

  /** It followed the keys {@code v:*} of a Redis, among which were a list and then a hash. */
  @Test
  void aReplicaOfFormat2KnowsWhatItLacksAndWhereToResume() throws IOException {
    install("v2-replica-", SNAPSHOT, LOG, SETTINGS);
    try (var silentPrimary = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      start(Group.following(silentPrimary.getLocalPort()));
      assertThat(wire.pipeline("PFCOUNT v:saved", "SMEMBERS v:logged", "DBSIZE"))
          .containsExactly(":2", "*[$a]", ":2");
      assertThat(wire.ask("INFO replication").lines())
          .contains(
              "passed_over_list:1",
              "passed_over_hash:1",
              "master_replid:6efdfbe8e6d6c44c50e821cd7bc76ba06aa635e6",
              "slave_repl_offset:135");
      stop();
    }
  }

  @Test
  void aBackupIsRestoredInANewFolder() throws IOException {
    install("v1-", SNAPSHOT);
    start();
    wire.ask("PFADD tiny e");
    start();
    assertThat(wire.pipeline("PFCOUNT tiny", "DBSIZE")).containsExactly(":4", ":3");
  }

  @Test
  void aBackupIsNotMixedWithANewerLog() throws IOException {
    start();
    wire.pipeline("SET a 1", "SAVE");
    stop();
    install("v1-", SNAPSHOT);
    assertThatThrownBy(this::start).hasMessageContaining("may be another server's");
  }

  private void assertReplies(String prefix) throws IOException {
    for (String line : new String(golden(prefix + "replies.txt"), ISO_8859_1).lines().toList()) {
      String[] parts = line.split(" => ", 2);
      assertThat(wire.ask(parts[0])).as(parts[0]).isEqualTo(parts[1]);
    }
  }

  private void install(String prefix, String... names) throws IOException {
    for (String name : names) {
      Files.write(folder.resolve(name), golden(prefix + name + ".bin"));
    }
  }

  private static byte[] golden(String name) throws IOException {
    try (InputStream in = ReleasedFolderTest.class.getResourceAsStream("/golden/" + name)) {
      return in.readAllBytes();
    }
  }
}
