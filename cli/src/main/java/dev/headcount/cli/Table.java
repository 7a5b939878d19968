package dev.headcount.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.headcount.sketch.Estimate;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rows of results as aligned text, CSV or a JSON array. Text cells come from users' data, so they
 * are printed in a way that neither a terminal nor a spreadsheet acts on.
 */
final class Table<R> {
  /** Longer text pushes its own row out of line rather than widening every row. */
  private static final int MAX_ALIGNED_WIDTH = 60;

  /** The cell of a missing number. */
  private enum Missing {
    NUMBER;

    @Override
    public String toString() {
      return "";
    }
  }

  private record Column<R>(String name, boolean isText, Function<R, Object> cell) {}

  private final List<Column<R>> columns = new ArrayList<>();

  Table<R> text(String name, Function<R, String> cell) {
    return column(name, true, cell::apply);
  }

  /** Adds text from a file. Bytes that are not UTF-8 are shown as {@code \xE9}, and stay apart. */
  Table<R> bytes(String name, Function<R, byte[]> cell) {
    return text(name, row -> decode(cell.apply(row)));
  }

  Table<R> number(String name, ToLongFunction<R> cell) {
    return column(name, false, cell::applyAsLong);
  }

  Table<R> decimal(String name, ToDoubleFunction<R> cell) {
    return column(name, false, cell::applyAsDouble);
  }

  /** Adds numbers of any type. A missing one is blank, and null in JSON. */
  Table<R> figure(String name, Function<R, @Nullable Number> cell) {
    return column(name, false, row -> Objects.requireNonNullElse(cell.apply(row), Missing.NUMBER));
  }

  Table<R> flag(String name, Predicate<R> cell) {
    return column(name, false, cell::test);
  }

  /** Adds the four columns of an estimate. */
  Table<R> estimate(Function<R, Estimate> estimate) {
    return number("estimate", row -> estimate.apply(row).value())
        .number("lower", row -> estimate.apply(row).lower())
        .number("upper", row -> estimate.apply(row).upper())
        .flag("exact", row -> estimate.apply(row).isExact());
  }

  /** Prints the rows, which aligned text reads twice and nothing keeps. */
  void print(Iterable<R> rows, OutputOptions.Format format, Terminal terminal) throws IOException {
    switch (format) {
      case TABLE -> printAligned(rows, terminal);
      case CSV -> printCsv(rows, terminal);
      case JSON -> Json.print(terminal, json -> writeJson(rows, json));
    }
  }

  private Table<R> column(String name, boolean isText, Function<R, Object> cell) {
    columns.add(new Column<>(name, isText, cell));
    return this;
  }

  private static String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\ufffd') < 0) {
      return text;
    }
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(4 * bytes.length);
    while (decoder.decode(in, out, true).isError()) {
      out.put("\\x").put(HexFormat.of().withUpperCase().toHexDigits(in.get()));
    }
    return out.flip().toString();
  }

  private void printAligned(Iterable<R> rows, Terminal terminal) throws IOException {
    int[] widths = new int[columns.size()];
    String[] names = names();
    widen(widths, names);
    for (R row : rows) {
      widen(widths, cells(row, Table::readable));
    }
    terminal.println(align(names, widths));
    for (R row : rows) {
      terminal.println(align(cells(row, Table::readable), widths));
    }
  }

  private static void widen(int[] widths, String[] cells) {
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(width(cells[i]), MAX_ALIGNED_WIDTH));
    }
  }

  private String align(String[] cells, int[] widths) {
    var line = new StringBuilder();
    for (int i = 0; i < cells.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(cells[i])));
      line.append(i == 0 ? "" : "  ");
      if (columns.get(i).isText()) {
        line.append(cells[i]).append(i == cells.length - 1 ? "" : padding);
      } else {
        line.append(padding).append(cells[i]);
      }
    }
    return line.toString();
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }

  private static String readable(Object cell) {
    if (cell instanceof Long count) {
      return Text.grouped(count);
    }
    if (cell instanceof Boolean flag) {
      return flag ? "yes" : "no";
    }
    return Text.printable(cell.toString());
  }

  private void printCsv(Iterable<R> rows, Terminal terminal) throws IOException {
    terminal.println(String.join(",", names()));
    for (R row : rows) {
      terminal.println(String.join(",", cells(row, Csv::cell)));
    }
  }

  private void writeJson(Iterable<R> rows, JsonGenerator json) throws IOException {
    json.writeStartArray();
    for (R row : rows) {
      json.writeStartObject();
      for (Column<R> column : columns) {
        json.writeFieldName(column.name());
        Object cell = column.cell().apply(row);
        json.writeObject(cell == Missing.NUMBER ? null : cell);
      }
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private String[] names() {
    return columns.stream().map(Column::name).toArray(String[]::new);
  }

  private String[] cells(R row, Function<Object, String> spelling) {
    String[] cells = new String[columns.size()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = spelling.apply(columns.get(i).cell().apply(row));
    }
    return cells;
  }

  /** Cells as RFC 4180 has them. An apostrophe goes before text that could start a formula. */
  private static final class Csv {
    private static final Pattern NUMBER = Pattern.compile("[-+]?[0-9]+(\\.[0-9]+)?");

    static String cell(Object cell) {
      if (!(cell instanceof String raw)) {
        return cell.toString();
      }
      String text = Text.printable(raw);
      String start = text.stripLeading();
      if (!start.isEmpty()
          && "=+-@".indexOf(start.charAt(0)) >= 0
          && !NUMBER.matcher(start).matches()) {
        text = "'" + text;
      }
      // A semicolon separates cells for the spreadsheets of many countries.
      boolean plain = text.indexOf(',') < 0 && text.indexOf('"') < 0 && text.indexOf(';') < 0;
      return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
    }
  }
}
