package dev.headcount.input.parquet;

import dev.headcount.sketch.CompositeKey;
import dev.headcount.sketch.ValueText;
import java.io.IOException;
import java.util.List;

/**
 * Reads a struct, or a whole row. It is shown as JSON, but counts as it does in Spark: as the key
 * of its fields, and as no value if all of them are null.
 */
final class StructReader implements ColumnReader, Values {
  private final List<byte[]> labels;
  private final List<ColumnReader> readers;
  private final Cells[] fields;
  private final Cells cells = new Cells();
  private final CompositeKey key = new CompositeKey();
  private final ValueText text = new ValueText();
  private long[] hashes = new long[0];

  StructReader(List<String> names, List<ColumnReader> readers) {
    labels = names.stream().map(JsonText::label).toList();
    this.readers = readers;
    fields = new Cells[readers.size()];
  }

  @Override
  public int available(int most) throws IOException {
    int count = most;
    int largest = 0;
    for (ColumnReader reader : readers) {
      int rows = reader.available(most);
      count = Math.min(count, rows);
      largest = Math.max(largest, rows);
    }
    DamageException.unless(count > 0 || largest == 0, "a struct's fields differ in their rows");
    return count;
  }

  @Override
  public Cells read(int rows) throws IOException {
    cells.reset(this, rows);
    for (int i = 0; i < fields.length; i++) {
      fields[i] = readers.get(i).read(rows);
    }
    for (int row = 0; row < rows; row++) {
      cells.places[row] = hasValue(row) ? row : Cells.NULL;
    }
    return cells;
  }

  @Override
  public int size() {
    return cells.size;
  }

  @Override
  public long[] hashes() {
    hashes = hashes.length < size() ? new long[size()] : hashes;
    for (int row = 0; row < size(); row++) {
      key.clear();
      for (Cells field : fields) {
        field.addTo(key, row);
      }
      hashes[row] = key.hash();
    }
    return hashes;
  }

  /** A key has no keys inside it, so there a struct is its text. */
  @Override
  public void addTo(CompositeKey outer, int row) {
    writeJson(row, text.clear());
    outer.add(text.array(), 0, text.length());
  }

  @Override
  public void writeJson(int row, ValueText out) {
    for (int i = 0; i < fields.length; i++) {
      out.addAscii(i == 0 ? '{' : ',').add(labels.get(i), 0, labels.get(i).length);
      if (fields[i].place(row) == Cells.NULL) {
        JsonText.writeNull(out);
      } else {
        fields[i].values.writeJson(fields[i].place(row), out);
      }
    }
    out.addAscii('}');
  }

  @Override
  public void write(ValueText out, int[] starts, int[] ends) {
    for (int row = 0; row < size(); row++) {
      starts[row] = out.length();
      writeJson(row, out);
      ends[row] = out.length();
    }
  }

  private boolean hasValue(int row) {
    for (Cells field : fields) {
      if (field.place(row) != Cells.NULL) {
        return true;
      }
    }
    return false;
  }
}
