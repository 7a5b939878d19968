package dev.headcount.analysis.groups;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.api.Test;

class NameIndexTest {
  private static final int LAST = Partition.COUNT - 1;

  /**
   * Partitions fill alike and share nothing, so one of them shows the limit in a 64th of the
   * memory. Among 1.4 billion groups, a partition's share varies by about 5,000.
   */
  @Test
  void aPartitionHoldsItsShareOfTheLimitAndRefusesMuchMore() {
    assumeTrue(Runtime.getRuntime().maxMemory() > 1_500_000_000, "needs 1.5 GB of heap");
    int share = 1_400_000_000 / Partition.COUNT + 100_000;
    var index = new NameIndex();
    add(index, 0, share);
    assertThatThrownBy(() -> add(index, share, 1_440_000_000 / Partition.COUNT))
        .hasRootCauseMessage(
            "the input is over the limit of 1.4 billion groups; count it in parts");
    for (int group = 0; group < index.names(LAST).size(); group += 9973) {
      int id = index.find(keyOf(group));
      assertThat(id).isNotNegative();
      assertThat(Partition.of(id)).isEqualTo(LAST);
      assertThat(Partition.groupOf(id)).isEqualTo(group);
    }
  }

  private static void add(NameIndex index, int from, int to) {
    var name = new GroupName();
    for (int group = from; group < to; group++) {
      index.add(keyOf(group), name);
    }
  }

  /** In the last partition, whose ids are the largest. Reversed bits spread evenly at any size. */
  private static long keyOf(int group) {
    return (long) LAST << -Partition.BITS | Long.reverse(group) >>> Partition.BITS;
  }
}
