package dev.headcount.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.SketchFormatException;
import java.util.HexFormat;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The manual's limits, from just inside and just outside. */
class LimitsTest {
  @ParameterizedTest
  @CsvSource({"DATASKETCHES, 4, 21", "POSTGRES, 4, 17", "TRINO, 4, 16", "BIGQUERY, 10, 22"})
  void eachSystemHasItsRangeOfPrecisions(SketchSystem system, int lowest, int highest) {
    for (int precision : new int[] {lowest, highest}) {
      var sketch = ForeignSketch.create(system, precision);
      sketch.add("alice");
      ForeignSketch read = ForeignSketch.fromBytes(system, sketch.toBytes());

      assertThat(read.precision()).isEqualTo(precision);
      assertThat(read.estimate().value()).isOne();
    }
    for (int precision : new int[] {lowest - 1, highest + 1}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ForeignSketch.create(system, precision))
          .withMessageEndingWith("from %s to %s, not %s", lowest, highest, precision);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "POSTGRES, 108b7f, the type UNDEFINED",
    "TRINO, 000c0000, not a Trino sketch",
    "BIGQUERY, 087010001801820702180f, encoding 1",
    "BIGQUERY, 0870100018028207021819, precision 25; it must be from 10 to 24",
    "DATASKETCHES, 02010716030c0008, precision 22; it must be from 4 to 21"
  })
  void aFormThatIsNotReadIsNamed(SketchSystem system, String hex, String cause) {
    assertThatExceptionOfType(SketchFormatException.class)
        .isThrownBy(() -> ForeignSketch.fromBytes(system, HexFormat.of().parseHex(hex)))
        .withMessageContaining(cause);
  }

  @Test
  void aCounterForBigQueryIsExactUpTo26112Values() {
    HyperLogLog counter = new BulkHasher(ForeignSketch.create(SketchSystem.BIGQUERY)).newCounter();
    counter.addHashes(new SplittableRandom(1).longs(26_112).toArray());
    assertThat(counter.isExact()).isTrue();

    counter.addHash(1);
    assertThat(counter.isExact()).isFalse();
  }
}
