package dev.headcount.input;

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
  private static final int BLOCK_BYTES = 1 << 20;

  private final List<Source> sources;
  private final InputSettings settings;
  private final Selection selection;
  private final LongConsumer progress;
  private final int blockBytes;
  private final JsonLayout.Sightings sightings = new JsonLayout.Sightings();

  public Input(List<Source> sources, InputSettings settings, Selection selection) {
    this(sources, settings, selection, bytes -> {}, BLOCK_BYTES);
  }

  Input(
      List<Source> sources,
      InputSettings settings,
      Selection selection,
      LongConsumer progress,
      int blockBytes) {
    this.sources = List.copyOf(sources);
    this.settings = settings;
    this.selection = selection;
    this.progress = progress;
    this.blockBytes = blockBytes;
  }

  /** This input, telling {@code listener} from any thread how many more stored bytes were read. */
  public Input withProgress(LongConsumer listener) {
    return new Input(sources, settings, selection, listener, blockBytes);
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
    return read(new Crew<>(this, newSink, false));
  }

  /**
   * Like {@link #read}, but {@link Sink#accept} is called for one batch at a time, in the order of
   * the sources and their records, and each call sees what the earlier ones did. Parsing and {@link
   * Sink#prepare} still run in parallel. Lines from a pipe are passed on as they come.
   */
  public <S extends Sink> Totals<S> readInOrder(Supplier<S> newSink) throws IOException {
    return read(new Crew<>(this, newSink, true));
  }

  /** The format that a source is read in. Named columns make CSV of a name that says nothing. */
  public Format formatOf(Source source) {
    Format format = settings.formatOf(source);
    return format != null ? format : selection.needsNames() ? Format.CSV : Format.LINES;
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

  LongConsumer progress() {
    return progress;
  }

  int blockBytes() {
    return blockBytes;
  }

  Layout layoutOf(Source source, Head head) throws InputException {
    Format format = formatOf(source);
    int start = head.block().start;
    if (format.isDelimited()) {
      return new DelimitedLayout(source, head, format, settings, selection);
    }
    if (!selection.needsNames()) {
      return new LineLayout(head.newline(), start, selection.columns());
    }
    if (format == Format.LINES) {
      throw new InputException(source.name() + ": plain lines have no named columns; use --field");
    }
    return format == Format.LOG
        ? new LogLayout(source, head, settings.logFormat(), selection)
        : new JsonLayout(source, head.newline(), start, selection, sightings);
  }

  private <S extends Sink> Totals<S> read(Crew<S> crew) throws IOException {
    List<SourceReader> readers = crew.run();
    List<String> notes = new ArrayList<>();
    long rows = 0;
    long skipped = 0;
    for (SourceReader reader : readers) {
      reader.report(notes);
      rows += reader.rows();
      skipped += reader.skipped();
      if (reader.layout() instanceof JsonLayout json) {
        sightings.check(json);
      }
    }
    for (SourceReader reader : readers) {
      if (skipped == rows && reader.isAllSkipped()) {
        throw reader.nothingReadable();
      }
    }
    return new Totals<>(crew.sinks(), rows, skipped, notes);
  }
}
