package dev.headcount.input.parquet;

import dev.headcount.input.InputException;
import dev.headcount.input.NullTokens;
import dev.headcount.input.Range;
import dev.headcount.input.Source;
import dev.headcount.input.parquet.Field.Leaf;
import dev.headcount.input.parquet.Field.Struct;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** One thread's way through the rows of row groups. It keeps their columns in step. */
final class Rows {
  /** Few enough that a column's values and their hashes stay in the processor's cache. */
  private static final int AT_ONCE = 8192;

  private final Source source;
  private final ParquetFile file;
  private final NullTokens nullTokens;
  private final List<LeafReader.Memory> memories = new ArrayList<>();
  private final List<ColumnReader> columns = new ArrayList<>();
  private int memoriesInUse;
  private Cells[] cells = new Cells[0];
  private long left;
  private boolean endsGroup;

  Rows(Source source, ParquetFile file, NullTokens nullTokens) {
    this.nullTokens = nullTokens;
    this.source = source;
    this.file = file;
  }

  /**
   * Starts on a stretch. A null field is one that the file lacks.
   *
   * @param alike the columns whose every row may have the least number of their range
   */
  void open(RowRange stretch, List<@Nullable Field> fields, Map<Integer, Range> alike)
      throws InputException {
    columns.clear();
    memoriesInUse = 0;
    cells = new Cells[fields.size()];
    left = stretch.size();
    endsGroup = stretch.to() == stretch.group().num_rows;
    try {
      for (Field field : fields) {
        Range range = alike.get(columns.size());
        ColumnReader column =
            range != null && field instanceof Leaf leaf
                ? new ColumnReader.Constant(stretch.group().num_rows, leaf.type(), range.least())
                : column(stretch.group(), field);
        columns.add(column);
        for (long ahead = stretch.from() - column.skipPages(stretch.from()); ahead > 0; ) {
          ahead -= column.read(available(column, ahead)).size;
        }
      }
    } catch (IOException e) {
      throw ParquetReader.explain(source, e);
    }
  }

  boolean hasNext() {
    return left > 0;
  }

  /** Each column's cells of the next rows. They are valid until the next call. */
  Cells[] next() throws InputException {
    try {
      long count = left;
      for (ColumnReader column : columns) {
        count = available(column, count);
      }
      left -= count;
      for (int i = 0; i < cells.length; i++) {
        cells[i] = columns.get(i).read((int) count);
      }
      return cells;
    } catch (IOException e) {
      throw ParquetReader.explain(source, e);
    }
  }

  /** Fails if a column goes on behind the row group's last row. */
  void checkEnd() throws InputException {
    try {
      for (ColumnReader column : columns) {
        DamageException.unless(
            !endsGroup || column.available(1) == 0, "a column has too many rows");
      }
    } catch (IOException e) {
      throw ParquetReader.explain(source, e);
    }
  }

  private static int available(ColumnReader column, long most) throws IOException {
    int count = column.available((int) Math.min(most, AT_ONCE));
    DamageException.unless(count > 0, "a column has too few rows");
    return count;
  }

  private ColumnReader column(RowGroup group, @Nullable Field field) throws IOException {
    if (field == null) {
      return new ColumnReader.Constant(group.num_rows);
    }
    if (field instanceof Struct struct) {
      List<ColumnReader> readers = new ArrayList<>();
      for (Field inner : struct.fields()) {
        ColumnReader reader = reader(group, inner);
        readers.add(nullTokens.isEmpty() ? reader : new NullTokenReader(reader, nullTokens));
      }
      return new StructReader(struct.names(), readers);
    }
    return reader(group, field);
  }

  private ColumnReader reader(RowGroup group, Field field) throws IOException {
    return field instanceof Leaf leaf
        ? leaf(group, leaf)
        : new NestedReader(field, leaf -> leaf(group, leaf), nullTokens);
  }

  private LeafReader leaf(RowGroup group, Leaf leaf) throws IOException {
    if (memoriesInUse == memories.size()) {
      memories.add(new LeafReader.Memory());
    }
    return new LeafReader(leaf, new Pages(file, group, leaf), memories.get(memoriesInUse++));
  }
}
