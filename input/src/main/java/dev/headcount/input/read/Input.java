package dev.headcount.input.read;

import dev.headcount.input.Format;
import dev.headcount.input.InputException;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Request;
import dev.headcount.input.Selection;
import dev.headcount.input.Sink;
import dev.headcount.input.Source;
import dev.headcount.input.SourceReader;
import dev.headcount.input.Totals;
import dev.headcount.input.filter.Condition;
import dev.headcount.input.filter.Filter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Reads the chosen columns of files and streams, on all cores and in constant memory.
 *
 * <pre>{@code
 * var input = new Input(List.of(Source.of(path)), settings, Selection.of(Column.named("user")));
 * Totals<MySink> totals = input.read(MySink::new);
 * }</pre>
 *
 * <p>The rows that sinks get never depend on the number of threads.
 */
public final class Input {
  /** Large enough that threads seldom meet, and small enough to stay in the processor's cache. */
  private static final int BLOCK_BYTES = 256 << 10;

  private final List<Source> sources;
  private final InputSettings settings;
  private final Selection selection;
  private final LongConsumer progress;
  private final int blockBytes;
  private final List<Condition> conditions;
  private final boolean wantsFolders;

  public Input(List<Source> sources, InputSettings settings, Selection selection) {
    this(sources, settings, selection, bytes -> {}, BLOCK_BYTES);
  }

  /** An input whose batches each hold about {@code blockBytes} of a source. */
  public Input(
      List<Source> sources,
      InputSettings settings,
      Selection selection,
      LongConsumer progress,
      int blockBytes) {
    this(sources, settings, selection, progress, blockBytes, List.of(), false);
  }

  private Input(
      List<Source> sources,
      InputSettings settings,
      Selection selection,
      LongConsumer progress,
      int blockBytes,
      List<Condition> conditions,
      boolean wantsFolders) {
    this.wantsFolders = wantsFolders;
    this.conditions = conditions;
    this.sources = List.copyOf(sources);
    this.settings = settings;
    this.selection = selection;
    this.progress = progress;
    this.blockBytes = blockBytes;
  }

  /** This input, telling {@code listener} from any thread how many more stored bytes were read. */
  public Input withProgress(LongConsumer listener) {
    return new Input(sources, settings, selection, listener, blockBytes, conditions, wantsFolders);
  }

  /**
   * This input with only the rows that meet all of these. A file whose folders fail one is not
   * opened. Under {@link Selection#all}, their columns must be among those that batches name.
   */
  public Input where(List<Condition> all) {
    return new Input(
        sources, settings, selection, progress, blockBytes, List.copyOf(all), wantsFolders);
  }

  /**
   * This input with the columns that each file has from its {@link dev.headcount.input.Folders}.
   */
  public Input withFolders() {
    return new Input(sources, settings, selection, progress, blockBytes, conditions, true);
  }

  /** The stored size of all sources, or {@link Source#UNKNOWN_SIZE}. */
  public long size() throws IOException {
    long total = 0;
    for (Source source : sources) {
      long size = source.size();
      if (size == Source.UNKNOWN_SIZE) {
        return size;
      }
      total += size;
    }
    return total;
  }

  /**
   * Gives every batch to one sink, in no particular order. Each thread has a sink of its own, made
   * on the caller's thread.
   *
   * @throws InputException if a source cannot be read as asked
   */
  public <S extends Sink> Totals<S> read(Supplier<S> newSink) throws IOException {
    return read(newSink, false);
  }

  /**
   * Like {@link #read}, but {@link Sink#accept} is called for one batch at a time, in the order of
   * the sources and their records, and each call sees what the earlier ones did. Parsing and {@link
   * Sink#prepare} still run in parallel. Lines from a pipe are passed on as they come.
   */
  public <S extends Sink> Totals<S> readInOrder(Supplier<S> newSink) throws IOException {
    return read(newSink, true);
  }

  /**
   * The format that a source is read in. Parquet is known by its content, whatever the name and the
   * settings. Named columns make CSV of a name that says nothing.
   */
  public Format formatOf(Source source) throws IOException {
    return Formats.of(source, settings, selection);
  }

  /**
   * Whether a source of text, whose start it reads to see, is an access log by its content.
   *
   * @param ifNot columns which, if it has them all as a table or as JSON, make it no log
   */
  public static boolean holdsLog(Source source, InputSettings settings, Selection ifNot)
      throws IOException {
    return Formats.holdsLog(source, settings, ifNot);
  }

  public List<Source> sources() {
    return sources;
  }

  public InputSettings settings() {
    return settings;
  }

  public Selection selection() {
    return selection;
  }

  Request request(int index, boolean inOrder) {
    return new Request(
        sources.get(index), index, settings, selection, inOrder, progress, blockBytes);
  }

  private <S extends Sink> Totals<S> read(Supplier<S> newSink, boolean inOrder) throws IOException {
    var formats = new Formats();
    var filter = new Filter(conditions);
    var threads =
        new ReaderThreads<>(this, new Opener(formats, filter, wantsFolders), newSink, inOrder);
    List<SourceReader.Summary> summaries = threads.run();
    List<String> notes = new ArrayList<>();
    long rows = 0;
    long skipped = 0;
    InputException firstUnreadable = null;
    for (int index = 0; index < summaries.size(); index++) {
      SourceReader.Summary summary = summaries.get(index);
      // A folder may hold a stray file, which is named in the notes.
      if (summary.unreadable() != null && sources.get(index).isNamed()) {
        throw summary.unreadable();
      }
      firstUnreadable = firstUnreadable == null ? summary.unreadable() : firstUnreadable;
      notes.addAll(summary.notes());
      rows += summary.rows();
      skipped += summary.skipped();
    }
    notes.addAll(formats.finish(rows - skipped));
    if (firstUnreadable != null && skipped == rows) {
      throw firstUnreadable;
    }
    notes.addAll(filter.finish());
    return new Totals<>(
        threads.sinks(), rows - filter.dropped(), skipped + filter.skipped(), notes);
  }
}
