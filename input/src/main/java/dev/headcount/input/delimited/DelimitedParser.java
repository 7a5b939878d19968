package dev.headcount.input.delimited;

import dev.headcount.host.UserSetting;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Quoting;
import dev.headcount.input.text.Block;
import dev.headcount.input.text.Bytes;
import dev.headcount.input.text.Layout;
import dev.headcount.input.text.TextBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes rows of delimited records: the simple ones in bulk, and the others one at a time. */
final class DelimitedParser implements Layout.Parser {
  private static final int MAX_PAUSE = 64;

  private final String otherQuoting =
      "some quotes are not valid CSV, so their lines were read with another quoting; "
          + UserSetting.QUOTING
          + " sets it for every line";
  private final String joinedRows =
      "quotes join lines that look like rows (give "
          + UserSetting.QUOTING.as("none")
          + " if each line is a row, or "
          + UserSetting.QUOTING.as("doubled")
          + " if they are one)";
  private final DelimitedLayout layout;
  private final FieldScanner scanner;

  /** Other quotings that the file may turn out to have, for records that make no sense in its. */
  private final List<FieldScanner> rivals = new ArrayList<>();

  private final int width;
  private final byte[] header;
  private final long newlines;
  private final SimpleRecords simple;

  DelimitedParser(DelimitedLayout layout) {
    this.layout = layout;
    scanner = new FieldScanner(layout.dialect);
    for (Quoting quoting : layout.rivalQuotings) {
      rivals.add(new FieldScanner(layout.dialect.with(quoting)));
    }
    width = layout.names.size();
    byte[] line = layout.header();
    // With one column, a value may well be the column's name.
    boolean mayRepeat = width > 1 && line.length > 0;
    header = Arrays.copyOf(line, mayRepeat ? Bytes.withoutReturns(line, 0, line.length - 1) : 0);
    newlines = Bytes.pattern(layout.newline());
    simple = new SimpleRecords(layout, scanner, header);
  }

  @Override
  public void parse(TextBatch batch) {
    batch.clear(layout.columns, layout.names);
    Block block = batch.block;
    simple.start(block);
    int at = block.start;
    int footer;
    do {
      footer = footerStart(block, at);
      at = addRecords(batch, at, footer);
      // A record that reaches past it shows that its first line was the end of a quoted field.
    } while (at > footer);
    if (at == footer && at < block.end && block.isLast && !layout.isGrowing) {
      batch.remark(
          "a total or footnote is not counted as a row; "
              + UserSetting.HEADER
              + " leaves no such line out");
      at = block.end;
    }
    // What is left comes again, at the start of the next block.
    batch.parsedEnd = at;
  }

  /** Adds the records that start between these places, and returns where the next one starts. */
  private int addRecords(TextBatch batch, int from, int limit) {
    int at = from;
    int misses = 0;
    while (at < limit) {
      // Where no record is simple, looking for some before each one would double the work.
      boolean isWorthTrying = width > 0 && (misses < 8 || misses % MAX_PAUSE == 0);
      int next = isWorthTrying ? simple.add(batch, at, limit) : at;
      misses = next > at ? 0 : misses + 1;
      if (next == at && (next = addRecord(batch, at)) == at) {
        break;
      }
      at = next;
    }
    return at;
  }

  /** Returns where the next record starts, or {@code start} if this one may go on past the text. */
  private int addRecord(TextBatch batch, int start) {
    Block block = batch.block;
    int lineEnd = Bytes.find(block.bytes, start, newlines);
    if (isComment(block, start, lineEnd)) {
      batch.lines++;
      return lineEnd + 1;
    }
    FieldScanner fields = scanner;
    int end = scanner.scan(block.bytes, start, block.end);
    if (end == FieldScanner.OPEN_QUOTE && mayGoOn(block, start)) {
      return start;
    }
    if (end < 0 || !fitsTable(block, scanner)) {
      fields = rivalFor(block, start);
      if (fields != scanner) {
        end = lineEnd;
        batch.remark(otherQuoting);
      }
    }
    boolean mayBeJoined =
        end > lineEnd
            && layout.mayBeUnquoted
            && layout.dialect.mayJoinRows(block.bytes, start, end, layout.width);
    if (end < 0 || mayBeJoined || end - start > InputSettings.MAX_RECORD_BYTES) {
      // Where a malformed record ends is unknown, so only its first line is given up.
      batch.skip(start, mayBeJoined ? joinedRows : describe(end, block, start));
      batch.lines++;
      return lineEnd + 1;
    }
    addRow(batch, fields, start, Bytes.withoutReturns(block.bytes, start, end));
    batch.lines += 1 + fields.innerLines();
    return end + 1;
  }

  /** Whether a record has a cell for each name, and no text beyond the table's last column. */
  private boolean fitsTable(Block block, FieldScanner fields) {
    return fields.count() >= width && fields.isBlankFrom(block.bytes, layout.width);
  }

  /** The first rival that makes a whole row of this line, or else the file's own scanner. */
  private FieldScanner rivalFor(Block block, int start) {
    for (FieldScanner rival : rivals) {
      if (scanLine(rival, block, start) && rival.count() == layout.width) {
        return rival;
      }
    }
    return scanner;
  }

  /** Scans a line as a record by itself, and returns whether it is one. */
  private boolean scanLine(FieldScanner fields, Block block, int start) {
    return fields.scan(block.bytes, start, Bytes.find(block.bytes, start, newlines) + 1) >= 0;
  }

  private boolean mayGoOn(Block block, int start) {
    return (!block.isLast || layout.isGrowing)
        && block.end - start <= InputSettings.MAX_RECORD_BYTES;
  }

  private void addRow(TextBatch batch, FieldScanner fields, int start, int end) {
    byte[] bytes = batch.bytes();
    int count = fields.count();
    if (fields.isBlankFrom(bytes, 0)) {
      batch.addEmptyRow(start, start);
    } else if (!fields.isBlankFrom(bytes, layout.width)
        || (count < width && !mayBeShortRow(batch.block, fields))) {
      batch.skip(start, count + (count == 1 ? " field" : " fields") + " where " + expected(fields));
    } else if (count < width && isCutOff(batch.block, end)) {
      batch.skip(start, "the text ends in the middle of a row");
    } else if (!repeatsHeader(bytes, start, end)) {
      if (count < width) {
        batch.remark("the last cells are missing, and are taken as empty");
      }
      int row = batch.addEmptyRow(start, end);
      for (int column = 0; column < layout.fields.length; column++) {
        int field = layout.fields[column];
        if (field >= 0 && field < count) {
          fields.copy(field, batch, row, column);
        }
      }
    }
  }

  /** A short record of several lines is more likely two rows that stray quotes have joined. */
  private boolean mayBeShortRow(Block block, FieldScanner fields) {
    return fields.innerLines() == 0 && layout.shortRows.mayBeRow(fields.texts(block));
  }

  private static boolean isCutOff(Block block, int end) {
    return block.hasAddedLineEnd && end == block.end - 1;
  }

  private boolean isComment(Block block, int start, int lineEnd) {
    byte[] bytes = block.bytes;
    int from = Bytes.afterByteOrderMark(bytes, start);
    return layout.nonData.isComment(bytes, from, Bytes.withoutReturns(bytes, from, lineEnd))
        || (layout.nonData.hasTightComments()
            && bytes[from] == '#'
            && scanLine(scanner, block, from)
            && !fitsTable(block, scanner));
  }

  /** Files that were joined, as by {@code cat}, have their headers among the rows. */
  private boolean repeatsHeader(byte[] bytes, int start, int end) {
    int from = Bytes.afterByteOrderMark(bytes, start);
    return end - from == header.length && Arrays.equals(bytes, from, end, header, 0, header.length);
  }

  /**
   * Where the footer starts, or else the text's end. Before a source's last block, it is where the
   * lines start that may turn out to be a footer or the gap above one.
   */
  private int footerStart(Block block, int from) {
    int footer = block.end;
    int doubtful = block.end;
    int end = block.end;
    while (end > from && layout.nonData.mayHaveFooter()) {
      int before = Bytes.lastIndexOf(block.bytes, from, end - 1, layout.newline());
      int start = Math.max(from, before + 1);
      if (block.end - start > NonDataLines.MAX_FOOTER_BYTES) {
        break;
      }
      if (!isComment(block, start, end - 1)) {
        if (!scanLine(scanner, block, start)) {
          break;
        }
        if (scanner.isBlankFrom(block.bytes, 0)) {
          footer = doubtful;
        } else {
          List<String> cells = scanner.texts(block);
          if (!layout.nonData.mayBeFooter(cells)) {
            break;
          }
          doubtful = start;
          footer = layout.nonData.needsGap(cells) ? footer : start;
        }
      }
      end = start;
    }
    return block.isLast ? footer : end;
  }

  private String expected(FieldScanner fields) {
    return (layout.header().length > 0 ? "the header has " : "most rows have ")
        + width
        + (fields.innerLines() > 0
            ? " (a quote spans lines; see " + UserSetting.QUOTING + ")"
            : "");
  }

  private static String describe(int outcome, Block block, int start) {
    if (outcome == FieldScanner.TEXT_AFTER_QUOTE) {
      return "text after a closing quote (see "
          + UserSetting.QUOTING
          + ", if the file quotes nothing)";
    }
    return block.end - start > InputSettings.MAX_RECORD_BYTES
        ? "a quote is not closed within " + InputSettings.RECORD_LIMIT
        : "a quote is never closed (see " + UserSetting.QUOTING + ", if the file quotes nothing)";
  }
}
