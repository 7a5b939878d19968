package dev.headcount.server.keyspace;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * The keyspace as it was at one moment, handed out in slices between commands. Nothing is copied at
 * the start: a key is saved when the walk reaches it or just before it changes, whichever is first.
 * Like the keyspace, it belongs to the thread that runs commands.
 */
public final class Snapshot {
  /** A fraction of a millisecond's work. */
  private static final int SLICE_BYTES = 512 << 10;

  /** Counted for each record, so that slices of small keys are as quick as any. */
  private static final int RECORD_COST = 200;

  private final Queue<TableWalk> walks = new ArrayDeque<>();
  private List<Consumer<Journal>> slice = new ArrayList<>();
  private long sliceBytes;

  Snapshot(List<Database> databases) {
    for (Database database : databases) {
      if (database.size() > 0) {
        walks.add(database.startWalk(this));
      }
    }
  }

  /** The next records, which any thread may write to a journal; none once all were given. */
  public List<Consumer<Journal>> nextSlice() {
    while (sliceBytes < SLICE_BYTES && !walks.isEmpty()) {
      walks.element().step();
      if (walks.element().isDone()) {
        walks.remove().stop();
      }
    }
    var full = slice;
    slice = new ArrayList<>();
    sliceBytes = 0;
    return full;
  }

  /** Ends the snapshot, finished or not. */
  public void close() {
    walks.forEach(TableWalk::stop);
    walks.clear();
    slice = new ArrayList<>();
  }

  void add(int code, int database, byte[] name, byte[] arguments) {
    slice.add(out -> out.record(code, database, new Key(name), arguments, arguments.length));
    sliceBytes += RECORD_COST + (long) name.length + arguments.length;
  }
}
