package dev.headcount.input.log;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headcount.input.text.Block;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a time that is logged in pieces together, in a spelling that cannot be misread. */
final class TimePieces {
  static final String DATE = "#date";
  static final String CLOCK = "#clock";
  static final String YEAR = "#year";
  static final String SHORT_YEAR = "#short_year";
  static final String MONTH = "#month";
  private static final String MONTH_NAME = "#month_name";
  static final String DAY = "#day";
  static final String HOUR = "#hour";
  static final String MINUTE = "#minute";
  static final String SECOND = "#second";
  private static final String OFFSET = "#offset";

  /** The ways to write a date, a time of day and a zone: names of parts, and text between them. */
  private static final List<List<List<String>>> SPELLINGS =
      List.of(
          List.of(
              List.of(DATE, "T"),
              List.of(YEAR, "-", MONTH, "-", DAY, "T"),
              List.of("20", SHORT_YEAR, "-", MONTH, "-", DAY, "T"),
              List.of(DAY, "/", MONTH_NAME, "/", YEAR, ":"),
              List.of(DAY, "/", MONTH_NAME, "/20", SHORT_YEAR, ":")),
          List.of(
              List.of(CLOCK), List.of(HOUR, ":", MINUTE, ":", SECOND), List.of(HOUR, ":", MINUTE)),
          List.of(List.of(" ", OFFSET), List.of()));

  /** For each step: the part to copy, or -1 for the text. */
  private final int[] parts;

  private final byte[][] texts;

  private TimePieces(LogFormat format, List<String> steps) {
    parts = new int[steps.size()];
    texts = new byte[steps.size()][];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = steps.get(i).startsWith("#") ? format.indexOf(steps.get(i)) : -1;
      texts[i] = steps.get(i).getBytes(US_ASCII);
    }
  }

  /** Null unless the format's pieces make a whole time. */
  static @Nullable TimePieces of(LogFormat format) {
    List<String> steps = new ArrayList<>();
    for (List<List<String>> ways : SPELLINGS) {
      List<String> way = firstThatFits(ways, format);
      if (way == null) {
        return null;
      }
      steps.addAll(way);
    }
    steps.add(format.zone());
    return new TimePieces(format, steps);
  }

  /** A strftime pattern without its abbreviations. */
  static String spelledOut(String pattern) {
    return pattern
        .replace("%F", "%Y-%m-%d")
        .replace("%D", "%m/%d/%y")
        .replace("%T", "%H:%M:%S")
        .replace("%X", "%H:%M:%S")
        .replace("%R", "%H:%M");
  }

  /**
   * The part that a strftime letter writes.
   *
   * @throws IllegalArgumentException for one that depends on the locale, or on a 12-hour clock
   */
  static String ofLetter(char letter) {
    return switch (letter) {
      case 'Y' -> YEAR;
      case 'y' -> SHORT_YEAR;
      case 'm' -> MONTH;
      case 'b', 'h', 'B' -> MONTH_NAME;
      case 'd' -> DAY;
      case 'H' -> HOUR;
      case 'M' -> MINUTE;
      case 'S' -> SECOND;
      case 'z', 'Z' -> OFFSET;
      case 's' -> Names.TIME;
      case 'a', 'A', 'j', 'u', 'w' -> "";
      default ->
          throw new IllegalArgumentException(
              "the log format's time has %"
                  + letter
                  + ", which is ambiguous or unknown; log a time such as %Y-%m-%d %T %z");
    };
  }

  /** Appends the current line's time to the block, and returns where it starts. */
  int append(Scanner line, Block block) {
    int start = block.appended;
    for (int i = 0; i < parts.length; i++) {
      if (parts[i] < 0) {
        block.append(texts[i]);
      } else {
        block.append(line.start(parts[i]), line.end(parts[i]));
      }
    }
    return start;
  }

  private static @Nullable List<String> firstThatFits(List<List<String>> ways, LogFormat format) {
    for (List<String> way : ways) {
      boolean fits = true;
      for (String step : way) {
        fits &= !step.startsWith("#") || format.indexOf(step) >= 0;
      }
      if (fits) {
        return way;
      }
    }
    return null;
  }
}
