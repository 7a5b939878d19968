package dev.headcount.input.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.input.ColumnFunction;
import dev.headcount.input.text.Bytes;
import java.util.Arrays;
import java.util.List;

/** Whether a value is one of some different texts. */
final class Equality implements ColumnFunction {
  private final List<byte[]> texts;
  private final boolean isNegated;

  Equality(List<String> texts, boolean isNegated) {
    this.texts = texts.stream().map(text -> text.getBytes(UTF_8)).toList();
    this.isNegated = isNegated;
  }

  @Override
  public void ofTexts(byte[] bytes, int[] starts, int[] lengths, int count, long[] results) {
    Arrays.fill(results, 0, count, isNegated ? 1 : 0);
    for (int i = 0; i < texts.size(); i++) {
      byte[] text = texts.get(i);
      if (text.length <= 2 * Long.BYTES) {
        flipShort(text, bytes, starts, lengths, count, results);
      } else {
        flipLong(text, bytes, starts, lengths, count, results);
      }
    }
  }

  /** It has no branch, because matches come at random. */
  private static void flipShort(
      byte[] text, byte[] bytes, int[] starts, int[] lengths, int count, long[] results) {
    byte[] padded = Arrays.copyOf(text, 2 * Long.BYTES);
    long first = Bytes.word(padded, 0);
    long second = Bytes.word(padded, Long.BYTES);
    long firstMask = Bytes.mask(text.length);
    long secondMask = Bytes.mask(text.length - Long.BYTES);
    for (int i = 0; i < count; i++) {
      long differing =
          ((Bytes.word(bytes, starts[i]) & firstMask) ^ first)
              | ((Bytes.word(bytes, starts[i] + Long.BYTES) & secondMask) ^ second)
              | (lengths[i] ^ text.length);
      results[i] ^= ~(differing | -differing) >>> 63;
    }
  }

  private static void flipLong(
      byte[] text, byte[] bytes, int[] starts, int[] lengths, int count, long[] results) {
    for (int i = 0; i < count; i++) {
      if (Arrays.equals(bytes, starts[i], starts[i] + lengths[i], text, 0, text.length)) {
        results[i] ^= 1;
      }
    }
  }
}
