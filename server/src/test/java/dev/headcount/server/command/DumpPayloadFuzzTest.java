package dev.headcount.server.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.RedisFormat;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A normal run tries seeded mutations; with JAZZER_FUZZ=1, Jazzer searches on from them. */
class DumpPayloadFuzzTest {
  @Test
  void theChecksumAndAPayloadAreThoseOfRedis() {
    assertThat(DumpPayload.crc("123456789".getBytes(ISO_8859_1), 9)).isEqualTo(0xe9c6d914c4b8d9caL);
    assertThat(read(HexFormat.of().parseHex("000568656c6c6f0e00112907093607347b")))
        .asString(ISO_8859_1)
        .isEqualTo("hello");
  }

  @MethodSource("mutations")
  @FuzzTest(maxDuration = "30s")
  void aPayloadIsRefusedOrGivesAStringThatIsHeldVerbatim(byte[] body) {
    if (body == null) {
      return;
    }
    // A right checksum lets the mutation reach the parser behind it.
    var sealed =
        ByteBuffer.allocate(body.length + 10)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(body)
            .putShort((short) 9);
    byte[] string;
    try {
      string = read(sealed.putLong(DumpPayload.crc(sealed.array(), sealed.position())).array());
    } catch (ErrorReply refused) {
      assertThat(refused.text()).startsWith("ERR ");
      return;
    }
    assertThat(read(DumpPayload.write(string))).isEqualTo(string);
    assertThat(StringValue.of(string.clone()).toBytes()).isEqualTo(string);
  }

  static Stream<Arguments> mutations() {
    var random = new Random(1);
    var sketch = HyperLogLog.create();
    sketch.addHashes(random.longs(100).toArray());
    byte[] dump = DumpPayload.write(RedisFormat.write(sketch));
    // Three integers, a long length, and 42 bytes compressed to six.
    Stream<byte[]> others =
        Stream.of("00c007", "00c1d4fe", "00c270110100", "00800000000161", "00c3062a016162e01f01")
            .map(HexFormat.of()::parseHex);
    return Stream.concat(Stream.of(Arrays.copyOf(dump, dump.length - 10)), others)
        .flatMap(body -> IntStream.range(0, 20).mapToObj(i -> mutate(body, i % 3, random)))
        .map(body -> Arguments.of((Object) body));
  }

  private static byte[] mutate(byte[] body, int changes, Random random) {
    byte[] changed = body.clone();
    random.ints(changes, 1, body.length).forEach(at -> changed[at] = (byte) random.nextInt());
    return changed;
  }

  private static byte[] read(byte[] payload) {
    return DumpPayload.read(payload, bytes -> assertThat(bytes).isLessThan(88L * payload.length));
  }
}
