package dev.headcount.input;

import java.util.List;

/**
 * Refuses a header that may as well be data. Unless a column is asked for by name, nothing else
 * would show that a row was lost to it.
 */
final class HeaderCheck {
  private HeaderCheck() {}

  static void check(Source source, Sample sample, Sample.Row header, InputSettings settings)
      throws InputException {
    List<String> below = sample.cellsBelow(header);
    for (int i = 0; i < Math.min(header.cells().size(), below.size()); i++) {
      String cell = header.cells().get(i).strip();
      String shape = shapeOf(cell);
      if (!shape.isEmpty()
          && shape.equals(shapeOf(below.get(i).strip()))
          && !(i > 0 && isYear(cell))) {
        throw refusal(
            source, cell, "looks like data, not a column's name; give --no-header, or --header");
      }
    }
    Sample.Row first = sample.rows().get(0);
    if (settings.delimiter() == null
        && first.end() == header.start()
        && isOneWord(first.cells())
        && !hasDigit(String.join("", below))) {
      throw refusal(
          source,
          first.cells().get(0),
          "may name the only column, or be a title; give --header, or the table's --delimiter");
    }
  }

  private static InputException refusal(Source source, String cell, String reason) {
    return new InputException(source.name() + ": '" + InputException.cut(cell) + "' " + reason);
  }

  private static boolean isOneWord(List<String> cells) {
    return cells.size() == 1 && cells.get(0).matches("[\\p{L}\\w]+");
  }

  /** What numbers, dates, ids or addresses of one kind have in common; empty for plain words. */
  private static String shapeOf(String cell) {
    if (cell.indexOf('@') > 0) {
      return "e-mail address";
    }
    if (cell.contains("://")) {
      return "URL";
    }
    if (!hasDigit(cell)) {
      return "";
    }
    return cell.matches("[\\p{XDigit}-]{16,}")
        ? "hexadecimal id"
        : cell.replaceAll("^-|\\d+", "9").replaceAll("9[9.,]*", "9");
  }

  private static boolean hasDigit(String cell) {
    for (int i = 0; i < cell.length(); i++) {
      if (Character.isDigit(cell.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  /** Statistics often have a column for each year. */
  private static boolean isYear(String cell) {
    return cell.matches("(19|20)\\d\\d");
  }
}
