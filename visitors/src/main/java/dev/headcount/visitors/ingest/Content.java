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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A source that can be read more than once. A pipe is first copied to a temporary file. */
final class Content implements Closeable {
  private static final int HEAD_BYTES = 4096;
  private static final int LAST_LINE_BYTES = 16 << 10;

  /** The end of a combined log line: status, size, and two or more closed strings. */
  private static final Pattern WHOLE_LOG_LINE =
      Pattern.compile("\" \\d{3} [\\d-]+(?: \"(?:[^\"\\\\]++|\\\\.)*+\"){2,}+\\z");

  private final Source source;
  private final InputSettings settings;
  private final @Nullable FileChannel copy;

  Content(Source source, InputSettings settings) throws IOException {
    this.source = source;
    if (source.size() != Source.UNKNOWN_SIZE) {
      this.settings = settings;
      this.copy = null;
      return;
    }
    // The copy holds decoded text.
    this.settings =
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
    // Unlinked at once where the system allows, so that not even a kill leaves it behind.
    this.copy =
        FileChannel.open(
            Files.createTempFile("headcount", null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    try (InputStream in = source.open(settings)) {
      in.transferTo(Channels.newOutputStream(copy));
    } catch (IOException e) {
      copy.close();
      throw e;
    }
  }

  String name() {
    return source.name();
  }

  InputSettings settings() {
    return settings;
  }

  /** The source from its start. */
  Source source() {
    return copy == null ? source : Source.of(name(), new Cursor(copy, 0));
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
    long size = copy == null ? source.size() : copy.size();
    String end =
        new String(stored(Math.max(0, size - LAST_LINE_BYTES), LAST_LINE_BYTES), ISO_8859_1);
    String line = end.substring(Math.max(end.lastIndexOf('\n'), end.lastIndexOf('\r')) + 1).strip();
    boolean isWhole =
        switch (format) {
          case LOG -> WHOLE_LOG_LINE.matcher(line).find();
          case JSONL -> line.endsWith("}");
          default -> true;
        };
    return !line.isEmpty() && !isWhole && isPlain();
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

  private byte[] start() throws IOException {
    try (InputStream in = open()) {
      return in.readNBytes(HEAD_BYTES);
    }
  }

  private byte[] stored(long position, int count) throws IOException {
    if (copy != null) {
      return new Cursor(copy, position).readNBytes(count);
    }
    try (FileChannel file = FileChannel.open(source.file().orElseThrow())) {
      return new Cursor(file, position).readNBytes(count);
    }
  }

  /** Reads a channel at a position of its own, so that several can share it. */
  private static final class Cursor extends InputStream {
    private final FileChannel channel;
    private long position;

    Cursor(FileChannel channel, long position) {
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
      int count = channel.read(ByteBuffer.wrap(bytes, offset, length), position);
      position += Math.max(count, 0);
      return count;
    }

    @Override
    public int available() throws IOException {
      return position < channel.size() ? 1 : 0;
    }
  }
}
