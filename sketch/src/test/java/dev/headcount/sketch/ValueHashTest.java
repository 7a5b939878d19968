package dev.headcount.sketch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ValueHashTest {
  private final SplittableRandom random = new SplittableRandom(1);

  /** MurmurHash64A a byte at a time. RedisFormatTest holds it, through ours, against Redis. */
  private static long naive(byte[] bytes) {
    long m = 0xc6a4a7935bd1e995L;
    long h = 0xadc83b19L ^ (bytes.length * m);
    for (int start = 0; start < bytes.length; start += 8) {
      long k = 0;
      for (int i = start; i < Math.min(start + 8, bytes.length); i++) {
        k |= (bytes[i] & 0xffL) << (8 * (i - start));
      }
      if (start + 8 <= bytes.length) {
        k *= m;
        k = (k ^ (k >>> 47)) * m;
      }
      h = (h ^ k) * m;
    }
    h = (h ^ (h >>> 47)) * m;
    return h ^ (h >>> 47);
  }

  private static long naive(String text) {
    return naive(text.getBytes(UTF_8));
  }

  @Test
  void everySliceHashesAsItsBytes() {
    byte[] bytes = new byte[70];
    random.nextBytes(bytes);
    for (int from = 0; from <= bytes.length; from++) {
      for (int to = from; to <= bytes.length; to++) {
        byte[] slice = Arrays.copyOfRange(bytes, from, to);
        assertThat(ValueHash.of(bytes, from, to - from)).isEqualTo(naive(slice));
        assertThat(ValueHash.of(slice)).isEqualTo(naive(slice));
      }
    }
    assertThatIndexOutOfBoundsException().isThrownBy(() -> ValueHash.of(bytes, 68, 3));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> ValueHash.of(bytes, 20, -1));
  }

  @Test
  void manySlicesHashAsEachDoesAlone() {
    byte[] bytes = new byte[200];
    random.nextBytes(bytes);
    for (int usual = 0; usual < 60; usual++) {
      int[] offsets = new int[300];
      int[] lengths = new int[offsets.length];
      long[] expected = new long[offsets.length];
      for (int i = 0; i < offsets.length; i++) {
        lengths[i] = random.nextInt(1 + (i < 100 ? usual : 100));
        offsets[i] = random.nextInt(1 + bytes.length - lengths[i]);
        expected[i] = naive(Arrays.copyOfRange(bytes, offsets[i], offsets[i] + lengths[i]));
      }
      long[] hashes = new long[offsets.length];
      ValueHash.ofAll(bytes, offsets, lengths, offsets.length, hashes);
      assertThat(hashes).isEqualTo(expected);
    }
  }

  @Test
  void textHashesAsItsUtf8() {
    String[] rare = {"é", "ÿ", "\u0080", "\0", "Ā", "日", "😀", String.valueOf((char) 0xd800)};
    for (int trial = 0; trial < 20_000; trial++) {
      var text = new StringBuilder();
      random.ints(random.nextInt(40), 1, 128).forEach(text::appendCodePoint);
      if (random.nextBoolean()) {
        text.insert(random.nextInt(text.length() + 1), rare[random.nextInt(rare.length)]);
      }
      assertThat(ValueHash.of(text.toString())).isEqualTo(naive(text.toString()));
    }
  }

  @Test
  void textOfAnyLengthAndAlphabetHashesAsItsUtf8() {
    int[][] alphabets = {
      {0, 0x80}, {0x70, 0x100}, {0x7f0, 0x810}, {0xd7f0, 0xd801}, {0xe000, 0x10000}
    };
    for (int length = 0; length < 300; length++) {
      for (int[] alphabet : alphabets) {
        int[] characters = random.ints(length, alphabet[0], alphabet[1]).toArray();
        String text = new String(characters, 0, length);
        assertThat(ValueHash.of(text)).isEqualTo(naive(text));
      }
      for (String rare : new String[] {"é", "Ā", "😀"}) {
        String text = "x".repeat(length) + rare;
        assertThat(ValueHash.of(text)).isEqualTo(naive(text));
      }
    }
  }

  @Test
  void anIntegerHashesAsItsDecimalText() {
    for (long power = 1; power > 0 && power <= Long.MAX_VALUE / 10; power *= 10) {
      for (long near = -2; near <= 2; near++) {
        assertIsItsText(power + near);
        assertIsItsText(10 * power + near);
        assertIsItsText(-power + near);
        assertIsItsText(-10 * power + near);
      }
    }
    assertIsItsText(Long.MIN_VALUE);
    assertIsItsText(Long.MAX_VALUE);
    for (int trial = 0; trial < 300_000; trial++) {
      assertIsItsText(random.nextLong() >> random.nextInt(64));
      assertIsItsText(trial * 10_000L + 9_999);
    }
  }

  @Test
  void wholeNumbersAreIntegersWhateverTheirType() {
    assertThat(ValueHash.of(42.0)).isEqualTo(naive("42"));
    assertThat(ValueHash.of(-0.0)).isEqualTo(naive("0"));
    assertThat(ValueHash.of(0x1p63)).isEqualTo(naive("9223372036854775808"));
    assertThat(ValueHash.of(-0x1p63)).isEqualTo(naive("-9223372036854775808"));
    assertThat(ValueHash.of(1e20)).isEqualTo(naive("100000000000000000000"));
    assertThat(ValueHash.of(new BigDecimal("4.200E+3"))).isEqualTo(naive("4200"));
    assertThat(ValueHash.of(new BigDecimal("0.00"))).isEqualTo(naive("0"));
  }

  @Test
  void otherValuesFollowTheirOwnRules() {
    assertThat(ValueHash.of(1.5)).isEqualTo(naive(HexFormat.of().parseHex("000000000000f83f")));
    assertThat(ValueHash.of(Double.POSITIVE_INFINITY))
        .isEqualTo(naive(HexFormat.of().parseHex("000000000000f07f")));
    assertThat(ValueHash.of(new BigDecimal("1.50"))).isEqualTo(naive("1.5"));
    assertThat(ValueHash.of(true)).isEqualTo(naive("true"));
    assertThat(ValueHash.of('a')).isEqualTo(naive("a"));
  }

  @Test
  void aValueCountsOnceWhicheverWayItComes() {
    var sketch = HyperLogLog.create();
    for (int value = 1; value <= 100; value++) {
      sketch.add(value);
      sketch.add((long) value);
      sketch.add((double) value);
      sketch.add(Integer.toString(value));
      sketch.add(Integer.toString(value).getBytes(UTF_8));
    }
    assertThat(sketch.estimate().value()).isEqualTo(100);
  }

  @Test
  void zerosAreOneValueAndSoAreNans() {
    var sketch = HyperLogLog.create();
    sketch.addAll(new double[] {0.0, -0.0, Double.NaN, Double.longBitsToDouble(-1L)});
    assertThat(sketch.estimate().value()).isEqualTo(2);
  }

  @Test
  void nullIsNoValueButEmptyTextIsOne() {
    var sketch = HyperLogLog.create();
    sketch.addAll(new String[] {null, "", "a"});
    sketch.addAll(new byte[][] {null, {}});
    assertThat(sketch.estimate().value()).isEqualTo(2);
  }

  @Test
  void aCompositeKeyPrefixesEachPartWithItsLength() {
    var key = new CompositeKey();
    assertThat(key.add("ab").add(7).add((String) null).hash())
        .isEqualTo(naive(HexFormat.of().parseHex("020000006162" + "0100000037" + "00000000")));
    assertThat(key.clear().add("ab").add("c").hash())
        .isNotEqualTo(key.clear().add("a").add("bc").hash());
    assertThat(key.clear().add(7.0).add("x".repeat(500)).hash())
        .isEqualTo(new CompositeKey().add("7").add("x".repeat(500)).hash());
    assertThat(key.clear().add(1.5).hash()).isEqualTo(ValueHash.of(1.5));
  }

  private static void assertIsItsText(long integer) {
    if (ValueHash.of(integer) != naive(Long.toString(integer))) {
      throw new AssertionError(integer + " does not hash as its text");
    }
  }
}
