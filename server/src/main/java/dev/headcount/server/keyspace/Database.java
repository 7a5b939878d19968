package dev.headcount.server.keyspace;

import dev.headcount.server.keyspace.StringValue.Sketch;
import dev.headcount.server.keyspace.StringValue.Text;
import dev.headcount.sketch.RedisValue;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One of the numbered databases. Every change goes through here, and so reaches the log, a running
 * snapshot, the memory count and the clients that watch the key.
 *
 * <p>A value is changed in place like this, both by a command and by its operation's replay:
 *
 * <pre>{@code
 * db.beginEdit(key);
 * value.change(...);                   // or db.replace(key, newValue)
 * db.endEdit(key, OPERATION, arguments); // may be left out if nothing changed
 * }</pre>
 */
public final class Database {
  /** The expiry time of a key that has none. */
  public static final long NEVER = 0;

  static final Operation DELETE = new Operation(1, (db, key, none) -> db.delete(key));
  static final Operation EXPIRE =
      new Operation(2, (db, key, time) -> db.setExpiry(key, ByteBuffer.wrap(time).getLong()));
  static final Operation CLEAR = new Operation(3, (db, key, none) -> db.clear());
  static final Operation MOVE =
      new Operation(4, (db, key, to) -> db.move(key, db.targetDatabase(to), targetKey(to)));
  static final Operation COPY =
      new Operation(5, (db, key, to) -> db.copy(key, db.targetDatabase(to), targetKey(to)));

  /** Starts a database in a snapshot, so that its table need not grow while it loads. */
  static final Operation RESERVE =
      new Operation(6, (db, key, keys) -> db.table.reserve(ByteBuffer.wrap(keys).getInt()));

  static final List<Operation> OPERATIONS = List.of(DELETE, EXPIRE, CLEAR, MOVE, COPY, RESERVE);
  static final byte[] NOTHING = {};

  /** Bounds the pause of one sweep for expired keys. */
  private static final int SWEPT_SLOTS = 200_000;

  private static final int SWEPT_KEYS = 10_000;

  private final Keyspace keyspace;
  private final int index;
  private final Watches watches = new Watches();
  private KeyTable table = new KeyTable();
  private @Nullable TableWalk walk;
  private long memoryBytes;
  private int sweptTo;

  /** The slot of the key being edited, or -1 while it is missing, and the bytes counted for it. */
  private int editedSlot;

  private long editedBytes;

  Database(Keyspace keyspace, int index) {
    this.keyspace = keyspace;
    this.index = index;
  }

  public int index() {
    return index;
  }

  /** How many keys there are, counting those that have expired since the last sweep. */
  public int size() {
    return table.size();
  }

  /** How many keys have an expiry time. */
  public int expiring() {
    return table.expiring();
  }

  public Watches watches() {
    return watches;
  }

  /** The key's value, or null if it is missing or has expired. */
  public @Nullable Value get(Key key) {
    int slot = findLive(key);
    return slot < 0 ? null : valueAt(table, slot);
  }

  /** When the key expires, in milliseconds since 1970, or {@link #NEVER}. */
  public long expiry(Key key) {
    int slot = findLive(key);
    return slot < 0 ? NEVER : table.expiry(slot);
  }

  /** The heap that a key takes with this value. */
  public static long memoryBytes(Key key, Value value) {
    return KeyTable.SLOT_BYTES + arrayBytes(key.length()) + value.memoryBytes();
  }

  /** Sets a key and logs the whole value. The key keeps its expiry time. */
  public void put(Key key, Value value) {
    beginEdit(key);
    replace(key, value);
    byte[] bytes = keyspace.isReplaying() ? NOTHING : value.toBytes();
    finishEdit(key, value.type().code(), bytes, bytes.length);
  }

  /** Comes before a key's value is changed in place, or replaced. Edits do not nest. */
  public void beginEdit(Key key) {
    editedSlot = findLive(key);
    editedBytes = editedSlot < 0 ? 0 : memoryBytes(key, valueAt(table, editedSlot));
    preserve(key);
  }

  /** During an edit, sets or creates the key without logging the value. */
  public void replace(Key key, Value value) {
    if (editedSlot < 0) {
      table.add(key, stored(value));
      editedSlot = table.find(key);
    } else {
      table.setValue(editedSlot, stored(value));
    }
  }

  /** Logs the edit as an operation that repeats it. */
  public void endEdit(Key key, Operation operation, byte[] arguments) {
    endEdit(key, operation, arguments, arguments.length);
  }

  /** Logs the edit with the first {@code length} bytes of these arguments. */
  public void endEdit(Key key, Operation operation, byte[] arguments, int length) {
    finishEdit(key, operation.code(), arguments, length);
  }

  /**
   * Notes that a short record takes a pass over this much memory to replay. It brings the next
   * snapshot forward, which keeps restarts short.
   */
  public void countWork(long bytes) {
    keyspace.countWork(bytes);
  }

  /** Replaces a value by one that differs only in a cache, which is not worth logging. */
  public void refresh(Key key, Value value) {
    int slot = table.find(key);
    count(value.memoryBytes() - valueAt(table, slot).memoryBytes());
    table.setValue(slot, stored(value));
    watches.touch(key);
  }

  /** Returns whether the key was there. */
  public boolean delete(Key key) {
    int slot = findLive(key);
    if (slot >= 0) {
      deleteAt(key, slot);
    }
    return slot >= 0;
  }

  /** Sets when an existing key expires: at a time after 1970, or {@link #NEVER}. */
  public void setExpiry(Key key, long time) {
    int slot = table.find(key);
    if (table.expiry(slot) != time) {
      preserve(key);
      table.setExpiry(slot, time);
      keyspace.record(EXPIRE.code(), index, key, expiryArguments(time), Long.BYTES);
    }
    watches.touch(key);
  }

  /** Gives an existing key another name, with its expiry time, over whatever has that name. */
  public void move(Key key, Database target, Key name) {
    int slot = table.find(key);
    Value value = valueAt(table, slot);
    long expiry = table.expiry(slot);
    remove(key, slot);
    transfer(MOVE, key, target, name, value, expiry);
  }

  /** Copies an existing key, with its expiry time, over whatever has the other name. */
  public void copy(Key key, Database target, Key name) {
    int slot = table.find(key);
    Value copy = valueAt(table, slot).copy();
    countWork(copy.memoryBytes());
    transfer(COPY, key, target, name, copy, table.expiry(slot));
  }

  /** Deletes every key. */
  public void clear() {
    if (table.size() > 0) {
      watches.touchAll(key -> table.find(key) >= 0);
      // A running snapshot keeps the old table, which nothing changes any more.
      table = new KeyTable();
      walk = null;
      count(-memoryBytes);
      keyspace.record(CLEAR.code(), index, new Key(NOTHING), NOTHING, 0);
    }
  }

  /**
   * Visits about {@code count} keys, and returns the cursor to go on from; 0 is the first and the
   * last. A key that is there throughout is visited exactly once.
   */
  public long scan(long cursor, long count, BiConsumer<byte[], Value> visitor) {
    if (cursor < 0 || cursor >= KeyTable.END) {
      return 0;
    }
    long next =
        table.scan(
            cursor,
            count,
            slot -> {
              if (!hasExpired(slot)) {
                visitor.accept(table.name(slot), valueAt(table, slot));
              }
            });
    return next % KeyTable.END;
  }

  /** The name of some key, or null if there is none. */
  public byte @Nullable [] randomName() {
    int start = ThreadLocalRandom.current().nextInt(table.capacity());
    for (int step = 0; step < table.capacity(); step++) {
      int slot = (start + step) % table.capacity();
      if (!table.isFree(slot) && !hasExpired(slot)) {
        return table.name(slot);
      }
    }
    return null;
  }

  /** Deletes expired keys in the next stretch of the table. */
  void sweep() {
    int slots = Math.min(SWEPT_SLOTS, table.capacity());
    // A fixed number would fall ever further behind clients that set keys faster than that.
    int most = Math.max(SWEPT_KEYS, table.expiring() / 4);
    for (int keys = 0; slots > 0 && keys < most && table.expiring() > 0; ) {
      if (sweptTo >= table.capacity()) {
        sweptTo = 0;
      }
      if (hasExpired(sweptTo)) {
        deleteAt(new Key(table.name(sweptTo)), sweptTo);
        keys++;
      } else {
        sweptTo++;
        slots--;
      }
    }
  }

  TableWalk startWalk(Snapshot snapshot) {
    walk = new TableWalk(index, table, snapshot);
    return walk;
  }

  static long arrayBytes(int length) {
    return (16L + length + 7) & ~7;
  }

  static byte[] expiryArguments(long time) {
    return ByteBuffer.allocate(Long.BYTES).putLong(time).array();
  }

  /** The table holds strings without their wrappers, which saves 16 bytes a key. */
  static Value valueAt(KeyTable table, int slot) {
    Object stored = table.value(slot);
    if (stored instanceof RedisValue registers) {
      return new Sketch(registers);
    }
    return stored instanceof byte[] bytes ? new Text(bytes) : (Value) stored;
  }

  private static Object stored(Value value) {
    if (value instanceof Sketch sketch) {
      return sketch.registers();
    }
    return value instanceof Text ? value.toBytes() : value;
  }

  private int findLive(Key key) {
    int slot = table.find(key);
    if (slot < 0 || !hasExpired(slot)) {
      return slot;
    }
    if (keyspace.isWritable()) {
      deleteAt(key, slot);
    }
    return -1;
  }

  private boolean hasExpired(int slot) {
    long expiry = table.expiry(slot);
    return expiry != NEVER && !keyspace.isReplaying() && expiry < keyspace.now();
  }

  private void finishEdit(Key key, int code, byte[] arguments, int length) {
    count(memoryBytes(key, valueAt(table, editedSlot)) - editedBytes);
    watches.touch(key);
    keyspace.record(code, index, key, arguments, length);
  }

  private void deleteAt(Key key, int slot) {
    remove(key, slot);
    keyspace.record(DELETE.code(), index, key, NOTHING, 0);
  }

  private void remove(Key key, int slot) {
    preserve(key);
    count(-memoryBytes(key, valueAt(table, slot)));
    table.remove(slot);
    watches.touch(key);
  }

  private void transfer(
      Operation operation, Key key, Database target, Key name, Value value, long expiry) {
    target.beginEdit(name);
    target.replace(name, value);
    target.table.setExpiry(target.editedSlot, expiry);
    target.count(memoryBytes(name, value) - target.editedBytes);
    target.watches.touch(name);
    var to = ByteBuffer.allocate(1 + name.length()).put((byte) target.index).put(name.toBytes());
    keyspace.record(operation.code(), index, key, to.array(), to.capacity());
  }

  private Database targetDatabase(byte[] arguments) {
    return keyspace.database(arguments[0]);
  }

  private static Key targetKey(byte[] arguments) {
    return new Key(arguments, 1, arguments.length - 1);
  }

  private void preserve(Key key) {
    if (walk != null && !walk.preserve(key)) {
      walk = null;
    }
  }

  private void count(long bytes) {
    memoryBytes += bytes;
    keyspace.count(bytes);
  }
}
