package dev.headcount.sketch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.testkit.Golden;
import java.util.HexFormat;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoldenHyperLogLogTest {
  @ParameterizedTest
  @CsvSource({
    "14, 0",
    "14, 1",
    "14, 10",
    "14, 100",
    "14, 1000",
    "14, 10000",
    "14, 100000",
    "14, 1000000",
    "4, 1000",
    "10, 100000"
  })
  void savedSketchesOpenAndAreWrittenAlike(int precision, int count) {
    var sketch = HyperLogLog.create(precision);
    var model = new NaiveHyperLogLog();
    IntStream.range(0, count).forEach(sketch::add);
    IntStream.range(0, count).forEach(value -> model.add(ValueHash.of(value)));
    byte[] golden = Golden.bytes("v1-p" + precision + "-" + count + ".hll", sketch::toBytes);
    assertThat(HyperLogLog.fromBytes(golden).registers()).isEqualTo(model.registers(precision));
    assertThat(sketch.toBytes()).isEqualTo(golden);
  }

  @Test
  void theDocumentedExampleIsWhatIsWritten() {
    var sketch = HyperLogLog.create();
    sketch.add("alice");
    assertThat(HexFormat.of().formatHex(sketch.toBytes()))
        .isEqualTo("48434e54" + "01010e" + "aa05" + "00" + "01" + "3d05481e25938e78" + "07fdc012");
  }
}
