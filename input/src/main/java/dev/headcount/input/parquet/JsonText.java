package dev.headcount.input.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.headcount.sketch.ValueText;

/**
 * Writes the pieces of the JSON that a list, map or struct counts as. Bytes that need no escape
 * stay as they are, so that binary values stay different.
 */
final class JsonText {
  private static final byte[] NULL = {'n', 'u', 'l', 'l'};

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
    if (needsEscape(out.array(), start, out.length())) {
      var text = new String(out.array(), start, out.length() - start, ISO_8859_1);
      var escaped = new String(JsonStringEncoder.getInstance().quoteAsString(text));
      out.truncate(start).add(escaped.getBytes(ISO_8859_1), 0, escaped.length());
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
