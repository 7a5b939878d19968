package dev.headcount.server.keyspace;

import dev.headcount.server.keyspace.StringValue.Sketch;
import dev.headcount.server.value.Value;
import dev.headcount.server.value.ValueType;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * The keyspace as it was at one moment, handed out in slices between commands. Nothing is copied at
 * the start: a key is saved when the walk reaches it or just before it changes, whichever is first.
 * Like the keyspace, it belongs to the thread that runs commands.
 */
public final class Snapshot {
  /** A fraction of a millisecond's work. */
  private static final int SLICE_BYTES = 512 << 10;

  /** Counted for each key, so that slices of small keys are as quick as any. */
  private static final int KEY_COST = 200;

  private static final int MAX_SPARE = 128;

  /** A key as it was, which any thread may read until it takes the next. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Saved(int database, byte[] name, ValueType type, byte[] bytes, long expiry) {
    long cost() {
      return KEY_COST + (long) name.length + bytes.length;
    }
  }

  private final Queue<TableWalk> walks = new ArrayDeque<>();
  private final List<Integer> sizes;
  private final Queue<Saved> waiting = new ArrayDeque<>();

  /** Images that were read, by length. Reusing them spares clients the garbage collector. */
  private final Map<Integer, Queue<byte[]>> spare = new HashMap<>();

  private long waitingBytes;
  private boolean isClosed;

  Snapshot(List<Database> databases) {
    sizes = databases.stream().map(db -> db.contents().table.size()).toList();
    for (Database db : databases) {
      if (sizes.get(db.index()) > 0) {
        walks.add(new TableWalk(db.index(), db.contents(), this));
      }
    }
  }

  /** How many keys each database has. Any thread may ask. */
  public List<Integer> sizes() {
    return sizes;
  }

  /** The memory of the keys that were saved before they changed, and are yet to be handed out. */
  public long waitingBytes() {
    return waitingBytes;
  }

  /** Takes one key. */
  public interface Reader {
    void read(Saved saved) throws IOException;
  }

  /** Reads all the keys on another thread, which has this executor take each slice. */
  public void readAll(Executor commands, Reader reader) throws IOException {
    List<Saved> read = List.of();
    // The next slice is taken while this one is read.
    var next = CompletableFuture.supplyAsync(this::nextSlice, commands);
    for (List<Saved> slice = next.join(); !slice.isEmpty(); slice = next.join()) {
      List<Saved> done = read;
      next = CompletableFuture.supplyAsync(() -> reuse(done).nextSlice(), commands);
      for (Saved saved : slice) {
        reader.read(saved);
      }
      read = slice;
    }
  }

  /** The next keys; none once all were given. */
  List<Saved> nextSlice() {
    if (isClosed) {
      throw new CancellationException("the snapshot was closed");
    }
    while (waitingBytes < SLICE_BYTES && !walks.isEmpty()) {
      if (!walks.element().step()) {
        walks.remove().stop();
      }
    }
    List<Saved> slice = new ArrayList<>();
    // Twice as much takes in the last step's keys, and lets those that wait catch up.
    for (long rest = Math.max(0, waitingBytes - 2 * SLICE_BYTES); waitingBytes > rest; ) {
      waitingBytes -= waiting.element().cost();
      slice.add(waiting.remove());
    }
    return slice;
  }

  /** Ends the snapshot, finished or not. */
  public void close() {
    isClosed = true;
    walks.forEach(TableWalk::stop);
    walks.clear();
    waiting.clear();
    spare.clear();
    waitingBytes = 0;
  }

  void add(int database, byte[] name, Value value, long expiry) {
    byte[] image = value instanceof Sketch sketch ? sketch.registers().toImage(this::array) : null;
    Saved saved =
        image == null
            ? new Saved(database, name, value.type(), value.toBytes(), expiry)
            : new Saved(database, name, StringValue.IMAGE, image, expiry);
    waiting.add(saved);
    waitingBytes += saved.cost();
  }

  private byte[] array(int length) {
    byte[] array = spareOf(length).poll();
    return array == null ? new byte[length] : array;
  }

  private Snapshot reuse(List<Saved> read) {
    for (Saved saved : read) {
      if (saved.type().equals(StringValue.IMAGE)
          && spareOf(saved.bytes.length).size() < MAX_SPARE) {
        spareOf(saved.bytes.length).add(saved.bytes);
      }
    }
    return this;
  }

  private Queue<byte[]> spareOf(int length) {
    // Lengths differ by the few registers that lie far above the rest.
    if (spare.size() > MAX_SPARE) {
      spare.clear();
    }
    return spare.computeIfAbsent(length, any -> new ArrayDeque<>());
  }
}
