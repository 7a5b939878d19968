package dev.headcount.analysis.rollups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headcount.sketch.HyperLogLog;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTest {
  private final Random random = new Random(7);

  /** Has the values of all the sketches that were made. */
  private final HyperLogLog all = HyperLogLog.create();

  private long rows;

  /** The sizes keep sketches packed for long, make them wait beside a union, and pass both by. */
  @ParameterizedTest
  @ValueSource(ints = {2, 40, 3000})
  void itHoldsAllThatWasAddedWheneverItIsUnpacked(int mostValues) {
    var group = new Group(null);
    for (int step = 0; step < 400; step++) {
      if (random.nextInt(4) == 0) {
        var other = new Group(null);
        for (int left = random.nextInt(12); left > 0; left--) {
          addSketch(other, mostValues);
        }
        group.add(other);
      } else {
        addSketch(group, mostValues);
      }
      if (step < 5 || random.nextInt(20) == 0) {
        Union union = group.unpack();
        assertThat(union.toBytes()).as("step %d", step).isEqualTo(all.toBytes());
        assertThat(union.rows()).isEqualTo(rows);
      }
    }
  }

  private void addSketch(Group group, int mostValues) {
    long[] values = random.longs(1 + random.nextInt(mostValues)).toArray();
    HyperLogLog sketch = HyperLogLog.create();
    sketch.addAll(values);
    all.addAll(values);
    rows += values.length;
    group.add(sketch.toBytes(), values.length);
  }
}
