package dev.headcount.input.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.host.UserSetting;
import dev.headcount.input.Column;
import dev.headcount.input.Format;
import dev.headcount.input.InputException;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Quoting;
import dev.headcount.input.Selection;
import dev.headcount.input.Source;
import dev.headcount.input.text.Head;
import dev.headcount.input.text.Layout;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** CSV and its kin: the dialect, the header, and which field each wanted column is. */
public final class DelimitedLayout implements Layout {
  /** The field of a column that this file lacks. */
  static final int ABSENT = -1;

  /** The field of a column that is the whole record. */
  static final int WHOLE = -2;

  final Dialect dialect;
  final List<String> names = new ArrayList<>();
  final List<Column> columns;
  final int[] fields;
  final boolean isGrowing;

  /** What else the quoting may be, if it was guessed: the head need not show it. */
  final List<Quoting> rivalQuotings = new ArrayList<>();

  /** Whether it is a TSV that is taken to have quoting, though its writer may know of none. */
  final boolean mayBeUnquoted;

  final NonDataLines nonData;
  final ShortRows shortRows;

  /** The usual number of fields: one for each name, and any empty ones that pad all rows. */
  final int width;

  private final byte[] header;
  private final int dataStart;
  private final List<String> notes = new ArrayList<>();

  public DelimitedLayout(
      Source source, Head head, Format format, InputSettings settings, Selection selection)
      throws InputException {
    boolean hasHeader = !Boolean.FALSE.equals(settings.hasHeader());
    List<String> wanted = hasHeader ? selection.names() : List.of();
    var finder = new DialectFinder(head, format, settings, wanted);
    Sample sample = finder.find();
    Dialect found = sample.dialect();
    isGrowing = source.isGrowing();
    if (hasHeader && !sample.rows().isEmpty()) {
      Sample.Row row = sample.header(wanted);
      boolean omitsRowNames = sample.omitsRowNames(row, head.block().bytes);
      List<String> cells = new ArrayList<>(omitsRowNames ? List.of("") : List.of());
      cells.addAll(sample.usedCells(row));
      if (wanted.isEmpty() && settings.hasHeader() == null) {
        HeaderCheck.check(source, sample, row, cells, settings);
      }
      header = Arrays.copyOfRange(head.block().bytes, row.start(), row.end());
      dataStart = Math.min(row.end(), head.read().length);
      if (row.start() > sample.rows().get(0).start()) {
        notes.add(
            "skipped a title above the header; "
                + UserSetting.HEADER
                + " makes the first row the header");
      }
      if (omitsRowNames) {
        notes.add("the header is one name short, so the first column is taken for row names");
      }
      boolean isPadded = row.isSpaced() && row.filled() > 1;
      dialect = new Dialect(found.delimiter(), found.quoting(), found.newline(), isPadded);
      addNames(cells);
      width = Math.max(names.size(), Math.min(sample.width(), row.cells().size()));
    } else {
      header = new byte[0];
      dataStart = Math.max(head.block().start, Math.min(sample.commentsEnd(), head.read().length));
      dialect = found;
      width = sample.width();
      addNames(Collections.nCopies(width, ""));
    }
    boolean isAssumed = settings.quoting() == null && found.quoting() == Quoting.DOUBLED;
    mayBeUnquoted =
        isAssumed
            && found.delimiter() == '\t'
            && !finder.hasQuotedHeader()
            && !sample.showsQuoting(head.block().bytes);
    if (isAssumed) {
      rivalQuotings.add(Quoting.BACKSLASH);
    }
    if (mayBeUnquoted) {
      rivalQuotings.add(Quoting.NONE);
    }
    shortRows = new ShortRows(sample, dataStart, names.size());
    nonData =
        new NonDataLines(
            sample,
            dataStart - header.length,
            names.size(),
            Boolean.TRUE.equals(settings.hasHeader()));
    columns = selection.isAll() ? everyField() : selection.columns();
    fields = new int[columns.size()];
    for (int column = 0; column < fields.length; column++) {
      fields[column] = fieldOf(columns.get(column), source);
    }
  }

  /** The places of the cells that spell this name: exactly, or else but for case and spaces. */
  static List<Integer> matches(List<String> cells, String name) {
    List<Integer> exact = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      if (cells.get(i).equals(name)) {
        exact.add(i);
      }
    }
    if (!exact.isEmpty()) {
      return exact;
    }
    List<Integer> loose = new ArrayList<>();
    String plain = plain(name);
    for (int i = 0; i < cells.size(); i++) {
      String cell = plain(cells.get(i));
      // NumPy and others write the header as a comment.
      boolean isMarked = i == 0 && cells.size() > 1 && cell.startsWith("#");
      if (cell.equalsIgnoreCase(plain)
          || (isMarked && cell.substring(1).strip().equalsIgnoreCase(plain))) {
        loose.add(i);
      }
    }
    return loose;
  }

  @Override
  public byte newline() {
    return dialect.newline();
  }

  @Override
  public Parser newParser() {
    return new DelimitedParser(this);
  }

  @Override
  public int dataStart() {
    return dataStart;
  }

  @Override
  public byte[] header() {
    return header;
  }

  @Override
  public List<String> notes() {
    return notes;
  }

  private static String plain(String name) {
    // The normaliser's tables take 5 ms to load, and ASCII needs none.
    boolean isAscii = name.getBytes(UTF_8).length == name.length();
    return (isAscii ? name : Normalizer.normalize(name, Normalizer.Form.NFC))
        .replace('\u00a0', ' ')
        .strip();
  }

  /** A column without a name goes by its number. */
  private void addNames(List<String> cells) {
    for (String cell : cells) {
      String name = plain(cell);
      names.add(name.isEmpty() ? Integer.toString(names.size() + 1) : name);
    }
  }

  private List<Column> everyField() {
    List<Column> all = new ArrayList<>();
    for (int number = 1; number <= names.size(); number++) {
      all.add(Column.field(number));
    }
    return all;
  }

  private int fieldOf(Column column, Source source) throws InputException {
    if (column instanceof Column.Whole) {
      return WHOLE;
    }
    if (names.isEmpty()) {
      return ABSENT;
    }
    if (column instanceof Column.Field field) {
      if (field.number() > names.size()) {
        throw new InputException(
            source.name() + ": no field " + field.number() + "; the last is field " + names.size());
      }
      return field.number() - 1;
    }
    var named = (Column.Named) column;
    List<Integer> matches = matches(names, named.name());
    if (matches.size() > 1) {
      throw new InputException(
          source.name()
              + ": fields "
              + (matches.get(0) + 1)
              + " and "
              + (matches.get(1) + 1)
              + " are both named '"
              + named.name()
              + "'; choose one with "
              + UserSetting.FIELD);
    }
    if (matches.isEmpty() && named.isRequired()) {
      throw InputException.unknownColumn(source.name(), named.name(), names);
    }
    return matches.isEmpty() ? ABSENT : matches.get(0);
  }
}
