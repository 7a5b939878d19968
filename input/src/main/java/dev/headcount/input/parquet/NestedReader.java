package dev.headcount.input.parquet;

import dev.headcount.input.NullTokens;
import dev.headcount.input.parquet.Field.Item;
import dev.headcount.input.parquet.Field.Leaf;
import dev.headcount.sketch.ValueText;
import java.io.IOException;

/** Reads a field that is put together row by row. Anything but a leaf counts as its JSON text. */
final class NestedReader implements ColumnReader {
  private static final int MAX_WAITING_ROWS = 2048;
  private static final int MAX_WAITING_BYTES = 1 << 20;

  private final Assembler assembler;

  /** That of a row's value, once every item on the way to it is picked. */
  private final ValueType type;

  private final Cells cells = new Cells();
  private final LeafValues values = new LeafValues();

  // The rows that are put together. Those from the next to the last wait to be read.
  private final ValueText bytes = new ValueText();
  private final int[] starts = new int[MAX_WAITING_ROWS + 1];
  private final long[] numbers = new long[MAX_WAITING_ROWS];
  private final boolean[] hasValue = new boolean[MAX_WAITING_ROWS];
  private int next;
  private int size;

  NestedReader(Field field, Assembler.Leaves leaves, NullTokens nullTokens) throws IOException {
    assembler = new Assembler(field, leaves, nullTokens, bytes);
    Field picked = field;
    while (picked instanceof Item item) {
      picked = item.from().item();
    }
    type = picked instanceof Leaf leaf ? leaf.type() : ValueType.JSON;
  }

  @Override
  public int available(int most) throws IOException {
    if (next == size) {
      next = 0;
      size = 0;
      bytes.clear();
      while (size < MAX_WAITING_ROWS && bytes.length() < MAX_WAITING_BYTES && assembler.hasNext()) {
        hasValue[size] = assembler.next();
        numbers[size] = assembler.number();
        starts[++size] = bytes.length();
      }
    }
    return Math.min(size - next, most);
  }

  @Override
  public Cells read(int rows) {
    values.reset(type, rows);
    cells.reset(values, rows);
    int count = 0;
    for (int row = 0; row < rows; row++, next++) {
      cells.places[row] = hasValue[next] ? count : Cells.NULL;
      values.numbers[count] = numbers[next];
      values.starts[count] = starts[next];
      values.lengths[count] = starts[next + 1] - starts[next];
      count += hasValue[next] ? 1 : 0;
    }
    values.size = count;
    values.bytes = bytes.array();
    return cells;
  }
}
