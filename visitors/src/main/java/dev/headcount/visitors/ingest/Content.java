package dev.headcount.visitors.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.input.Format;
import dev.headcount.input.InputSettings;
import dev.headcount.input.Source;
import dev.headcount.sketch.ValueHash;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A source that can be read more than once. A pipe is first copied to a temporary file, and so is a
 * file that turns out to be several joined, which then stands for one of them at a time.
 */
final class Content implements Closeable {
  static final int HEAD_BYTES = 4096;

  private static final int LAST_LINES_BYTES = 32 << 10;
  private static final long OPEN_END = Long.MAX_VALUE;

  private final Source source;
  private InputSettings settings;
  private @Nullable FileChannel copy;

  // The part of the copy that it stands for.
  private long partStart;
  private long partEnd = OPEN_END;
  private int partsBefore;

  Content(Source source, InputSettings settings) throws IOException {
    this.source = source;
    this.settings = settings;
    if (isPipe()) {
      makeCopy();
    }
  }

  boolean isPipe() throws IOException {
    return source.size() == Source.UNKNOWN_SIZE;
  }

  /** Ends it at this offset, and leaves the rest to {@link #nextPart}. */
  void endAt(long offset) throws IOException {
    if (copy == null) {
      makeCopy();
    }
    partEnd = partStart + offset;
  }

  /** Moves on to what {@link #endAt} has left, if anything. */
  boolean nextPart() {
    if (partEnd == OPEN_END) {
      return false;
    }
    partsBefore++;
    partStart = partEnd;
    partEnd = OPEN_END;
    return true;
  }

  int partsBefore() {
    return partsBefore;
  }

  String name() {
    return source.name();
  }

  InputSettings settings() {
    return settings;
  }

  /** The source from its start. */
  Source source() {
    return copy == null ? source : Source.of(name(), new Cursor(copy, partStart, partEnd));
  }

  /** A short stretch near the start of its text. */
  ByteBuffer text(long from, long to) throws IOException {
    try (InputStream in = open()) {
      in.skipNBytes(from);
      return ByteBuffer.wrap(in.readNBytes(Math.toIntExact(to - from)));
    }
  }

  /** Its decompressed text. */
  InputStream open() throws IOException {
    return source().open(settings);
  }

  /** The hash of its first line. */
  long head() throws IOException {
    byte[] start = start();
    int end = 0;
    while (end < start.length && start[end] != '\n' && start[end] != '\r') {
      end++;
    }
    return ValueHash.of(start, 0, end);
  }

  /** Whether its stored bytes still end, at the fingerprint's length, as the fingerprint does. */
  boolean continues(Fingerprint print) throws IOException {
    return Arrays.equals(
        print.tail(), stored(print.length() - print.tail().length, print.tail().length));
  }

  /** Whether it ends in a line that its writer has yet to finish. An archive never does. */
  boolean endsHalfWritten(Format format) throws IOException {
    long size = copy == null ? source.size() : Math.min(copy.size(), partEnd) - partStart;
    byte[] end = stored(Math.max(0, size - LAST_LINES_BYTES), LAST_LINES_BYTES);
    return LastLine.isHalfWritten(new String(end, ISO_8859_1), format) && isPlain();
  }

  /** Whether its text is its stored bytes, which a writer may be adding to. */
  boolean isPlain() throws IOException {
    byte[] start = start();
    return Arrays.equals(start, stored(0, start.length));
  }

  @Override
  public void close() throws IOException {
    if (copy != null) {
      copy.close();
    }
  }

  private void makeCopy() throws IOException {
    // Unlinked at once where the system allows, so that not even a kill leaves it behind.
    FileChannel file =
        FileChannel.open(
            Files.createTempFile("headcount", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    try (InputStream in = open()) {
      in.transferTo(Channels.newOutputStream(file));
    } catch (IOException e) {
      file.close();
      throw e;
    }
    copy = file;
    // The copy holds decoded text.
    settings =
        new InputSettings(
            settings.format(),
            settings.logFormat(),
            settings.delimiter(),
            settings.quoting(),
            settings.hasHeader(),
            settings.nullTokens(),
            null,
            settings.skipsBad(),
            settings.threads());
  }

  private byte[] start() throws IOException {
    try (InputStream in = open()) {
      return in.readNBytes(HEAD_BYTES);
    }
  }

  private byte[] stored(long position, int count) throws IOException {
    if (copy != null) {
      return new Cursor(copy, partStart + position, partEnd).readNBytes(count);
    }
    try (FileChannel file = FileChannel.open(source.file().orElseThrow())) {
      return new Cursor(file, position, OPEN_END).readNBytes(count);
    }
  }

  /** Reads a channel at a position of its own, so that several can share it. */
  private static final class Cursor extends InputStream {
    private final FileChannel channel;
    private final long end;
    private long position;

    Cursor(FileChannel channel, long position, long end) {
      this.end = end;
      this.channel = channel;
      this.position = position;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (position >= end) {
        return -1;
      }
      int wanted = (int) Math.min(length, end - position);
      int count = channel.read(ByteBuffer.wrap(bytes, offset, wanted), position);
      position += Math.max(count, 0);
      return count;
    }

    @Override
    public long skip(long count) throws IOException {
      long skipped = Math.max(0, Math.min(count, left()));
      position += skipped;
      return skipped;
    }

    @Override
    public int available() throws IOException {
      return left() > 0 ? 1 : 0;
    }

    private long left() throws IOException {
      return Math.min(channel.size(), end) - position;
    }
  }
}
