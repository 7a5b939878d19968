package dev.headcount.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * The start of a source, read before its records to learn its layout.
 *
 * @param block the head's whole lines, behind any byte-order mark
 * @param read every byte that was read
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Head(Block block, byte[] read, byte newline) {
  /** What the layout of delimited text is judged by. */
  private static final int SAMPLE_BYTES = 256 << 10;

  private static final int TAR_MAGIC_AT = 257;

  /** Reads a sample of delimited text, and of anything else one line, so as not to stall a pipe. */
  static Head read(InputStream in, boolean isDelimited, boolean isGrowing) throws IOException {
    var block = new Block();
    int filled = 0;
    int count = 0;
    boolean hasLine = false;
    while (count >= 0 && !(hasLine && (!isDelimited || filled >= SAMPLE_BYTES))) {
      int wanted = Math.min(Math.max(filled, 4096), SAMPLE_BYTES - filled % SAMPLE_BYTES);
      block.reserve(filled + wanted);
      count = in.read(block.bytes, filled, wanted);
      int searched = filled;
      filled += Math.max(count, 0);
      hasLine |=
          Bytes.indexOf(block.bytes, searched, filled, '\n') >= 0
              || filled > InputSettings.MAX_RECORD_BYTES
              || (filled == SAMPLE_BYTES && Bytes.indexOf(block.bytes, 0, filled, '\r') >= 0);
    }
    byte[] read = Arrays.copyOf(block.bytes, filled);
    byte newline = (byte) (endsLinesWithReturn(read, isDelimited) ? '\r' : '\n');
    block.start = Bytes.afterByteOrderMark(block.bytes, 0);
    block.finish(filled, newline, isGrowing || count >= 0);
    block.isLast = count < 0;
    return new Head(block, read, newline);
  }

  /** Refuses what would be read without an error, and give nonsense. */
  void checkIsText(Source source) throws InputException {
    String start = new String(read, 0, Math.min(read.length, TAR_MAGIC_AT + 5), ISO_8859_1);
    if (start.startsWith("ustar", TAR_MAGIC_AT) && start.indexOf(0) >= 0) {
      throw new InputException(source.name() + ": a tar archive; unpack it, and name the folder");
    }
    int zero = start.indexOf(0);
    if (zero >= 0 && zero <= 1 && start.indexOf(0, zero + 1) == zero + 2) {
      throw new InputException(
          source.name()
              + ": looks like UTF-16; give --encoding UTF-16"
              + (zero == 0 ? "BE" : "LE"));
    }
  }

  /** Whether it was saved as on the classic Mac OS, where a cell may still hold a line feed. */
  private static boolean endsLinesWithReturn(byte[] text, boolean isDelimited) {
    int feed = Bytes.indexOf(text, 0, text.length, '\n');
    if (feed < 0) {
      return Bytes.indexOf(text, 0, text.length - 1, '\r') >= 0;
    }
    return isDelimited
        && Bytes.count(text, 0, feed, '"') % 2 == 1
        && Bytes.indexOf(text, 0, Bytes.withoutReturns(text, 0, feed), '\r') >= 0;
  }
}
