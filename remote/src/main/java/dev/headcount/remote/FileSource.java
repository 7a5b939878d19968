package dev.headcount.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.rdb.RdbEntry;
import dev.headcount.rdb.RdbException;
import dev.headcount.rdb.RdbReader;
import dev.headcount.rdb.RdbValue;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * An RDB file. Its checksum comes last, so it is read once to check it before any key is given out.
 * It stays open between the readings, since Redis may rename a newer file over it.
 */
final class FileSource extends Source {
  private static final int BATCH_KEYS = 1000;

  /** {@code redis-cli --rdb -} leaves the mark that ended the transfer after the file. */
  private static final int MARK_BYTES = 40;

  private interface Visitor {
    void visit(RdbEntry entry) throws IOException;
  }

  private final Path file;
  private final FileChannel channel;
  private final Predicate<byte[]> isSelected;

  private FileSource(Path file, Predicate<byte[]> isSelected) throws IOException {
    this.file = file;
    this.isSelected = isSelected;
    channel = FileChannel.open(file);
  }

  static FileSource open(Path file, Predicate<byte[]> isSelected) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IOException(file + ": is a folder; name the RDB file in it");
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new IOException(file + ": an RDB file is read twice, so it cannot be a pipe");
    }
    var source = new FileSource(file, isSelected);
    try {
      source.visitSelected(
          entry -> {
            source.databases.add(entry.database());
            source.expectedKeys++;
          });
      return source;
    } catch (IOException e) {
      source.close();
      throw e;
    }
  }

  @Override
  void requireOneDatabase() {
    if (databases.size() > 1) {
      throw new IllegalArgumentException(
          "the target's URL names a database, but the file has keys in databases " + databases);
    }
  }

  @Override
  ServerInfo info(String... sections) {
    return new ServerInfo(file.toString(), "");
  }

  @Override
  void read(Sink sink) throws IOException {
    var batch = new Batch(sink);
    expiredKeys = 0;
    visitSelected(batch::add);
    batch.send();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private void visitSelected(Visitor visitor) throws IOException {
    InputStream in = new BufferedInputStream(Channels.newInputStream(channel.position(0)), 1 << 16);
    try {
      var reader = new RdbReader(in, isSelected, bytes -> {});
      for (RdbEntry entry = reader.next(); entry != null; entry = reader.next()) {
        if (isSelected.test(entry.key())) {
          visitor.visit(entry);
        }
      }
      String rest = new String(in.readNBytes(MARK_BYTES + 1), ISO_8859_1);
      if ("1".equals(reader.metadata().get("aof-base")) || rest.startsWith("*")) {
        throw new IOException(
            file
                + ": this is the start of Redis's append-only log, whose later changes would be"
                + " lost; have Redis SAVE a dump.rdb");
      }
      if (!rest.matches("|[0-9a-f]{" + MARK_BYTES + "}")) {
        throw new IOException(file + ": something else follows the end of the RDB data");
      }
    } catch (RdbException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  /** Keys of one database that travel together. */
  private final class Batch {
    private final Sink sink;
    private List<StringEntry> entries = new ArrayList<>();
    private List<SetEntry> sets = new ArrayList<>();
    private int database;
    private long bytes;

    Batch(Sink sink) {
      this.sink = sink;
    }

    void add(RdbEntry entry) throws IOException {
      long size = bytesOf(entry.value());
      if (entry.database() != database
          || entries.size() + sets.size() == BATCH_KEYS
          || bytes + size > BATCH_BYTES) {
        send();
        database = entry.database();
      }
      boolean expires = entry.expiresAt() != RdbEntry.NEVER;
      long life = expires ? entry.expiresAt() - System.currentTimeMillis() : Merges.FOR_EVER;
      if (expires && life <= 0) {
        expiredKeys++;
      } else if (entry.value() instanceof RdbValue.Text text) {
        entries.add(new StringEntry(entry.key(), text.bytes(), life));
      } else if (entry.value() instanceof RdbValue.Members set) {
        sets.add(new SetEntry(entry.key(), set.members(), life));
      } else if (entry.value() instanceof RdbValue.Foreign foreign) {
        sink.other(database, entry.key(), foreign.type());
      }
      bytes += size;
    }

    void send() throws IOException {
      if (!entries.isEmpty()) {
        sink.strings(database, entries);
        entries = new ArrayList<>();
      }
      if (!sets.isEmpty()) {
        sink.sets(database, sets);
        sets = new ArrayList<>();
      }
      bytes = 0;
    }
  }

  private static long bytesOf(RdbValue value) {
    if (value instanceof RdbValue.Members set) {
      return set.members().stream().mapToLong(member -> Integer.BYTES + member.length).sum();
    }
    return value instanceof RdbValue.Text text ? text.bytes().length : 0;
  }
}
