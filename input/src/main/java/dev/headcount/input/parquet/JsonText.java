package dev.headcount.input.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.headcount.sketch.ValueText;
import java.util.Arrays;

/**
 * Writes the pieces of the JSON that a list, map or struct counts as. Bytes that need no escape
 * stay as they are, so that binary values stay different.
 */
final class JsonText {
  private static final byte[] NULL = {'n', 'u', 'l', 'l'};

  /** Escaping takes up to 40 bytes of memory for each byte, so a long text goes piece by piece. */
  private static final int PIECE = 8192;

  private JsonText() {}

  static void writeNull(ValueText out) {
    out.add(NULL, 0, NULL.length);
  }

  /** What stands before a field's value: its name in quotes, and a colon. */
  static byte[] label(String name) {
    var out = new ValueText();
    int start = openString(out);
    closeString(out.add(name), start);
    return out.addAscii(':').toBytes();
  }

  /** Starts a string whose text the caller appends, and returns where that begins. */
  static int openString(ValueText out) {
    return out.addAscii('"').length();
  }

  /** Escapes the text from {@code start} on, and ends its string. */
  static void closeString(ValueText out, int start) {
    closeString(out, start, Integer.MAX_VALUE);
  }

  /** Gives up once {@code out} is longer than {@code limit}, so the caller must check for that. */
  static void closeString(ValueText out, int start, long limit) {
    if (needsEscape(out.array(), start, out.length())) {
      byte[] text = Arrays.copyOfRange(out.array(), start, out.length());
      out.truncate(start);
      for (int at = 0; at < text.length && out.length() <= limit; at += PIECE) {
        var piece = new String(text, at, Math.min(PIECE, text.length - at), ISO_8859_1);
        var escaped = new String(JsonStringEncoder.getInstance().quoteAsString(piece));
        out.add(escaped.getBytes(ISO_8859_1), 0, escaped.length());
      }
    }
    out.addAscii('"');
  }

  private static boolean needsEscape(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      if ((bytes[at] & 0xff) < ' ' || bytes[at] == '"' || bytes[at] == '\\') {
        return true;
      }
    }
    return false;
  }
}
