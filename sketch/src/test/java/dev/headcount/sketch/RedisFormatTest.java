package dev.headcount.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headcount.testkit.RealRedis;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

class RedisFormatTest {
  private static final String SPARSE_HEADER = "48594c4c010000000000000000000080";

  @Test
  void registersCountsAndBytesEqualARealRedis() {
    var random = new SplittableRandom(1);
    byte[] theirs = "theirs".getBytes(UTF_8);
    byte[] ours = "ours".getBytes(UTF_8);
    try (var redis = RealRedis.start();
        var client = new Jedis("127.0.0.1", redis.port(), 60_000)) {
      var sketch = HyperLogLog.create(14, 0);
      for (int count = 0, batch = 1; count < 600_000; count += batch, batch += batch / 4 + 1) {
        byte[][] values = new byte[batch][];
        for (int i = 0; i < batch; i++) {
          values[i] = new byte[random.nextInt(40)];
          random.nextBytes(values[i]);
        }
        client.pfadd(theirs, values);
        sketch.addAll(values);
        byte[] written = RedisFormat.write(sketch);
        client.set(ours, written);

        assertThat(sketch.estimate().value()).isEqualTo(client.pfcount(theirs));
        assertThat(client.pfcount(ours)).isEqualTo(client.pfcount(theirs));
        assertThat(RedisFormat.read(client.get(theirs))).isEqualTo(sketch);
        assertThat(client.get(ours)).isEqualTo(client.get(theirs));
      }
      assertThat(sketch.registers()).isEqualTo(registersOf(client, "theirs"));
    }
  }

  @Test
  void unlikelyRegistersGetTheCountThatRedisGivesThem() {
    var random = new SplittableRandom(2);
    try (var redis = RealRedis.start();
        var client = new Jedis("127.0.0.1", redis.port(), 60_000)) {
      for (int trial = 0; trial < 200; trial++) {
        byte[] registers = new byte[16384];
        int lowest = random.nextInt(3) == 0 ? 0 : random.nextInt(40);
        int highest = random.nextInt(lowest + 2, 53);
        int run = 1 << random.nextInt(12);
        for (int from = 0; from < registers.length; from += run) {
          Arrays.fill(registers, from, from + run, (byte) random.nextInt(lowest, highest));
        }
        var sketch = HyperLogLog.fromRegisters(registers);
        byte[] value = RedisFormat.write(sketch);
        client.set("key".getBytes(UTF_8), value);
        assertThat(sketch.estimate().value()).isEqualTo(client.pfcount("key"));
        assertThat(registersOf(client, "key")).isEqualTo(registers);
        assertThat(RedisFormat.read(value).registers()).isEqualTo(registers);
      }
    }
  }

  @Test
  void anExactSketchIsWrittenAsItsRegisters() {
    var sketch = HyperLogLog.create();
    assertThat(hex(sketch)).isEqualTo(SPARSE_HEADER + "7fff");
    sketch.addAll(List.of("a", "b", "c"));
    assertThat(hex(sketch)).isEqualTo(SPARSE_HEADER + "60f38050b1844bfb80425a");
  }

  @Test
  void aHigherPrecisionIsFoldedAndALowerOneRefused() {
    var fine = HyperLogLog.create(18);
    var usual = HyperLogLog.create();
    int[] values = IntStream.range(0, 50_000).toArray();
    fine.addAll(values);
    usual.addAll(values);
    assertThat(RedisFormat.write(fine)).isEqualTo(RedisFormat.write(usual));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RedisFormat.write(usual.fold(13)))
        .withMessageContainingAll("precision 14", "13");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "48594c4c",
        "48594c4c0200000000000000000000807fff",
        "48594c4c0000000000000000000000807fff",
        SPARSE_HEADER,
        SPARSE_HEADER + "7f",
        SPARSE_HEADER + "7ffe",
        SPARSE_HEADER + "7fff00",
        SPARSE_HEADER + "7ffd83",
        SPARSE_HEADER + "7fff7fff80"
      })
  void aDamagedValueIsRefused(String hex) {
    assertThatThrownBy(() -> RedisFormat.read(HexFormat.of().parseHex(hex)))
        .isInstanceOf(SketchFormatException.class);
  }

  private static String hex(HyperLogLog sketch) {
    return HexFormat.of().formatHex(RedisFormat.write(sketch));
  }

  private static byte[] registersOf(Jedis client, String key) {
    var reply = (List<?>) client.sendCommand(() -> "PFDEBUG".getBytes(UTF_8), "GETREG", key);
    byte[] registers = new byte[reply.size()];
    for (int index = 0; index < registers.length; index++) {
      registers[index] = ((Long) reply.get(index)).byteValue();
    }
    return registers;
  }
}
