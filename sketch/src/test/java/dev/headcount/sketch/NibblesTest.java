package dev.headcount.sketch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NibblesTest {
  @Test
  void everyPairOfNumbersMergesAtEveryDistanceBetweenFloors() {
    for (int amount = 0; amount <= 17; amount++) {
      long[] target = Nibbles.allocate(256);
      long[] source = Nibbles.allocate(256);
      for (int pair = 0; pair < 256; pair++) {
        Nibbles.raise(target, pair, pair / 16);
        Nibbles.raise(source, pair, pair % 16);
      }
      Nibbles.max(target, source, amount);
      for (int pair = 0; pair < 256; pair++) {
        assertThat(Nibbles.get(target, pair)).isEqualTo(Math.max(pair / 16, pair % 16 - amount));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 128, 1 << 14, 1 << 18})
  void planesCountAsOneAtATimeDoes(int total) {
    var random = new SplittableRandom(total);
    for (int least = 0; least <= Nibbles.MAX; least++) {
      long[] words = Nibbles.allocate(total);
      int[] expected = new int[Nibbles.MAX + 1];
      for (int index = 0; index < total; index++) {
        int value = random.nextInt(least, Nibbles.MAX + 1);
        Nibbles.raise(words, index, value);
        expected[value]++;
      }
      assertThat(BitPlanes.count(words, total)).isEqualTo(expected);
    }
  }
}
