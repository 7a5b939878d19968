package dev.headcount.server.protocol;

import java.util.HexFormat;

/** A command as typed: words between spaces, in single or double quotes where they need it. */
final class InlineCommand {
  private final byte[] line;
  private final int start;
  private final int end;
  private int at;

  /** Words are unquoted in place, which never makes them longer. */
  private int written;

  InlineCommand(byte[] line, int start, int end) {
    this.line = line;
    this.start = start;
    this.end = end;
    at = start;
    written = start;
  }

  void splitInto(Request request) {
    while (at < end) {
      if (isSpace(line[at])) {
        at++;
      } else {
        int from = written;
        readWord();
        request.add(from - start, written - from);
      }
    }
  }

  private void readWord() {
    while (at < end && !isSpace(line[at])) {
      byte next = line[at++];
      if (next == '"' || next == '\'') {
        readQuoted(next);
      } else {
        line[written++] = next;
      }
    }
  }

  private void readQuoted(byte quote) {
    while (at < end && line[at] != quote) {
      byte next = line[at++];
      boolean escapes = next == '\\' && at < end && (quote == '"' || line[at] == quote);
      line[written++] = escapes ? readEscape() : next;
    }
    if (at++ == end || (at < end && !isSpace(line[at]))) {
      throw ErrorReply.protocol("unbalanced quotes in request");
    }
  }

  private byte readEscape() {
    byte next = line[at++];
    if (next == 'x'
        && end - at >= 2
        && HexFormat.isHexDigit(line[at])
        && HexFormat.isHexDigit(line[at + 1])) {
      at += 2;
      return (byte)
          (HexFormat.fromHexDigit(line[at - 2]) << 4 | HexFormat.fromHexDigit(line[at - 1]));
    }
    int control = "nrtba".indexOf(next);
    return control < 0 ? next : (byte) "\n\r\t\b\007".charAt(control);
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || (b >= '\t' && b <= '\r');
  }
}
