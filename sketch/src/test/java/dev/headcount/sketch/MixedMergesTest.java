package dev.headcount.sketch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The merge laws where kinds, precisions, exact limits and emptiness all differ at once. */
class MixedMergesTest {
  private final SplittableRandom random = new SplittableRandom(1);
  private final long[] pool = random.longs(3000).toArray();

  @SuppressWarnings("ArrayRecordComponent")
  private record Part(DistinctSketch sketch, long[] hashes) {}

  @Test
  void everyWayOfMergingGivesTheSketchOfAllTheValues() {
    for (int trial = 0; trial < 1000; trial++) {
      List<Part> parts = Stream.generate(this::randomPart).limit(random.nextInt(2, 5)).toList();
      List<DistinctSketch> sketches = parts.stream().map(Part::sketch).toList();
      DistinctSketch expected = builtDirectly(parts);

      assertThat(combinedInAnyOrder(sketches)).as("%s", sketches).isEqualTo(expected);
      assertThat(HyperLogLog.union(sketches))
          .isEqualTo(expected instanceof Pcsa pcsa ? pcsa.toHyperLogLog() : expected);
    }
  }

  private Part randomPart() {
    int limit = oneOf(0, 1, 50, 1000);
    int from = random.nextInt(1500);
    int count = oneOf(0, 0, 1, limit, limit + 1, random.nextInt(1500));
    long[] hashes = Arrays.copyOfRange(pool, from, from + count);
    SketchKind kind = random.nextBoolean() ? SketchKind.HLL : SketchKind.PCSA;
    DistinctSketch sketch = kind.create(oneOf(4, 9, 12, 14), limit);
    sketch.addHashes(hashes);
    return new Part(sketch, hashes);
  }

  private static DistinctSketch builtDirectly(List<Part> parts) {
    boolean allEmpty = parts.stream().allMatch(part -> part.hashes.length == 0);
    List<DistinctSketch> deciding =
        parts.stream().map(Part::sketch).filter(sketch -> allEmpty || !sketch.isEmpty()).toList();
    SketchKind kind =
        deciding.stream().allMatch(Pcsa.class::isInstance) ? SketchKind.PCSA : SketchKind.HLL;
    DistinctSketch whole =
        kind.create(
            deciding.stream().mapToInt(DistinctSketch::precision).min().orElseThrow(),
            deciding.stream().mapToInt(DistinctSketch::exactLimit).min().orElseThrow());
    parts.forEach(part -> whole.addHashes(part.hashes));
    return whole;
  }

  private DistinctSketch combinedInAnyOrder(List<DistinctSketch> sketches) {
    var left = new ArrayList<DistinctSketch>(sketches);
    while (left.size() > 1) {
      DistinctSketch target = left.remove(random.nextInt(left.size())).copy();
      left.add(DistinctSketch.combine(target, left.remove(random.nextInt(left.size()))));
    }
    return left.get(0);
  }

  private int oneOf(int... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
