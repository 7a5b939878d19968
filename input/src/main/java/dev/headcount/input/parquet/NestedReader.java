package dev.headcount.input.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.input.NullTokens;
import dev.headcount.input.parquet.Field.Item;
import dev.headcount.input.parquet.Field.Leaf;
import dev.headcount.input.parquet.Field.Struct;
import dev.headcount.sketch.ValueText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a field that is put together row by row. Anything but a leaf counts as its JSON text. */
final class NestedReader implements ColumnReader {
  private static final int MAX_WAITING_BYTES = 1 << 20;

  private final Assembler assembler;
  private final NullTokens nullTokens;

  /** What a row's value is, once every item on the way to it is picked. */
  private final Field target;

  private final List<@Nullable Tree> waiting = new ArrayList<>();
  private final Cells cells = new Cells();
  private final ValueText bytes = new ValueText();
  private final LeafValues values = new LeafValues();

  NestedReader(Field field, Assembler.Leaves leaves, NullTokens nullTokens) throws IOException {
    this.nullTokens = nullTokens;
    assembler = new Assembler(field, leaves);
    Field picked = field;
    while (picked instanceof Item item) {
      picked = item.from().item();
    }
    target = picked;
  }

  @Override
  public int available(int most) throws IOException {
    if (waiting.isEmpty()) {
      long size = 0;
      while (waiting.size() < most && size < MAX_WAITING_BYTES && assembler.hasNext()) {
        waiting.add(assembler.next());
        size += assembler.rowBytes();
      }
    }
    return Math.min(waiting.size(), most);
  }

  @Override
  public Cells read(int rows) {
    values.reset(target instanceof Leaf leaf ? leaf.type() : ValueType.JSON, rows);
    cells.reset(values, rows);
    bytes.clear();
    int count = 0;
    for (int row = 0; row < rows; row++) {
      Tree tree = waiting.get(row);
      cells.places[row] = tree == null ? Cells.NULL : count;
      if (tree != null) {
        if (!nullTokens.isEmpty()) {
          dropNullTokens(target, tree);
        }
        store(tree, count++);
      }
    }
    values.size = count;
    values.bytes = bytes.array();
    waiting.subList(0, rows).clear();
    return cells;
  }

  /** Takes them out of a struct's fields at any depth. The items of lists and maps keep them. */
  private void dropNullTokens(Field field, @Nullable Tree tree) {
    if (field instanceof Struct struct && tree instanceof Tree.Branch branch) {
      for (int i = 0; i < struct.fields().size(); i++) {
        Tree value = branch.values().get(i);
        if (value instanceof Tree.Scalar && isNullToken(value.text().getBytes(ISO_8859_1))) {
          branch.values().set(i, null);
        } else {
          dropNullTokens(struct.fields().get(i), value);
        }
      }
    }
  }

  private boolean isNullToken(byte[] text) {
    return nullTokens.contains(text, 0, text.length);
  }

  private void store(Tree tree, int place) {
    byte[] stored;
    if (tree instanceof Tree.Scalar scalar) {
      values.numbers[place] = scalar.number();
      stored = scalar.bytes();
    } else {
      stored = tree.text().getBytes(ISO_8859_1);
    }
    values.starts[place] = bytes.length();
    values.lengths[place] = stored.length;
    bytes.add(stored, 0, stored.length);
  }
}
