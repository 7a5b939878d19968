package dev.headcount.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.server.Server;
import dev.headcount.server.ServerOptions;
import dev.headcount.testkit.RealRedis;
import dev.headcount.testkit.SelfSigned;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

class MigrateCommandTest {
  private static final byte[] BINARY = {0, (byte) 0xff, '\n'};

  @AutoClose private final RealRedis from = RealRedis.start();
  @AutoClose private final RealRedis to = RealRedis.start();
  @AutoClose private final Jedis source = new Jedis("127.0.0.1", from.port());
  @AutoClose private final Jedis target = new Jedis("127.0.0.1", to.port());
  @TempDir private Path folder;

  @Test
  void sketchesAndStringsArriveFromEveryDatabaseWithTheirTtls() {
    for (int i = 0; i < 2500; i++) {
      source.pfadd("page:" + i, ids(0, i % 1000 == 0 ? 9000 : i % 20));
    }
    source.set(BINARY, new byte[5 << 20]);
    source.set("damaged", "HYLL and then text");
    source.select(9);
    source.pfadd("day", "a", "b");
    source.expire("day", 5000);
    source.set("hits", "42");

    assertThat(migrate().result()).isEqualTo("2,504 copied, 0 merged, 0 unchanged, 0 skipped");
    assertThat(migrate().result()).isEqualTo("0 copied, 0 merged, 2,504 unchanged, 0 skipped");

    source.select(0);
    assertThat(target.dbSize()).isEqualTo(2502);
    for (int i = 0; i < 2500; i++) {
      assertThat(target.pfcount("page:" + i)).isEqualTo(source.pfcount("page:" + i));
    }
    assertThat(target.get(BINARY)).isEqualTo(new byte[5 << 20]);
    assertThat(target.get("damaged")).isEqualTo("HYLL and then text");
    target.select(9);
    assertThat(target.ttl("day")).isBetween(4700L, 5000L);
    assertThat(target.ttl("hits")).isEqualTo(-1);
  }

  @Test
  void aValkeyUrlMayNameItsDatabaseInItsQuery() {
    source.pfadd("other", "a");
    source.select(9);
    source.pfadd("day", "a", "b");

    Run run =
        Run.of(
            "migrate",
            "--from",
            "valkey://127.0.0.1:" + from.port() + "?db=9",
            "--to",
            "valkey://127.0.0.1:" + to.port() + "?db=3");

    assertThat(run.result()).startsWith("1 copied");
    target.select(3);
    assertThat(target.pfcount("day")).isEqualTo(2);
  }

  @Test
  void keysGoToHeadcountMergeWithWhatItHasAndComeBack() throws Exception {
    source.set(BINARY, BINARY);
    source.select(9);
    for (int i = 0; i < 1200; i++) {
      source.pfadd("page:" + i, ids(0, i % 100 == 0 ? 6000 : i % 20));
    }
    source.expire("page:1", 5000);
    try (var server = Server.start(new ServerOptions(folder).port(0));
        var ours = new Jedis("127.0.0.1", server.port())) {
      ours.select(9);
      ours.pfadd("page:0", ids(3000, 9000));
      assertThat(migrateTo(server.url()).result()).startsWith("1,200 copied, 1 merged");
      assertThat(migrateTo(server.url()).result()).contains("1,201 unchanged");
      Run back = Run.of("migrate", "--from", server.url(), "--to", to.url());
      assertThat(back.result()).isEqualTo("1,201 copied, 0 merged, 0 unchanged, 0 skipped");
    }
    assertThat(target.get(BINARY)).isEqualTo(BINARY);
    target.select(9);
    source.pfadd("page:0", ids(0, 9000));
    assertThat(source.keys("*")).allMatch(key -> target.pfcount(key) == source.pfcount(key));
    assertThat(target.ttl("page:1")).isBetween(4700L, 5000L);
  }

  @Test
  void setsAndBitmapsGoToHeadcountMergeWithWhatItHasAndComeBack() throws Exception {
    IntStream.range(0, 250)
        .forEach(i -> source.sadd("index:" + i, ids(0, i % 100 == 0 ? 5500 : 1 + i)));
    source.sadd(BINARY, BINARY, new byte[0], new byte[2 << 20]);
    source.setbit("active", 5_000_000, true);
    List.of("index:0", "index:1", "index:100", "index:200").forEach(key -> source.expire(key, 600));
    try (var server = Server.start(new ServerOptions(folder).port(0));
        var ours = new Jedis("127.0.0.1", server.port())) {
      ours.sadd("index:0", ids(5000, 6000));
      ours.expire("index:0", 9000);
      ours.sadd("index:100", "another");
      Run there = migrateTo(server.url());
      assertThat(there.result()).startsWith("250 copied, 2 merged");
      assertThat(there.err()).contains("1 key lost a TTL");
      assertThat(migrateTo(server.url()).result()).contains("252 unchanged");
      assertThat(Run.of("migrate", "--from", server.url(), "--to", to.url()).result())
          .startsWith("252 copied");
    }
    source.sadd("index:0", ids(5000, 6000));
    source.sadd("index:100", "another");
    assertThat(target.dbSize()).isEqualTo(252);
    assertThat(source.keys("index:*"))
        .allMatch(key -> target.smembers(key).equals(source.smembers(key)));
    assertThat(target.smismember(BINARY, BINARY, new byte[0], new byte[2 << 20]))
        .containsOnly(true);
    assertThat(target.bitpos("active", true)).isEqualTo(5_000_000);
    assertThat(target.ttl("index:0")).isBetween(8700L, 9000L);
    assertThat(List.of(target.ttl("index:1"), target.ttl("index:200")))
        .allMatch(ttl -> ttl > 300 && ttl <= 600);
    assertThat(target.ttl("index:100")).isEqualTo(-1);
  }

  @Test
  void aSetIsSkippedWhereTheTargetHoldsSomethingElseOrMayNotBeWritten() {
    List.of("open:list", "closed", "open:free").forEach(key -> source.sadd(key, "a"));
    source.expire("open:list", 600);
    target.rpush("open:list", "job");
    target.aclSetUser("ann", "on", ">pw", "+@all", "~open*");

    Run run = migrateTo("redis://ann:pw@127.0.0.1:" + to.port());

    assertThat(run.out())
        .contains("something else: \"open:list\"", "write it: \"closed\"", "1 copied");
    assertThat(target.keys("*")).containsOnly("open:list", "open:free");
    assertThat(target.ttl("open:list")).isEqualTo(-1);
  }

  @Test
  void anExistingSketchIsMergedAndKeepsTheLongerLife() {
    for (String key : List.of("ours", "theirs", "both")) {
      source.pfadd(key, ids(0, 6000));
      target.pfadd(key, ids(3000, 9000));
    }
    source.expire("ours", 600);
    target.expire("theirs", 600);
    source.expire("both", 9000);
    target.expire("both", 600);

    Run run = migrate();

    assertThat(run.result()).isEqualTo("0 copied, 3 merged, 0 unchanged, 0 skipped");
    assertThat(run.err()).contains("2 keys lost a TTL");
    source.pfadd("truth", ids(0, 9000));
    assertThat(target.keys("*")).hasSize(3);
    assertThat(target.pfcount("both")).isEqualTo(source.pfcount("truth"));
    assertThat(List.of(target.ttl("ours"), target.ttl("theirs"))).containsOnly(-1L);
    assertThat(target.ttl("both")).isBetween(8700L, 9000L);
    assertThat(migrate().err()).doesNotContain("TTL");
  }

  @Test
  void whatCannotBeCopiedWithoutOverwritingIsListedAndLeft() {
    source.rpush(BINARY, BINARY);
    source.hset("user\u001b[2J", "name", "Ann");
    source.set("hits", "1");
    target.set("hits", "2");
    source.pfadd("day", "a");
    target.sadd("day", "b");

    Run run = migrate("--list-skipped");

    assertThat(run.failure(1)).endsWith("4 keys did not arrive");
    assertThat(run.out().lines())
        .containsExactlyInAnyOrder(
            "skipped \"\\x00\\xff\\x0a\" in database 0: its type is list",
            "skipped \"user\\u001b[2J\" in database 0: its type is hash",
            "skipped \"hits\" in database 0: the target holds something else",
            "skipped \"day\" in database 0: the target holds something else",
            "0 copied, 0 merged, 0 unchanged, 4 skipped");
    assertThat(target.get("hits")).isEqualTo("2");
    assertThat(target.smembers("day")).containsExactly("b");
  }

  @Test
  void aTargetThatDropsSketchesFailsTheCheck() {
    source.pfadd("seed", ids(0, 3000));
    IntStream.range(0, 300).forEach(i -> source.copy("seed", "day:" + i, false));
    target.configSet("maxmemory-policy", "allkeys-random");
    target.configSet("maxmemory", "3mb");

    Run run = migrate();

    assertThat(run.failure(1)).contains("the target evicted");
    assertThat(run.out()).contains("unverified because it is gone", "\"day:");
  }

  @Test
  void aTargetThatDropsPlainStringsFailsToo() {
    IntStream.range(0, 400).forEach(i -> source.set("text:" + i, "x".repeat(10_000)));
    target.configSet(Map.of("maxmemory-policy", "allkeys-random", "maxmemory", "3mb"));

    assertThat(migrate().failure(1)).contains("the target evicted");
  }

  @Test
  void skippedKeysFailTheRunWithALineForEachCauseUnlessTheyAreNotSelected() {
    IntStream.range(0, 3000).forEach(i -> source.rpush("queue:" + i, "job"));
    source.pfadd("uv:monday", "a");
    source.select(2);
    source.set("hits", "1");
    target.select(2);
    target.set("hits", "2");

    Run all = migrate();

    assertThat(all.failure(1)).contains("3,001 keys did not arrive");
    assertThat(all.out())
        .hasLineCount(3)
        .contains(
            "3,000 skipped because its type is list: \"queue:",
            "1 skipped because the target holds something else: \"hits\" in database 2\n",
            "1 copied, 0 merged, 0 unchanged, 3,001 skipped");
    assertThat(migrate("--match", "uv:*").result()).endsWith("1 unchanged, 0 skipped");
  }

  @Test
  void aKeyThatAUserMayNotTouchIsSkippedAndTheOthersArrive() {
    for (String key : List.of("open", "hidden", "blind", "closed", "alone", "unread")) {
      source.pfadd(key, "a");
    }
    target.pfadd("alone", "b");
    source.aclSetUser(
        "ann", "on", ">pw", "+@all", "~open", "%W~blind", "~closed", "~alone", "~un*");
    target.aclSetUser("ann", "on", ">pw", "+@all", "~open*", "~alone", "%W~unread");
    String login = "redis://ann:pw@127.0.0.1:";

    Run run = Run.of("migrate", "--from", login + from.port(), "--to", login + to.port());

    assertThat(run.failure(1)).contains("5 keys did not arrive");
    assertThat(run.out())
        .contains("2 skipped because the source's user", "2 skipped because the target's user")
        .contains("1 unverified because the target's user", "1 copied");
    assertThat(target.pfcount("open")).isOne();
  }

  @Test
  void anEmptySourceIsSaidToBe() {
    assertThat(migrate()).extracting(Run::status, Run::err).contains(0, "The source is empty.\n");
    source.set("hits", "1");
    assertThat(migrate("--match", "uv:*").err()).isEqualTo("No key in the source matches uv:*\n");
  }

  @Test
  void aSentinelIsRefused() {
    source.set("hits", "1");
    try (RealRedis sentinel = from.startSentinel()) {
      for (String url : List.of(sentinel.url(), sentinel.url() + "/2")) {
        assertThat(Run.of("migrate", "--from", url, "--to", to.url()).failure(1))
            .contains("this is a Sentinel");
      }
      assertThat(migrateTo(sentinel.url()).failure(1)).contains("this is a Sentinel");
    }
  }

  @Test
  void aReplicaIsASourceOnlyOnceItHasSynced() {
    source.set("hits", "1");
    source.configSet(Map.of("requirepass", "pw", "repl-diskless-sync-delay", "0"));
    try (var replica = RealRedis.start("--replicaof", "127.0.0.1", "" + from.port());
        var client = new Jedis("127.0.0.1", replica.port())) {
      Object[] fromReplica = {"migrate", "--from", replica.url(), "--to", to.url()};
      assertThat(Run.of(fromReplica).failure(1)).contains("this replica has not finished");

      client.configSet("masterauth", "pw");
      replica.awaitOutput("Finished with success");
      assertThat(Run.of(fromReplica).result()).startsWith("1 copied");
      assertThat(Run.of("migrate", "--from", to.url(), "--to", replica.url()).failure(1))
          .contains("this is a replica");

      from.process().destroyForcibly();
      replica.awaitOutput("Caching the disconnected master state");
      assertThat(Run.of(fromReplica).err()).contains("is cut off", "Every key arrived");
    }
  }

  @Test
  void aSourceWhoseInfoListsNoKeyspaceIsScanned() throws IOException {
    source.pfadd("day", "a");
    source.select(15);
    source.set("hits", "1");
    try (var hosted = new HostedRedis(from)) {
      assertThat(Run.of("migrate", "--from", hosted.url() + "/15", "--to", to.url()).result())
          .startsWith("1 copied");
      assertThat(Run.of("migrate", "--from", hosted.url(), "--to", to.url()).result())
          .startsWith("1 copied, 0 merged, 1 unchanged");
    }
  }

  @Test
  void aShardedServiceIsMergedIntoAndRead() throws IOException {
    List<String> keys = List.of("day", "{site}:day", "a{b", "a}b", "{}day", "}{", "");
    try (var shards = RealRedis.startSharded();
        var hosted = new HostedRedis(shards);
        var client = new Jedis("127.0.0.1", shards.port())) {
      for (String key : keys) {
        source.pfadd(key, "a");
        client.pfadd(key, "b");
      }
      assertThat(migrateTo(hosted.url()).result()).startsWith("0 copied, 7 merged");
      assertThat(Run.of("migrate", "--from", hosted.url(), "--to", to.url()).result())
          .startsWith("7 copied");
      assertThat(keys).allMatch(key -> target.pfcount(key) == 2);
    }
  }

  @Test
  void oneDatabaseCanGoToAnother() {
    source.set("left", "behind");
    source.select(2);
    source.pfadd("day", "a");

    Run.of("migrate", "--from", from.url() + "/2", "--to", to.url() + "/5").result();

    assertThat(target.info("keyspace")).contains("db5:keys=1").doesNotContain("db0", "db2");
    assertThat(Run.of("migrate", "--from", from.url(), "--to", to.url() + "/5").failure(2))
        .contains("the source's must too");
  }

  @Test
  void aTargetWithTooFewDatabasesOrAClusterNodeIsRefusedBeforeAnyWrite() {
    source.set("first", "1");
    source.select(9);
    source.set("last", "1");
    try (var small = RealRedis.start("--databases", "4");
        var client = new Jedis("127.0.0.1", small.port())) {
      assertThat(Run.of("migrate", "--from", from.url(), "--to", small.url()).failure(1))
          .contains("keys in database 9");
      assertThat(client.dbSize()).isZero();
    }
    String busPort = String.valueOf(RealRedis.freePort());
    try (var node = RealRedis.start("--cluster-enabled", "yes", "--cluster-port", busPort)) {
      assertThat(Run.of("migrate", "--from", node.url(), "--to", to.url()).failure(1))
          .contains("Redis Cluster");
    }
  }

  @Test
  void passwordsComeFromUrlsFilesOrTheEnvironmentAndAreNeverShown() throws Exception {
    source.pfadd("day", "a");
    source.configSet("requirepass", "s3cret");
    target.configSet("requirepass", "hunter2");
    Path file = Files.writeString(folder.resolve("password"), "\uFEFFhunter2\r\n");
    String login = "redis://:s3cret@127.0.0.1:" + from.port();

    assertThat(migrate().failure(1)).contains("the server needs a password");
    assertThat(Run.of("migrate", "--from", login, "--to", to.url(), login).failure(2))
        .doesNotContain("s3cret");
    assertThat(migrate("--from-password-file", file).failure(1))
        .contains(from.url(), "WRONGPASS")
        .doesNotContain("hunter2");
    ProcessBuilder command = Run.process("migrate", "--from", login, "--to", to.url());
    command.environment().put("HEADCOUNT_TO_PASSWORD", "hunter2");
    assertThat(new String(command.start().getInputStream().readAllBytes(), UTF_8))
        .startsWith("1 copied");
    Run again = Run.of("migrate", "--from", login, "--to", to.url(), "--to-password-file", file);
    assertThat(again.result()).contains("1 unchanged");
    Files.writeString(file, "hunter2", UTF_16);
    assertThat(migrate("--to-password-file", file).failure(1))
        .endsWith(file + ": this looks like UTF-16; save a password file as UTF-8");
  }

  @Test
  void tlsNeedsATrustedCertificateForTheHostNamed() throws Exception {
    source.pfadd("day", "a");
    Path certificate = SelfSigned.in(folder).certificate();
    int port = RealRedis.freePort();
    target.configSet(
        Map.of(
            "tls-cert-file", certificate.toString(),
            "tls-key-file", folder.resolve("key.pem").toString(),
            "tls-auth-clients", "no",
            "tls-port", String.valueOf(port)));
    String named = "rediss://localhost:" + port;
    String unnamed = "rediss://127.0.0.1:" + port;

    assertThat(migrateTo(named).failure(1)).contains("TLS failed");
    assertThat(migrateTo(unnamed, "--to-cacert", certificate).failure(1)).contains("TLS failed");
    assertThat(migrateTo("redis://localhost:" + port).failure(1)).contains("use rediss://");
    assertThat(migrateTo(named, "--to-cacert", folder.resolve("key.pem")).failure(1))
        .contains("cannot read the PEM certificates");
    assertThat(migrateTo(named, "--to-cacert", certificate).result()).startsWith("1 copied");
  }

  private Run migrate(Object... options) {
    return migrateTo(to.url(), options);
  }

  private Run migrateTo(String url, Object... options) {
    var args = new ArrayList<Object>(List.of("migrate", "--from", from.url(), "--to", url));
    args.addAll(List.of(options));
    return Run.of(args.toArray());
  }

  private static String[] ids(int from, int to) {
    return IntStream.range(from, to).mapToObj(String::valueOf).toArray(String[]::new);
  }
}
