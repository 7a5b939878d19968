package dev.headcount.input.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.input.text.Bytes;
import java.util.Arrays;

/** Fixed text of a log format. It is seldom longer than a word, so one comparison tests for it. */
final class LogLiteral {
  final int length;

  /** What a search for its first byte looks for. */
  final long firsts;

  private final byte[] text;
  private final long word;
  private final long mask;

  LogLiteral(String literal) {
    text = literal.getBytes(UTF_8);
    length = text.length;
    firsts = Bytes.pattern(length > 0 ? text[0] & 0xff : ' ');
    word = Bytes.word(Arrays.copyOf(text, Long.BYTES), 0);
    mask = Bytes.mask(length);
  }

  /** Whether it stands at this place, and ends by {@code end}. */
  boolean isAt(byte[] bytes, int at, int end) {
    return length <= end - at
        && (Bytes.word(bytes, at) & mask) == word
        && (length <= Long.BYTES || Arrays.equals(bytes, at, at + length, text, 0, length));
  }
}
