package dev.headcount.server.storage;

import dev.headcount.server.keyspace.Journal;
import dev.headcount.server.keyspace.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Writes a snapshot on a thread of its own, taking each slice between two batches of commands. */
record SnapshotWriter(DataFolder folder, Snapshot snapshot, long generation, Executor commands) {
  /** Small steps keep the log's syncs from queueing behind one large one. */
  private static final int SYNC_BYTES = 16 << 20;

  /** Replaces the folder's snapshot and the logs that this one covers. */
  void write() throws IOException {
    try {
      try (Disk.File file = folder.begin(FileFormat.SNAPSHOT, generation)) {
        writeRecords(new RecordWriter(file, FileFormat.HEADER_BYTES));
        file.sync();
      }
      folder.installSnapshot(generation);
    } finally {
      folder.discard(FileFormat.SNAPSHOT);
    }
  }

  private void writeRecords(RecordWriter writer) throws IOException {
    long synced = 0;
    for (var slice = nextSlice(); !slice.isEmpty(); slice = nextSlice()) {
      slice.forEach(record -> record.accept(writer));
      writer.commit(FileFormat.COMMIT);
      if (writer.length() - synced > SYNC_BYTES) {
        writer.file().sync();
        synced = writer.length();
      }
    }
    writer.commit(FileFormat.END);
  }

  private List<Consumer<Journal>> nextSlice() {
    return CompletableFuture.supplyAsync(snapshot::nextSlice, commands).join();
  }
}
