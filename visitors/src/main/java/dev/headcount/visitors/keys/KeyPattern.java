package dev.headcount.visitors.keys;

import dev.headcount.visitors.InvalidRequestException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a day's key is named: {@code uv:{date}} in ISO form, or as {@code uv:{date:yyyyMMdd}}. */
public final class KeyPattern {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{date(?::([^}]+))?}");

  private final String prefix;
  private final DateTimeFormatter format;
  private final String suffix;

  private KeyPattern(String prefix, DateTimeFormatter format, String suffix) {
    this.prefix = prefix;
    this.format = format;
    this.suffix = suffix;
  }

  public static KeyPattern parse(String text) {
    Matcher date = PLACEHOLDER.matcher(text);
    if (!date.find()) {
      throw new InvalidRequestException("the keys' pattern needs {date}, as in 'uv:{date}'");
    }
    String spelling = date.group(1) == null ? "yyyy-MM-dd" : date.group(1);
    try {
      var format = DateTimeFormatter.ofPattern(spelling, Locale.ENGLISH);
      LocalDate.parse(format.format(LocalDate.EPOCH), format);
      return new KeyPattern(text.substring(0, date.start()), format, text.substring(date.end()));
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new InvalidRequestException(
          spelling + " does not spell a day; write it as in 'uv:{date:yyyyMMdd}'");
    }
  }

  String keyOf(LocalDate day) {
    return prefix + format.format(day) + suffix;
  }

  /** The day of a key that matches the glob, if it is one. */
  Optional<LocalDate> dayOf(String key) {
    try {
      return Optional.of(
          LocalDate.parse(key.substring(prefix.length(), key.length() - suffix.length()), format));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** A SCAN pattern that matches every day's key, and perhaps others. */
  String glob() {
    return literal(prefix) + "*" + literal(suffix);
  }

  private static String literal(String text) {
    return text.replaceAll("[*?\\[\\]\\\\]", "\\\\$0");
  }
}
