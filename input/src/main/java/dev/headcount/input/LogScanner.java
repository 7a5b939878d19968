package dev.headcount.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Finds the parts of one access-log line at a time, in place. */
final class LogScanner {
  private static final long BACKSLASHES = Bytes.pattern('\\');

  private final byte[] prefix;
  private final byte[][] suffixes;

  /** What ends each part: the first byte of its suffix. */
  private final long[] stops;

  private final long newlines;
  private final int required;
  private final int status;
  private final int time;
  private final int user;
  private final int[] bounds;
  private boolean hasEscapes;

  LogScanner(LogFormat format, byte newline) {
    int count = format.parts.size();
    prefix = format.prefix.getBytes(UTF_8);
    suffixes = new byte[count][];
    stops = new long[count];
    newlines = Bytes.pattern(newline);
    for (int part = 0; part < count; part++) {
      suffixes[part] = format.parts.get(part).suffix().getBytes(UTF_8);
      stops[part] = Bytes.pattern(suffixes[part].length > 0 ? suffixes[part][0] & 0xff : ' ');
    }
    required = format.required;
    status = format.indexOf("status");
    time = format.indexOf("time");
    user = format.indexOf("user");
    bounds = new int[2 * count];
  }

  /** Scans a line that ends before {@code end}, and says whether it has the format. */
  boolean scan(byte[] bytes, int start, int end) {
    if (!startsWith(bytes, start, end, prefix)) {
      return false;
    }
    hasEscapes = false;
    int at = start + prefix.length;
    for (int part = 0; part < suffixes.length; part++) {
      int partEnd = findSuffix(bytes, at, end, part);
      bounds[2 * part] = at;
      if (partEnd < 0) {
        return endsEarly(bytes, part, end) && isPlausible(bytes);
      }
      bounds[2 * part + 1] = partEnd;
      at = partEnd + suffixes[part].length;
    }
    return isPlausible(bytes);
  }

  int start(int part) {
    return bounds[2 * part];
  }

  int end(int part) {
    return bounds[2 * part + 1];
  }

  /** Whether the line has a backslash. */
  boolean hasEscapes() {
    return hasEscapes;
  }

  /**
   * Takes a part whose suffix is missing as the line's last: a shorter format ends there, or the
   * server cut a long line.
   */
  private boolean endsEarly(byte[] bytes, int part, int end) {
    if (part < required - 1) {
      return false;
    }
    bounds[2 * part + 1] = findStop(bytes, start(part), end, part);
    Arrays.fill(bounds, 2 * part + 2, bounds.length, 0);
    return true;
  }

  /** The place of the text that follows a part, or -1. */
  private int findSuffix(byte[] bytes, int from, int end, int part) {
    byte[] suffix = suffixes[part];
    if (suffix.length == 0) {
      return end;
    }
    for (int at = from; at < end; at++) {
      at = findStop(bytes, at, end, part);
      // A list of addresses has a space after each comma.
      if (startsWith(bytes, at, end, suffix) && !(suffix[0] == ' ' && isInList(bytes, from, at))) {
        return at;
      }
    }
    return -1;
  }

  /** The place of the first byte that may end a part and is not escaped, or the line's end. */
  private int findStop(byte[] bytes, int from, int end, int part) {
    for (int at = from; at < end; at += 2) {
      at = Bytes.find(bytes, at, stops[part], BACKSLASHES, newlines);
      if (bytes[at] != '\\') {
        return Math.min(at, end);
      }
      hasEscapes = true;
    }
    return end;
  }

  private static boolean isInList(byte[] bytes, int from, int at) {
    return at > from && bytes[at - 1] == ',';
  }

  /** Other text may have the same spaces and brackets, but hardly a status and a time. */
  private boolean isPlausible(byte[] bytes) {
    return (status < 0 || isStatus(bytes, start(status), end(status)))
        && (time < 0 || end(time) > start(time))
        && (user < 0 || isUser(bytes, start(user), end(user)));
  }

  /** A name may have spaces. So text before the client would shift the line's dashes into it. */
  private static boolean isUser(byte[] bytes, int start, int end) {
    for (int at = start; at < end - 1; at++) {
      if (bytes[at] == '-' && bytes[at + 1] == ' ') {
        return false;
      }
    }
    return true;
  }

  private static boolean isStatus(byte[] bytes, int start, int end) {
    return end - start == 3
        ? bytes[start] >= '0' && bytes[start] <= '9'
        : end - start == 1 && bytes[start] == '-';
  }

  private static boolean startsWith(byte[] bytes, int at, int end, byte[] text) {
    if (text.length > end - at) {
      return false;
    }
    for (int i = 0; i < text.length; i++) {
      if (bytes[at + i] != text[i]) {
        return false;
      }
    }
    return true;
  }
}
