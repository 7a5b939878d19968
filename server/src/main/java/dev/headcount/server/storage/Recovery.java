package dev.headcount.server.storage;

import dev.headcount.server.keyspace.Keyspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Rebuilds the keyspace from a folder: at the start, and to undo changes that were not stored. */
final class Recovery {
  private final DataFolder folder;
  private final Keyspace keyspace;
  private final Consumer<String> warnings;

  Recovery(DataFolder folder, Keyspace keyspace, Consumer<String> warnings) {
    this.folder = folder;
    this.keyspace = keyspace;
    this.warnings = warnings;
  }

  /** Loads all whole commits, and returns the generation of a log that is ready to be added to. */
  long start(boolean isRepaired) throws IOException {
    long first = loadSnapshot();
    List<Long> logs = logsFrom(first);
    long last = first + Math.max(0, logs.size() - 1);
    if (logs.isEmpty() && (isRepaired || !folder.hasHadLog())) {
      if (folder.hasHadLog()) {
        warnings.accept("no log is left, so " + folder.log(first) + " starts empty");
      }
      folder.createLog(first);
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

  /** Loads what was committed when this log had this length. It changes no file. */
  void rollBackTo(long generation, long length) throws IOException {
    synchronized (folder) {
      replayLogs(loadSnapshot(), generation, length);
    }
  }

  /** Cuts the files off at their first damage. All that it drops is kept under other names. */
  void repair() throws IOException {
    long next = DataFolder.FIRST_GENERATION;
    boolean isSound = true;
    if (Files.exists(folder.snapshot())) {
      try (var reader = new RecordReader(folder.snapshot(), 0)) {
        next = reader.readHeader(FileFormat.SNAPSHOT);
      }
      isSound = repair(folder.snapshot(), FileFormat.SNAPSHOT);
    }
    for (long generation : logsFrom(next)) {
      Path log = folder.log(generation);
      if (isSound && generation == next++) {
        isSound = repair(log, FileFormat.LOG);
      } else {
        isSound = false;
        Path aside = aside(log);
        folder.disk().rename(log, aside);
        warnings.accept(log + " follows the damage, and is now " + aside.getFileName());
      }
    }
    folder.sync();
  }

  /** Returns whether the file was sound. */
  private boolean repair(Path path, int magic) throws IOException {
    long size = Files.size(path);
    long kept;
    try (var reader = new RecordReader(path, size)) {
      reader.readHeader(magic);
      try {
        reader.skipAll();
        if (magic == FileFormat.SNAPSHOT) {
          reader.requireEnd();
        }
        if (reader.committed() == size) {
          return true;
        }
      } catch (DamagedFileException e) {
        warnings.accept("repairing " + path);
      }
      kept = reader.committed();
    }
    Path aside = Files.copy(path, aside(path));
    try (Disk.File copy = folder.disk().open(aside);
        Disk.File file = folder.disk().open(path)) {
      copy.sync();
      folder.sync();
      file.truncate(kept);
      if (magic == FileFormat.SNAPSHOT) {
        new RecordWriter(file, kept).commit(FileFormat.END);
      }
      file.sync();
    }
    warnings.accept(
        path
            + " was cut from "
            + size
            + " to "
            + kept
            + " bytes; the original is "
            + aside.getFileName());
    return false;
  }

  private static Path aside(Path path) {
    Path aside = path.resolveSibling(path.getFileName() + ".damaged");
    return Files.exists(aside) ? aside(aside) : aside;
  }

  private List<Long> logsFrom(long first) throws IOException {
    return folder.logs().stream().filter(generation -> generation >= first).toList();
  }

  /** Returns the generation of the first log that follows. */
  private long loadSnapshot() throws IOException {
    keyspace.beginReplay();
    Path path = folder.snapshot();
    if (!Files.exists(path)) {
      return DataFolder.FIRST_GENERATION;
    }
    try (var reader = new RecordReader(path, Files.size(path))) {
      long generation = reader.readHeader(FileFormat.SNAPSHOT);
      reader.replayInto(keyspace);
      reader.requireEnd();
      return generation;
    }
  }

  private void replayLogs(long first, long last, long lastLength) throws IOException {
    for (long generation = first; generation <= last; generation++) {
      Path path = folder.log(generation);
      long length = generation == last ? lastLength : Files.size(path);
      try (var reader = new RecordReader(path, length)) {
        if (reader.readHeader(FileFormat.LOG) != generation) {
          throw new IOException(path + " was written under another name; move it away");
        }
        reader.replayInto(keyspace);
        if (reader.committed() != length) {
          throw reader.endsTooSoon();
        }
      }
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
