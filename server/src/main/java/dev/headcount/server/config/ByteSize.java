package dev.headcount.server.config;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as Redis's settings spell them: {@code 1k} is 1,000 bytes and {@code 1kb} is 1,024. */
public final class ByteSize {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,18}) ?(?:([kmgt])(i?b)?|b)?");

  /** A saved size is read back as bytes, of which there may be 18 digits. */
  private static final long MAX_BYTES = 999_999_999_999_999_999L;

  private ByteSize() {}

  /** Reads a size such as {@code 512mb}, or throws an IllegalArgumentException. */
  public static long parse(String text) {
    Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not a size such as 3000, 512mb or 4gb");
    }
    int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
    long unit = (long) Math.pow(size.group(3) == null ? 1000 : 1024, power);
    long count = Long.parseLong(size.group(1));
    if (count > MAX_BYTES / unit) {
      throw new IllegalArgumentException("'" + text + "' is too large");
    }
    return count * unit;
  }
}
