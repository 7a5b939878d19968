package dev.headcount.input.json;

import dev.headcount.input.Column;
import dev.headcount.input.InputException;
import dev.headcount.input.Selection;
import dev.headcount.input.Source;
import dev.headcount.input.text.Block;
import dev.headcount.input.text.Layout;
import dev.headcount.input.text.TextBatch;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * JSON Lines. It has no header, so a path is known to be missing only once every record of every
 * source is read.
 *
 * @param paths those that any thread has found in this source, under {@link Selection#all}
 */
public record JsonLayout(
    Source source,
    byte newline,
    int dataStart,
    Selection selection,
    Sightings seen,
    Set<String> paths)
    implements Layout {
  public JsonLayout(
      Source source, byte newline, int dataStart, Selection selection, Sightings seen) {
    this(source, newline, dataStart, selection, seen, ConcurrentHashMap.newKeySet());
  }

  @Override
  public Parser newParser() {
    return new JsonLinesParser(this, true);
  }

  /** Under {@link Selection#all}, every row has room for every key, and there may be thousands. */
  @Override
  public int blockBytes(int usual) {
    return selection.isAll() ? 1 + usual / 16 : usual;
  }

  /** Which wanted paths any record of a read has had. */
  public static final class Sightings {
    private static final int EXAMPLE_ROWS = 200;

    private final BitSet columns = new BitSet();
    private int exampleIndex = Integer.MAX_VALUE;
    private @Nullable TextBatch example;
    private @Nullable JsonLayout exampleLayout;

    /** Adds the columns seen in a batch. Its text is kept while they lack one, to name others. */
    synchronized void add(BitSet seen, TextBatch batch, JsonLayout layout) {
      columns.or(seen);
      if (batch.size() > 0 && batch.sourceIndex() < exampleIndex && missing(layout) != null) {
        Block block = batch.block;
        int end = batch.recordEnd(Math.min(batch.size(), EXAMPLE_ROWS) - 1);
        exampleIndex = batch.sourceIndex();
        exampleLayout = layout;
        example = new TextBatch(batch.source(), exampleIndex, layout);
        example.block.prepend(Arrays.copyOfRange(block.bytes, block.start, end));
      }
    }

    /** Fails if there were records, and none had a path that is required. */
    public synchronized void check() throws IOException {
      if (example == null || exampleLayout == null) {
        return;
      }
      String missing = missing(exampleLayout);
      if (missing != null) {
        Source source = example.source();
        new JsonLayout(source, exampleLayout.newline, 0, Selection.all(), new Sightings())
            .newParser()
            .parse(example);
        if (!example.names().isEmpty()) {
          throw InputException.unknownColumn(source.name(), missing, example.names());
        }
      }
    }

    private @Nullable String missing(JsonLayout layout) {
      List<Column> wanted = layout.selection.columns();
      for (int i = 0; i < wanted.size(); i++) {
        if (!columns.get(i) && wanted.get(i) instanceof Column.Named named && named.isRequired()) {
          return named.name();
        }
      }
      return null;
    }
  }
}
