package dev.headcount.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The first rows of delimited text as one dialect reads them, and how well that dialect fits. */
final class Sample {
  private static final int ROWS = 50;
  private static final String DELIMITERS = ",;\t|";

  /** A row that is not blank: its values, and its place with its line end. */
  record Row(List<String> cells, int start, int end) {}

  private final Dialect dialect;
  private final List<Row> rows = new ArrayList<>();

  /** The most common number of fields, and how many records have another or are malformed. */
  private int width;

  private int misfits;

  private Sample(Block head, Dialect dialect, int rowLimit) {
    this.dialect = dialect;
    var scanner = new FieldScanner(dialect);
    Map<Integer, Integer> widths = new HashMap<>();
    int records = 0;
    int fitting = 0;
    for (int at = head.start; at < head.end && records < rowLimit; ) {
      int lineEnd = scanner.scan(head.bytes, at, head.end);
      if (lineEnd == FieldScanner.OPEN_QUOTE && !head.isLast) {
        break;
      }
      if (lineEnd < 0) {
        records++;
        lineEnd = Bytes.find(head.bytes, at, Bytes.pattern(dialect.newline()));
      } else if (!scanner.isBlankFrom(head.bytes, 0)) {
        records++;
        if (rows.size() < ROWS) {
          rows.add(new Row(scanner.texts(head), at, lineEnd + 1));
        }
        int seen = widths.getOrDefault(scanner.count(), 0) + 1;
        widths.put(scanner.count(), seen);
        if (seen > fitting || (seen == fitting && width == 1)) {
          fitting = seen;
          width = scanner.count();
        }
      }
      at = lineEnd + 1;
    }
    misfits = records - fitting;
  }

  /** The head in the dialect that fits it best, of those that the settings allow. */
  static Sample of(Head head, Format format, InputSettings settings, List<String> wanted) {
    Character given = settings.delimiter();
    String delimiters = given != null ? given.toString() : format == Format.TSV ? "\t" : DELIMITERS;
    Sample best = withDelimiter(head, delimiters.charAt(0), settings.quoting());
    for (int i = 1; i < delimiters.length(); i++) {
      Sample other = withDelimiter(head, delimiters.charAt(i), settings.quoting());
      if (other.beats(best, wanted)) {
        best = other;
      }
    }
    return best;
  }

  Dialect dialect() {
    return dialect;
  }

  int width() {
    return width;
  }

  List<Row> rows() {
    return rows;
  }

  /**
   * The row that names the columns: the first that is no title or, failing that, has the wanted
   * names. There must be a row.
   */
  Row header(List<String> wanted) {
    Row likeliest = rows.get(0);
    for (Row row : rows) {
      if (!isTitle(row)) {
        likeliest = row;
        break;
      }
    }
    if (!hasNames(likeliest, wanted)) {
      for (Row row : rows) {
        if (hasNames(row, wanted)) {
          return row;
        }
      }
    }
    return likeliest;
  }

  private static Sample withDelimiter(Head head, char delimiter, @Nullable Quoting given) {
    Quoting quoting = given != null ? given : likeliestQuoting(head, delimiter);
    return new Sample(head.block(), dialect(head, delimiter, quoting), ROWS);
  }

  /** RFC 4180, unless another quoting makes sense of records that it does not. */
  private static Quoting likeliestQuoting(Head head, char delimiter) {
    String text = new String(head.read(), ISO_8859_1);
    Quoting rival = text.contains("\\\"") ? Quoting.BACKSLASH : Quoting.NONE;
    boolean isPossible = rival == Quoting.BACKSLASH || (delimiter == '\t' && text.contains("\""));
    return isPossible && misfits(head, delimiter, rival) < misfits(head, delimiter, Quoting.DOUBLED)
        ? rival
        : Quoting.DOUBLED;
  }

  private static int misfits(Head head, char delimiter, Quoting quoting) {
    return new Sample(head.block(), dialect(head, delimiter, quoting), Integer.MAX_VALUE).misfits;
  }

  private static Dialect dialect(Head head, char delimiter, Quoting quoting) {
    return new Dialect((byte) delimiter, quoting, head.newline(), false);
  }

  private boolean beats(Sample other, List<String> wanted) {
    if (rows.isEmpty() || other.rows.isEmpty()) {
      return !rows.isEmpty();
    }
    boolean hasNames = hasNames(header(wanted), wanted);
    if (hasNames != hasNames(other.header(wanted), wanted)) {
      return hasNames;
    }
    if ((width > 1) != (other.width > 1)) {
      return width > 1;
    }
    return misfits != other.misfits ? misfits < other.misfits : width > other.width;
  }

  /** A spreadsheet pads a title to the table's width, with empty cells. */
  private boolean isTitle(Row row) {
    int used = row.cells().size();
    while (row.cells().get(used - 1).isBlank() && used > 1) {
      used--;
    }
    return width > 1 && (used == 1 || (used == 2 && width > 3)) && hasFullerRow(used);
  }

  private boolean hasFullerRow(int used) {
    for (Row row : rows) {
      if (row.cells().size() > used && !row.cells().get(used).isBlank()) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasNames(Row row, List<String> wanted) {
    for (String name : wanted) {
      if (DelimitedLayout.matches(row.cells(), name).isEmpty()) {
        return false;
      }
    }
    return true;
  }
}
