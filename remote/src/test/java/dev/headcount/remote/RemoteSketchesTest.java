package dev.headcount.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headcount.sketch.HyperLogLog;
import dev.headcount.testkit.RealRedis;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class RemoteSketchesTest {
  @AutoClose private final RealRedis redis = RealRedis.start();
  @AutoClose private final Jedis client = new Jedis("127.0.0.1", redis.port());
  @AutoClose private final RemoteSketches remote = connect(redis.url());

  RemoteSketchesTest() throws IOException {}

  @Test
  void keysAreReadWithTheCountsThatRedisGives() throws IOException {
    for (int day = 0; day < 600; day++) {
      client.pfadd("día:" + day, ids(0, day == 7 ? 20_000 : day % 50));
    }
    client.set("other", "text");
    Map<String, HyperLogLog> days = remote.read(remote.keys("día:*"));
    assertThat(days).hasSize(600);
    days.forEach((key, day) -> assertThat(day.estimate().value()).isEqualTo(client.pfcount(key)));
    assertThat(remote.read(List.of("día:9", "missing", "día:1")).keySet())
        .containsExactly("día:9", "día:1");
  }

  @Test
  void keysWhoseNamesAreNotUtf8AreListedReadAndMergedInto() throws IOException {
    List<String> latin1 =
        List.of(
            "uv:\u00e9",
            "uv:\u00e8",
            "uv:\u00ed\u00b2\u0080",
            "uv:\u00f0\u009f\u0092\u0080",
            "uv:\u00c3");
    latin1.forEach(name -> client.pfadd(name.getBytes(ISO_8859_1), name.getBytes(ISO_8859_1)));

    Map<String, HyperLogLog> read = remote.read(remote.keys("uv:*"));
    assertThat(read).hasSize(5).containsKey("uv:\ud83d\udc80");
    read.values().forEach(sketch -> sketch.add("another"));
    remote.merge(read, null);

    assertThat(client.dbSize()).isEqualTo(5);
    assertThat(latin1).allMatch(name -> client.pfcount(name.getBytes(ISO_8859_1)) == 2);
  }

  @Test
  void readingAKeyOfAnotherKindNamesIt() {
    client.set("text", "hello");
    client.rpush("list", "a");
    client.pfadd("cut", "a");
    client.append("cut", "x");
    for (String key : List.of("text", "list", "cut")) {
      assertThatIOException()
          .isThrownBy(() -> remote.read(List.of(key)))
          .withMessageContaining("key " + key);
    }
  }

  @Test
  void mergingCountsNobodyTwiceAndLeavesNoOtherKey() throws IOException {
    client.pfadd("live", ids(0, 6000));
    client.pfadd("truth", ids(0, 9000));
    var sketches = new HashMap<String, HyperLogLog>(Map.of("live", sketch(3000, 9000)));
    IntStream.range(0, 600).forEach(i -> sketches.put("new:" + i, sketch(0, 3)));
    for (int attempt = 0; attempt < 2; attempt++) {
      remote.merge(sketches, null);
      assertThat(client.pfcount("live")).isEqualTo(client.pfcount("truth"));
      assertThat(client.pfcount("new:599")).isEqualTo(3);
      assertThat(client.dbSize()).isEqualTo(602);
    }
  }

  @Test
  void aTtlIsSetButNeverBringsAnExpiryForward() throws IOException {
    for (String key : List.of("endless", "short", "long")) {
      client.pfadd(key, "a");
    }
    client.expire("short", 500);
    client.expire("long", 90_000);
    HyperLogLog one = sketch(0, 1);
    remote.merge(
        Map.of("new", one, "endless", one, "short", one, "long", one), Duration.ofHours(1));
    remote.merge(Map.of("new", one, "unlimited", one), null);
    for (String key : List.of("new", "endless", "short")) {
      assertThat(client.ttl(key)).as(key).isBetween(3000L, 3600L);
    }
    assertThat(client.ttl("long")).isGreaterThan(89_000);
    assertThat(client.ttl("unlimited")).isEqualTo(-1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> remote.merge(Map.of("new", one), Duration.ZERO));
  }

  @Test
  void aKeyOfAnotherKindKeepsItsValueAndItsLife() {
    client.set("text", "hello");
    assertThatIOException()
        .isThrownBy(
            () ->
                remote.merge(Map.of("text", sketch(0, 5), "ok", sketch(0, 5)), Duration.ofDays(1)))
        .withMessageEndingWith("key text does not hold a HyperLogLog");
    assertThat(client.get("text")).isEqualTo("hello");
    assertThat(client.ttl("text")).isEqualTo(-1);
    assertThat(client.keys("*")).containsExactlyInAnyOrder("text", "ok");
  }

  @Test
  void aFullServerFailsTheMergeAndKeepsNothing() {
    client.configSet("maxmemory", "1");
    assertThatIOException()
        .isThrownBy(() -> remote.merge(Map.of("k", sketch(0, 5)), null))
        .withMessageContaining("OOM");
    assertThat(client.dbSize()).isZero();
  }

  @Test
  void aUserLimitedToAPrefixMergesIntoTheDatabaseNamed() throws IOException {
    client.aclSetUser("job", "on", ">p@ss/word", "~visits:*", "+@all");
    try (var job = connect("redis://job:p@ss/word@127.0.0.1:" + redis.port() + "/5")) {
      job.merge(Map.of("visits:1", sketch(0, 5)), null);
    }
    client.select(5);
    assertThat(client.pfcount("visits:1")).isEqualTo(5);
  }

  @Test
  void aShardedServerTakesKeysWithAnyBraces() throws IOException {
    var sketches = new HashMap<String, HyperLogLog>(Map.of("", sketch(0, 5)));
    // Every name of up to five of these characters, bare and behind a prefix.
    for (int i = 0; i < 4 * 4 * 4 * 4 * 4; i++) {
      String name = Integer.toString(i, 4).replace('1', '{').replace('2', '}').replace('3', 'é');
      sketches.put(name, sketch(0, 5));
      sketches.put("visits:" + name, sketch(0, 5));
    }
    try (var sharded = RealRedis.startSharded();
        var node = new Jedis("127.0.0.1", sharded.port());
        var all = connect(sharded.url())) {
      node.aclSetUser("job", "on", ">pw", "~visits:*", "+@all");
      all.merge(sketches, null);
      try (var job = connect("redis://job:pw@127.0.0.1:" + sharded.port())) {
        for (String key : List.of("visits:0", "visits:{0}", "visits:{}0", "visits:}", "visits:{")) {
          job.merge(Map.of(key, sketch(0, 3)), null);
        }
        assertThatIOException()
            .isThrownBy(() -> job.merge(Map.of("other", sketch(0, 3)), null))
            .withMessageEndingWith("may not merge into key other");
      }
      assertThat(node.dbSize()).isEqualTo(sketches.size());
      assertThat(sketches.keySet()).allMatch(key -> node.pfcount(key) == 5);
    }
  }

  @Test
  void failuresNameTheServerAndTheCauseButNoPassword() throws IOException {
    client.configSet("requirepass", "right");
    assertThatIOException()
        .isThrownBy(() -> connect("redis://:hunter2@127.0.0.1:" + redis.port()))
        .withMessageStartingWith(redis.url() + ": WRONGPASS")
        .withMessageNotContaining("hunter2");
    try (var anonymous = connect(redis.url())) {
      assertThatIOException()
          .isThrownBy(() -> anonymous.keys("*"))
          .withMessageStartingWith(redis.url() + ": the server needs a password");
    }
    try (var strange = RealRedis.start("--rename-command", "AUTH", "")) {
      assertThatIOException()
          .isThrownBy(() -> connect("redis://:hunter2@127.0.0.1:" + strange.port()))
          .withMessage(strange.url() + ": the server takes no password")
          .withNoCause();
    }
  }

  @Test
  void aClosedConnectionWritesToNoDatabase() throws IOException {
    RemoteSketches closed = connect(redis.url() + "/3");
    closed.close();

    assertThatIOException()
        .isThrownBy(() -> closed.merge(Map.of("day", HyperLogLog.create()), null))
        .withMessage(redis.url() + "/3: the connection is closed");
    assertThat(client.info("keyspace")).doesNotContain("keys=");
  }

  @Test
  void aMigrationRunsFromJava() throws IOException {
    client.pfadd("day", "alice", "bob");
    var outcomes = new ArrayList<Migration.Outcome>();
    try (var migration =
        Migration.between(RedisUrl.parse(redis.url() + "/0"), RedisUrl.parse(redis.url() + "/1"))) {
      migration.run((database, key, outcome, reason) -> outcomes.add(outcome));
    }

    assertThat(outcomes).containsExactly(Migration.Outcome.COPIED);
    client.select(1);
    assertThat(client.pfcount("day")).isEqualTo(2);
  }

  @Test
  void aServerThatHasStoppedIsReported() {
    redis.process().destroyForcibly();
    redis.process().onExit().join();
    assertThatIOException().isThrownBy(() -> remote.keys("*")).withMessageContaining(redis.url());
    assertThatIOException()
        .isThrownBy(() -> connect(redis.url()))
        .withMessage(redis.url() + ": Connection refused");
  }

  private static RemoteSketches connect(String url) throws IOException {
    return RemoteSketches.connect(RedisUrl.parse(url));
  }

  private static String[] ids(int from, int to) {
    return IntStream.range(from, to).mapToObj(String::valueOf).toArray(String[]::new);
  }

  private static HyperLogLog sketch(int from, int to) {
    var sketch = HyperLogLog.create();
    sketch.addAll(ids(from, to));
    return sketch;
  }
}
