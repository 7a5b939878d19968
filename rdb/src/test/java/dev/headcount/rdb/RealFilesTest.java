package dev.headcount.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.rdb.RdbValue.Foreign;
import dev.headcount.rdb.RdbValue.Members;
import dev.headcount.rdb.RdbValue.Text;
import dev.headcount.testkit.RealRedis;
import dev.headcount.testkit.RealRedis.Release;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.RestoreParams;

/** Holds what we read against what a real server says that it saved, and the reverse. */
class RealFilesTest {
  /**
   * Every type in every encoding. MANY stands for 1,200 numbers, LONG for a long word, and SIZES
   * for words of the lengths at which a listpack's layout changes.
   */
  private static final String EVERYWHERE =
      """
      SET empty
      MSET small 7 negative -300 large 2000000000 huge 9000000000000 text hello repeats LONG
      SET expiring v PXAT 4000000000123
      PFADD sparse a b c
      PFADD dense MANY
      PFDEBUG TODENSE dense
      RPUSH list a 1 b
      RPUSH long-list MANY LONG
      SADD numbers 1 2 3
      SADD wide-numbers -70000 5
      SADD widest-numbers -9223372036854775808 9223372036854775807 0
      SADD set a b 0 127 128 -1 4095 -4096 4096 -32768 32768 -8388608 8388608 -2147483649 007
      CONFIG SET set-max-listpack-value 100000
      SADD long-members a LONG SIZES z
      SADD long-set MANY x
      ZADD zset 1.5 a inf b
      ZADD long-zset MANY
      HSET hash a b
      HSET long-hash MANY
      PEXPIREAT hash 4000000000456
      XADD stream 1-1 a LONG
      XADD stream 2-1 b 2
      XADD stream 3-1 c 3
      XDEL stream 2-1
      XGROUP CREATE stream group 0
      XGROUP CREATE stream idle $
      XREADGROUP GROUP group reader STREAMS stream >
      SELECT 9
      SET elsewhere v
      HSET fields a 1 b 2
      HSET long-fields MANY
      """;

  private static final String SINCE_7_4 =
      """
      HPEXPIRE fields 900000000 FIELDS 1 a
      HPEXPIRE long-fields 900000000 FIELDS 2 0 2
      """;

  private static final String REDIS_8_ONLY =
      """
      ARSET array 0 short 1 3.5 LONG
      ARINSERT cursor a b
      VADD vectors VALUES 3 1 2 3 element SETATTR {}
      SELECT 0
      XNACK stream group FAIL IDS 1 1-1
      XADD stream IDMP producer message * d 4
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "REDIS_7, maxmemory-policy, allkeys-lru",
    "REDIS_8, maxmemory-policy, allkeys-lfu",
    "REDIS_8, rdbchecksum, no",
    "VALKEY, rdbcompression, yes",
    "VALKEY, rdbcompression, no"
  })
  void stringsAndSetsAreReadAndAllElseIsNamedByType(Release release, String setting, String value)
      throws IOException {
    try (RealRedis server = release.start("--" + setting, value);
        var client = new Jedis("127.0.0.1", server.port())) {
      run(client, EVERYWHERE);
      run(client, release == Release.REDIS_7 ? "" : SINCE_7_4);
      run(client, release == Release.REDIS_8 ? REDIS_8_ONLY : "");
      client.functionLoad("#!lua name=l\nredis.register_function('f', function() return 1 end)");
      client.save();
      var file = new ByteArrayInputStream(Files.readAllBytes(server.folder().resolve("dump.rdb")));
      var reader = Samples.readerOf(file);
      List<RdbEntry> entries = Samples.entriesOf(reader);

      List<String> held = held(client);
      assertThat(entries).map(Samples::describe).containsExactlyInAnyOrderElementsOf(held);
      assertThat(entries)
          .map(entry -> entry.value().type())
          .contains("list", "zset", "hash", "stream");
      assertThat(reader.metadata()).containsEntry("redis-bits", "64");
      assertThat(file.available()).isZero();
      for (RdbEntry entry : entries) {
        client.select(entry.database());
        byte[] payload = client.dump(entry.key());
        assertThat(Payload.isIntact(payload)).isTrue();
        assertThat(Samples.describe(Payload.read(payload, bytes -> {})))
            .isEqualTo(Samples.describe(entry.value()));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aServerStartsFromOurFileAndRestoresOurPayloads(Release release) throws IOException {
    var random = new Random(1);
    List<RdbEntry> entries = new ArrayList<>();
    for (int length : new int[] {0, 1, 15, 16, 17, 63, 64, 16_383, 16_384, 5_000_000}) {
      byte[] bytes = new byte[length];
      random.nextBytes(bytes);
      long expiry = length % 2 == 0 ? RdbEntry.NEVER : 4_000_000_000_000L + length;
      entries.add(Samples.entry(length % 3 * 7, "key\0" + length, expiry, new Text(bytes)));
      entries.add(
          Samples.entry(
              1, "set" + length, expiry, new Members(List.of(bytes, new byte[] {'4', '2'}))));
    }
    byte[] file = Samples.fileOf(entries);
    Files.write(folder.resolve("dump.rdb"), file);
    List<String> expected = entries.stream().map(Samples::describe).toList();
    assertThat(Samples.entriesOf(file)).map(Samples::describe).isEqualTo(expected);

    try (RealRedis server = release.start("--dir", folder.toString());
        var client = new Jedis("127.0.0.1", server.port())) {
      assertThat(held(client)).containsExactlyInAnyOrderElementsOf(expected);
      for (RdbEntry entry : entries) {
        client.select(entry.database());
        client.del(entry.key());
        client.restore(
            entry.key(),
            entry.expiresAt(),
            Payload.write(entry.value()),
            RestoreParams.restoreParams().absTtl());
      }
      assertThat(held(client)).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private static void run(Jedis client, String script) {
    String many = IntStream.range(0, 1200).mapToObj(i -> "" + i).collect(Collectors.joining(" "));
    String sizes =
        IntStream.of(63, 64, 125, 126, 4095, 4096, 16_377, 16_378, 16_379)
            .mapToObj("x"::repeat)
            .collect(Collectors.joining(" "));
    for (String line :
        script.replace("SET empty", "SET empty ").replace("SIZES", sizes).lines().toList()) {
      String[] words = line.replace("MANY", many).replace("LONG", "abc".repeat(9000)).split(" ", 2);
      client.sendCommand(() -> words[0].getBytes(ISO_8859_1), words[1].split(" ", -1));
    }
  }

  private static List<String> held(Jedis client) {
    List<String> held = new ArrayList<>();
    for (int database = 0; database < 16; database++) {
      client.select(database);
      for (byte[] key : client.keys(new byte[] {'*'})) {
        String type = client.type(key);
        RdbValue value =
            switch (type) {
              case "string" -> new Text(client.get(key));
              case "set" -> new Members(client.smembers(key));
              default -> new Foreign(type);
            };
        long expiry = Math.max(RdbEntry.NEVER, client.pexpireTime(key));
        held.add(Samples.describe(new RdbEntry(database, key, expiry, value)));
      }
    }
    return held;
  }
}
