package dev.headcount.input.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.input.Source;
import dev.headcount.input.text.Block;
import dev.headcount.input.text.Bytes;
import dev.headcount.input.text.Masks;
import dev.headcount.input.text.Places;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A block's lines, and where the server's own text lies in each. */
final class Lines {
  int count;

  /** The lines as they were written, without their line ends. */
  int[] recordStarts = {};

  int[] recordEnds = {};

  /** The server's text, which is empty in a blank line. */
  int[] starts = {};

  int[] ends = {};

  private final Block block;
  private final Masks masks;
  private final Places lineEnds = new Places();
  private final Wrapper.Remover remover;
  private final boolean copies;
  private final boolean hasPrefix;
  private final long newlines;

  /** A bit for each quote, backslash and line end of the text that starts at {@code origin}. */
  private long[] stops = {};

  private int origin;

  /** JSON is parsed a block at a time, so its lines are copied out of their prefixes. */
  Lines(Wrapper wrapper, boolean isJson, Source source, Block block, byte newline) {
    this.block = block;
    newlines = Bytes.pattern(newline);
    masks = new Masks('"', newline, '\\');
    copies = wrapper.needsCopy() || (wrapper != Wrapper.NONE && isJson);
    hasPrefix = wrapper != Wrapper.NONE && !copies;
    remover = wrapper.new Remover(source, block, newline);
  }

  /** Lists the block's lines, and shows them to the scanner. */
  void list(@Nullable Scanner scanner) throws IOException {
    int textStart = block.start;
    int textEnd = block.end;
    if (!copies && scanner instanceof JsonScanner json) {
      json.parse();
      listParsed(json);
    } else {
      index();
    }
    setBounds(recordStarts, recordEnds);
    if (copies && count > 0) {
      remover.replaceText(lineEnds.array(), count);
      index();
      setBounds(starts, ends);
    } else {
      System.arraycopy(recordStarts, 0, starts, 0, count);
      System.arraycopy(recordEnds, 0, ends, 0, count);
    }
    if (copies && scanner instanceof JsonScanner json) {
      json.parse();
    }
    skipPrefixes();
    block.start = textStart;
    block.end = textEnd;
    if (scanner != null) {
      scanner.begin(this);
    }
  }

  /** The server's text in ISO-8859-1, which keeps its bytes. */
  String text(int line) {
    return new String(block.bytes, starts[line], ends[line] - starts[line], ISO_8859_1);
  }

  /** The first quote, backslash or line end from this place in a line of text. */
  int nextStop(int from) {
    int word = (from - origin) >>> 6;
    long bits = stops[word] & -1L << (from - origin);
    while (bits == 0) {
      bits = stops[++word];
    }
    return origin + (word << 6) + Long.numberOfTrailingZeros(bits);
  }

  private void index() {
    int words = masks.index(block);
    stops = masks.firsts();
    origin = block.start;
    combine(stops, masks.seconds(), words);
    lineEnds.clear();
    lineEnds.add(masks.seconds(), 0, words, origin);
    reserve(lineEnds.count());
  }

  /** Leaves the bits of either mask in the first, and those of both in the second. */
  private static void combine(long[] either, long[] both, int words) {
    for (int i = 0; i < words; i++) {
      long first = either[i];
      either[i] = first | both[i];
      both[i] &= first;
    }
  }

  /** The parser of JSON has found the ends of most lines already. */
  private void listParsed(JsonScanner json) {
    lineEnds.clear();
    for (int at = block.start; at < block.end; at++) {
      at = Bytes.find(block.bytes, json.farInLine(at), newlines);
      lineEnds.add(at);
    }
    reserve(lineEnds.count());
  }

  private void reserve(int lines) {
    count = lines;
    if (lines > starts.length) {
      recordStarts = new int[2 * lines];
      recordEnds = new int[2 * lines];
      starts = new int[2 * lines];
      ends = new int[2 * lines];
    }
  }

  private void setBounds(int[] lineStarts, int[] textEnds) {
    byte[] bytes = block.bytes;
    int[] places = lineEnds.array();
    for (int line = 0, at = block.start; line < count; at = places[line++] + 1) {
      lineStarts[line] = Bytes.afterByteOrderMark(bytes, at);
      textEnds[line] = Bytes.withoutReturns(bytes, lineStarts[line], places[line]);
    }
  }

  private void skipPrefixes() {
    byte[] bytes = block.bytes;
    for (int line = 0; line < count; line++) {
      int start = hasPrefix ? remover.skipPrefix(starts[line], ends[line]) : starts[line];
      starts[line] = (bytes[start] & 0xff) > ' ' ? start : skipBlanks(bytes, start, ends[line]);
    }
  }

  /** Truncating a log under its writer leaves a run of zero bytes before the next line. */
  private static int skipBlanks(byte[] bytes, int from, int end) {
    int at = from;
    while (at < end && (bytes[at] == ' ' || bytes[at] == '\t' || bytes[at] == 0)) {
      at++;
    }
    return at;
  }
}
