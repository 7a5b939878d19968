package dev.headcount.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;

/**
 * Reads one source on any number of threads.
 *
 * <p>Each thread takes a block and parses it on the guess that it starts with a record. Then, in
 * the blocks' order, it settles the guess: if the block before ended inside a quoted field, the
 * rest of that record is put in front and the block is parsed again. Only then does a sink see the
 * rows. So rows, line numbers and the first error are those of one thread reading from the start.
 */
final class SourceReader {
  private static final int KEPT_RECORD_BYTES = 40;

  private final Input input;
  private final Source source;
  private final int index;
  private final Layout layout;
  private final Blocks blocks;
  private final byte[][] nullTokens;
  private final Turns settling = new Turns();
  private final Turns delivering = new Turns();

  // Only the thread whose turn it is to settle uses these.
  private byte[] unfinished = new byte[0];
  private long lines;
  private long rows;
  private long skipped;
  private String lastRecord = "";
  private String firstSkipped = "";

  private SourceReader(Input input, int index, Layout layout, Blocks blocks, long lines) {
    this.input = input;
    this.source = input.sources().get(index);
    this.index = index;
    this.layout = layout;
    this.blocks = blocks;
    this.lines = lines;
    List<String> tokens = input.settings().nullTokens();
    nullTokens = new byte[tokens.size()][];
    for (int i = 0; i < nullTokens.length; i++) {
      nullTokens[i] = tokens.get(i).getBytes(UTF_8);
    }
  }

  /** Opens a source and reads its head. */
  static SourceReader open(Input input, int index, boolean inOrder) throws IOException {
    Source source = input.sources().get(index);
    var text = new TextStream(source, input.settings().encoding(), input.progress());
    try {
      var stream = new PausingStream(text);
      boolean isDelimited = input.formatOf(source).isDelimited();
      Head head = Head.read(stream, isDelimited, source.isGrowing(), inOrder);
      FirstLine.check(source, head, input);
      Layout layout = input.layoutOf(source, head);
      long from = Math.max(layout.dataStart(), source.resumeOffset());
      int linesAbove =
          from > layout.dataStart() ? 0 : Bytes.count(head.read(), 0, (int) from, head.newline());
      Blocks blocks = blocks(input, source, stream, text.isPlain(), head, from);
      return new SourceReader(input, index, layout, blocks, linesAbove);
    } catch (IOException | RuntimeException e) {
      text.close();
      throw e;
    }
  }

  private static Blocks blocks(
      Input input, Source source, InputStream text, boolean isPlain, Head head, long from)
      throws IOException {
    byte[] read = head.read();
    // Every JSON row has room for every key, and there may be thousands of those.
    boolean isWide = input.formatOf(source) == Format.JSONL && input.selection().isAll();
    int size = isWide ? 1 + input.blockBytes() / 16 : input.blockBytes();
    if (isPlain && source.size() > Math.max(size, read.length)) {
      text.close();
      input.progress().accept(from - read.length);
      Path file = source.file().orElseThrow();
      return new FileBlocks(file, from, head.newline(), source.isGrowing(), size, input.progress());
    }
    for (long left = from - read.length, gone = 1; left > 0 && gone > 0; left -= gone) {
      gone = text.skip(left);
    }
    byte[] rest = Arrays.copyOfRange(read, (int) Math.min(from, read.length), read.length);
    // A terminal would wait for a second end of input.
    InputStream more = head.block().isLast ? new Ended(text) : text;
    return new StreamBlocks(more, rest, from, head.newline(), source.isGrowing(), size);
  }

  /** Gives the sink blocks until none is left. {@code onBlock} runs after each one. */
  void read(Sink sink, boolean inOrder, LongConsumer onBlock) throws IOException {
    var batch = new Batch(source, index, layout);
    Layout.Parser parser = layout.newParser();
    Block block = batch.block;
    while (blocks.next(block)) {
      parser.parse(batch);
      if (!settling.await(block.number)) {
        return;
      }
      settle(batch, parser);
      settling.pass();
      dropNulls(batch);
      sink.prepare(batch);
      if (inOrder && !delivering.await(block.number)) {
        return;
      }
      sink.accept(batch);
      if (inOrder) {
        delivering.pass();
      }
      onBlock.accept(block.end - block.start);
    }
  }

  /** Makes every thread leave {@link #read} at its next turn. */
  void cancel() {
    settling.cancel();
    delivering.cancel();
  }

  /** Closes the source, once no thread reads it. */
  void close() throws IOException {
    blocks.close();
  }

  Layout layout() {
    return layout;
  }

  long rows() {
    return rows;
  }

  long skipped() {
    return skipped;
  }

  /** Whether it was read from its start, and had lines but no record among them. */
  boolean isAllSkipped() {
    return skipped > 0 && lastRecord.isEmpty() && source.resumeOffset() == 0;
  }

  /** Adds what the user should know, once all is read. */
  void report(List<String> notes) throws InputException {
    if (isAllSkipped() && source.isNamed()) {
      throw nothingReadable();
    }
    for (Optional<String> note : List.of(layout.note(), layout.noteOnLastRecord(lastRecord))) {
      if (note.isPresent()) {
        notes.add(source.name() + ": " + note.get());
      }
    }
    if (skipped > 0) {
      String count = skipped == 1 ? "1 record, at " : skipped + " records, the first at ";
      notes.add(source.name() + ": skipped " + count + firstSkipped);
    }
  }

  InputException nothingReadable() {
    return new InputException(
        source.name()
            + (layout instanceof LogLayout
                ? ": no line is in the access-log format; see --log-format and --format"
                : ": no record could be read; " + firstSkipped));
  }

  private void settle(Batch batch, Layout.Parser parser) throws IOException {
    Block block = batch.block;
    if (unfinished.length > 0) {
      block.prepend(unfinished);
      parser.parse(batch);
    }
    unfinished = Arrays.copyOfRange(block.bytes, batch.parsedEnd, block.end);
    if (batch.skipped() > 0 && skipped == 0) {
      firstSkipped = line(batch.linesBeforeFirstSkipped()) + ": " + batch.firstSkippedReason();
      if (!input.settings().skipsBad() && !(layout instanceof LogLayout)) {
        throw new InputException(
            source.name() + ", " + firstSkipped + "; --skip-bad skips such records");
      }
    }
    if (block.endsAtLongLine) {
      throw new InputException(
          source.name() + ", " + line(batch.lines) + ": longer than " + InputSettings.RECORD_LIMIT);
    }
    if (block.failure instanceof InputException explained) {
      throw explained;
    } else if (block.failure != null) {
      throw new InputException(source.name() + ": " + block.failure.getMessage(), block.failure);
    }
    keepLastRecord(batch);
    lines += batch.lines;
    rows += batch.size() + batch.skipped();
    skipped += batch.skipped();
  }

  private void keepLastRecord(Batch batch) {
    for (int row = batch.size() - 1; row >= 0; row--) {
      int length = Math.min(batch.textEnd(row) - batch.recordStart(row), KEPT_RECORD_BYTES);
      if (length > 0) {
        lastRecord = new String(batch.bytes(), batch.recordStart(row), length, UTF_8);
        return;
      }
    }
  }

  private String line(int linesBefore) {
    long resumed = source.resumeOffset();
    return "line "
        + (lines + linesBefore + 1)
        + (resumed > layout.dataStart() ? " after byte " + resumed : "");
  }

  private void dropNulls(Batch batch) {
    for (byte[] token : nullTokens) {
      for (int row = 0; row < batch.size(); row++) {
        for (int column = 0; column < batch.width(); column++) {
          int start = batch.start(row, column);
          if (batch.length(row, column) == token.length
              && Arrays.equals(
                  batch.bytes(), start, start + token.length, token, 0, token.length)) {
            batch.unset(row, column);
          }
        }
      }
    }
  }

  /** A stream that is known to have ended, and has only to be closed. */
  private static final class Ended extends FilterInputStream {
    Ended(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
      return -1;
    }
  }
}
