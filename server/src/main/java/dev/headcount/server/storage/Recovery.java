package dev.headcount.server.storage;

import dev.headcount.server.change.Changes;
import dev.headcount.server.keyspace.Keyspace;
import dev.headcount.server.value.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Loads a folder into an empty keyspace. */
final class Recovery {
  private final DataFolder folder;
  private final Keyspace keyspace;
  private final Consumer<String> warnings;
  private byte @Nullable [] position;

  Recovery(DataFolder folder, Keyspace keyspace, Consumer<String> warnings) {
    this.folder = folder;
    this.keyspace = keyspace;
    this.warnings = warnings;
  }

  /** Loads all whole commits, and returns the generation of a log that is ready to be added to. */
  long load(boolean isRepaired) throws IOException {
    FileFormat.Header start = loadSnapshot();
    long first = start.generation();
    List<Long> logs = folder.logsFrom(first);
    long last = first + Math.max(0, logs.size() - 1);
    if (logs.isEmpty() && (isRepaired || !folder.hasHadLog())) {
      if (folder.hasHadLog()) {
        warnings.accept("no log is left, so " + folder.log(first) + " starts empty");
      }
      folder.createLog(first, start.identity());
    } else if (logs.isEmpty() || logs.get(logs.size() - 1) != last) {
      long missing = first;
      while (logs.contains(missing)) {
        missing++;
      }
      throw new DamagedFileException(folder.log(missing), 0, "it is missing");
    }
    replayLogs(first, last, dropTornEnd(folder.log(last)));
    folder.deleteLogsBefore(first);
    folder.discard(FileFormat.SNAPSHOT);
    folder.noteLog();
    return last;
  }

  /** The last replication position in the logs, or null if a change follows it. */
  byte @Nullable [] position() {
    return position;
  }

  /** Returns its header, or the one that it would have if it were there and empty. */
  private FileFormat.Header loadSnapshot() throws IOException {
    Path path = folder.snapshot();
    if (!Files.exists(path)) {
      return new FileFormat.Header(
          FileFormat.SNAPSHOT, DataFolder.FIRST_GENERATION, DataFolder.newIdentity());
    }
    try (var reader = new RecordReader(path, Files.size(path))) {
      FileFormat.Header header = reader.readHeader(FileFormat.SNAPSHOT);
      if (folder.hasOtherLogThan(header)) {
        throw new IOException(
            path
                + " was not written together with "
                + folder.log(header.generation()).getFileName()
                + ", and may be another server's. Put the folder's own snapshot back, or restore"
                + " this one in a new folder that holds nothing else");
      }
      reader.readAll(this::apply);
      reader.requireEnd();
      return header;
    }
  }

  private void replayLogs(long first, long last, long lastLength) throws IOException {
    for (long generation = first; generation <= last; generation++) {
      Path path = folder.log(generation);
      long length = generation == last ? lastLength : Files.size(path);
      try (var reader = new RecordReader(path, length)) {
        if (reader.readHeader(FileFormat.LOG).generation() != generation) {
          throw new IOException(path + " was written under another name; move it away");
        }
        reader.readAll(this::apply);
        if (reader.committed() != length) {
          throw reader.endsTooSoon();
        }
      }
    }
  }

  private void apply(int code, int database, byte[] key, byte[] arguments) {
    position = code == FileFormat.POSITION ? arguments : null;
    if (position == null) {
      Changes.read(code, arguments).apply(keyspace.database(database), new Key(key));
    }
  }

  /** Returns the length that is left. */
  private long dropTornEnd(Path log) throws IOException {
    long committed;
    try (var reader = new RecordReader(log, RecordReader.unpaddedLength(log))) {
      reader.readHeader(FileFormat.LOG);
      reader.skipAll();
      committed = reader.committed();
    }
    long dropped = Files.size(log) - committed;
    try (Disk.File file = folder.disk().open(log)) {
      if (dropped > 0) {
        file.truncate(committed);
        warnings.accept(
            log
                + " ends in an unfinished write; dropped "
                + dropped
                + " bytes from offset "
                + committed);
      }
      // A killed server's last writes may be in the page cache only, and are about to be read.
      file.sync();
    }
    return committed;
  }
}
