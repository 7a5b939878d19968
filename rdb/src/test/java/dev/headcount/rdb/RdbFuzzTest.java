package dev.headcount.rdb;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.headcount.rdb.RdbValue.Foreign;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A normal run tries seeded mutations; with JAZZER_FUZZ=1, Jazzer searches on from them. */
class RdbFuzzTest {
  /** Records in hex. The array and the stream are Redis 8.8's; the rest no server here writes. */
  private static final List<String> RECORDS =
      List.of(
          "fd 00286bee 00 0161 c1d4fe",
          "f3 01 6b6d6574 0205 00  00 0162 c3062a016162e01f01",
          "f4 010203  f7 81 1122334455667788 0202 03 00000000 050178 00",
          "fe 03  03 0163 02 0178 03312e35 0179 fe",
          "0e 0164 01 0178",
          "1c 0165 0201010003017801030279 79",
          "1b 0166 00 00 0201 0101 0000 02 01 0167 020102 00 01 0163"
              + " ce60b3d6a2010000 ce60b3d6a2010000 00 00 4064 4064 01 027031 01 026931 0100 0100",
          "07 0167 81 3016e5a289bef804 05 026869 00",
          "02 0168 02 0178 c007  fc 0100000000000000 02 0169 00",
          "0b 016a 0c 02000000 02000000 feff 3100",
          "14 016b 0f 0f000000 0300 817802 0701 dfff02 ff");

  private static final List<String> ENTRIES =
      List.of(
          "0 a 4000000000000 string 2d333030",
          "0 b 0 string " + "6162".repeat(21),
          "3 c 0 zset",
          "3 d 0 list",
          "3 e 0 array",
          "3 f 0 stream",
          "3 g 0 MBbloom--",
          "3 h 0 set [37, 78]",
          "3 j 0 set [2d32, 3439]",
          "3 k 0 set [2d31, 37, 78]");

  @Test
  void theChecksumAndAPayloadAreThoseOfRedis() throws IOException {
    assertThat(Crc64.update(0, "123456789".getBytes(ISO_8859_1), 0, 9))
        .isEqualTo(0xe9c6d914c4b8d9caL);
    byte[] hello = hex("000568656c6c6f0e00112907093607347b");
    assertThat(Payload.isIntact(hello)).isTrue();
    assertThat(Samples.describe(Payload.read(hello, bytes -> {}))).isEqualTo("string 68656c6c6f");
    hello[3]++;
    assertThat(Payload.isIntact(hello)).isFalse();
    assertThat(Payload.isIntact(new byte[9])).isFalse();
  }

  @Test
  void aFileIsReadToItsEndAndNoFurther() throws IOException {
    byte[] file = sealed("REDIS0014", allRecords());
    var stream = new ByteArrayInputStream(Arrays.copyOf(file, file.length + 5));
    var reader = Samples.readerOf(stream);

    assertThat(Samples.entriesOf(reader)).map(Samples::describe).isEqualTo(ENTRIES);
    assertThat(reader.next()).isNull();
    assertThat(stream.available()).isEqualTo(5);
  }

  @Test
  void everyCutAndEveryFlippedBitIsRefused() throws IOException {
    byte[] file = sealed("REDIS0014", allRecords());
    for (int at = 0; at < file.length; at++) {
      byte[] cut = Arrays.copyOf(file, at);
      assertThatThrownBy(() -> Samples.entriesOf(cut)).hasMessageContaining("cut short");
      for (int bit = 0; bit < 8; bit++) {
        byte[] flipped = file.clone();
        flipped[at] ^= (byte) (1 << bit);
        assertThatThrownBy(() -> Samples.entriesOf(flipped)).isInstanceOf(RdbException.class);
      }
    }
  }

  @Test
  void aRefusalNamesItsCause() {
    assertRefused("REDIS0099", "40 0161", "newer than Redis 8.8", "type 64 in version 99");
    assertRefused("VALKEY082", "18 0161", "type 24 in version 82");
    assertRefused("VALKEY080", "f3", "moving slots");
    assertRefused("REDIS0004", "", "older than Redis 2.6");
    assertRefused("*2\r\n$6\r\nS", "", "not RDB data");
    assertRefused("REDIS0009", "00 0161 80 7fffffff", "2147483647 is too large, at byte 17");
    assertRefused("REDIS0009", "00 0161 80 20000000", "cut short");
    assertRefused("REDIS0009", "00 0161 80 20000001", "a string of over 512 MiB");
    assertRefused("REDIS0009", "00 0161 c3 02 03 2000", "compressed string is invalid");
    assertRefused("REDIS0009", "0b 0161 0a 02000000 02000000 0100", "set of integers is invalid");
    assertRefused("REDIS0011", "14 0161 0b 0b000000 0100 f0ffffff7f", "packed set is cut short");
    assertRefused("REDIS0011", "14 0161 09 09000000 0200 0701 ff", "packed set is invalid");
  }

  @Test
  void theCallerMayRefuseALongStringBeforeItTakesMemory() throws IOException {
    for (String record : List.of("00 0161 80 1fffffff", "00 0161 c3062a016162e01f01")) {
      var file = new ByteArrayInputStream(sealed("REDIS0009", hex(record)));
      var reader =
          new RdbReader(
              file,
              key -> true,
              bytes -> {
                throw new IllegalStateException("no room for " + bytes);
              });
      assertThatThrownBy(reader::next).hasMessageMatching("no room for (536870911|42)");
    }
  }

  @Test
  void aKeyThatIsNotWantedTakesNoMemory() throws IOException {
    var file = new ByteArrayInputStream(sealed("REDIS0014", allRecords()));
    var reader = new RdbReader(file, key -> false, bytes -> fail("it took " + bytes));
    assertThat(Samples.entriesOf(reader))
        .hasSize(ENTRIES.size() + 1)
        .allMatch(entry -> entry.value() instanceof Foreign);
  }

  @MethodSource("mutations")
  @FuzzTest(maxDuration = "30s")
  void recordsAreRefusedOrGiveEntriesThatSurviveRewriting(byte[] records) throws IOException {
    if (records == null) {
      return;
    }
    List<RdbEntry> entries;
    try {
      // A right checksum lets the mutation reach the parser behind it.
      entries =
          Samples.entriesOf(sealed(records.length % 4 == 0 ? "VALKEY080" : "REDIS0014", records));
    } catch (RdbException refused) {
      assertThat(refused).hasMessageStartingWith("the RDB data ");
      return;
    }
    entries.removeIf(entry -> entry.value() instanceof Foreign);
    assertThat(Samples.entriesOf(Samples.fileOf(entries)))
        .map(Samples::describe)
        .isEqualTo(entries.stream().map(Samples::describe).toList());
  }

  static Stream<Arguments> mutations() {
    var random = new Random(1);
    return RECORDS.stream()
        .map(RdbFuzzTest::hex)
        .flatMap(record -> IntStream.range(0, 20).mapToObj(i -> mutate(record, i % 3, random)))
        .map(record -> Arguments.of((Object) record));
  }

  private static byte[] mutate(byte[] record, int changes, Random random) {
    byte[] changed = record.clone();
    random.ints(changes, 0, record.length).forEach(at -> changed[at] = (byte) random.nextInt());
    return changed;
  }

  private static void assertRefused(String header, String records, String... causes) {
    assertThatThrownBy(() -> Samples.entriesOf(sealed(header, hex(records))))
        .isInstanceOf(RdbException.class)
        .hasMessageContainingAll(causes);
  }

  private static byte[] sealed(String header, byte[] records) throws IOException {
    var file = new ByteArrayOutputStream();
    var out = new Encoder(file);
    out.bytes(header.getBytes(ISO_8859_1));
    out.bytes(records);
    out.oneByte(Opcode.END);
    out.seal();
    return file.toByteArray();
  }

  private static byte[] allRecords() {
    return hex(String.join("", RECORDS));
  }

  private static byte[] hex(String text) {
    return HexFormat.of().parseHex(text.replace(" ", ""));
  }
}
