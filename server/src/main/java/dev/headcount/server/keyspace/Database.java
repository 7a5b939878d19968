package dev.headcount.server.keyspace;

import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import dev.headcount.sketch.redis.RedisValue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One of the numbered databases. It changes only by the {@link Edit}s of a {@link Change}, and so
 * every change reaches the log, replicas, running snapshots, the memory count and watching clients.
 */
public final class Database {
  /** The expiry time of a key that has none. */
  public static final long NEVER = 0;

  private static final Change DELETE = new KeyChanges.Delete();

  /** Bounds the pause of one sweep for expired keys. */
  private static final int SWEPT_SLOTS = 200_000;

  private static final int SWEPT_KEYS = 10_000;

  private final Keyspace keyspace;
  private final int index;
  private final Watches watches = new Watches();
  private Contents contents = new Contents();

  /** That of the contents, one step nearer to every look-up. */
  private KeyTable table = contents.table;

  private int sweptTo;

  Database(Keyspace keyspace, int index) {
    this.keyspace = keyspace;
    this.index = index;
  }

  public int index() {
    return index;
  }

  /** How many keys there are, counting those that have expired since the last sweep. */
  public int size() {
    return table.size() - contents.passedOver.values().stream().mapToInt(n -> n).sum();
  }

  /** How many keys have an expiry time. */
  public int expiring() {
    return table.expiring();
  }

  /** The mean of the milliseconds that those keys have left, or 0 if there are none. */
  public long meanTimeToLive() {
    return expiring() == 0 ? 0 : Math.max(0, table.meanExpiry() - keyspace.now());
  }

  public Watches watches() {
    return watches;
  }

  /** The key's value, or null if it is missing or has expired. */
  public @Nullable Value get(Key key) {
    int slot = findLive(key);
    Value value = slot < 0 ? null : contents.value(slot);
    Value held = value instanceof PassedOver ? null : value;
    keyspace.statistics().countLookUp(held != null);
    return held;
  }

  /**
   * Brings the keys with these hashes into the processor's cache, and gives for each a hint for
   * {@link #prefetchRegister}. The result means nothing, but must be used.
   */
  public int prefetch(int[] hashes, int count, int[] hints) {
    return table.prefetch(hashes, count, hints);
  }

  /** The same for what adding an element with this hash reads, if the key is a HyperLogLog. */
  public int prefetchRegister(int hint, long hash) {
    return table.object(hint) instanceof RedisValue registers ? registers.touch(hash) : 0;
  }

  /** The same for the objects that a HyperLogLog is made of, which are all read to size it. */
  public int prefetchSketch(int hint) {
    return table.object(hint) instanceof RedisValue registers ? (int) registers.memoryBytes() : 0;
  }

  /** When the key expires, in milliseconds since 1970, or {@link #NEVER}. */
  public long expiry(Key key) {
    int slot = findLive(key);
    return slot < 0 ? NEVER : table.expiry(slot);
  }

  /** Whether any key is {@link PassedOver}. */
  public boolean hasPassedOver() {
    return !contents.passedOver.isEmpty();
  }

  /** What stands in this key's place, or null if the key is held or missing. */
  public @Nullable PassedOver passedOver(Key key) {
    int slot = table.find(key);
    return slot >= 0 && table.object(slot) instanceof PassedOver standIn ? standIn : null;
  }

  /** The heap that a key takes with this value. */
  public static long memoryBytes(Key key, Value value) {
    return Contents.memoryBytes(key.length(), value);
  }

  /**
   * Begins this change's work on a key. Any other key that it reads must be read before this.
   *
   * @param change null for the second key of a change
   */
  public Edit edit(Key key, @Nullable Change change) {
    return edit(key, findLive(key), change);
  }

  /** Sets a key to a string. The key keeps its expiry time. */
  public void put(Key key, byte[] string) {
    new KeyChanges.Put(StringValue.TYPE, string).apply(this, key);
  }

  /** Returns whether the key was there. */
  public boolean delete(Key key) {
    boolean isThere = findLive(key) >= 0;
    if (isThere) {
      DELETE.apply(this, key);
    }
    return isThere;
  }

  /** Sets when an existing key expires: at a time after 1970, or {@link #NEVER}. */
  public void setExpiry(Key key, long time) {
    if (table.expiry(table.find(key)) == time) {
      watches.touch(key);
    } else {
      new KeyChanges.Expire(time).apply(this, key);
    }
  }

  /** Deletes every key. */
  public void clear() {
    if (table.size() > 0) {
      new KeyChanges.Clear().apply(this, KeyChanges.NO_KEY);
    }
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
    count(memoryBytes(key, value) - contents.memoryBytes(slot, key.length()));
    contents.set(table.name(slot), key.hashCode(), slot, value);
    watches.touch(key);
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
              if (isVisible(slot)) {
                visitor.accept(table.name(slot), contents.value(slot));
              }
            });
    return next % KeyTable.END;
  }

  /** The name of some key, or null if there is none. */
  public byte @Nullable [] randomName() {
    int start = ThreadLocalRandom.current().nextInt(table.capacity());
    for (int step = 0; step < table.capacity(); step++) {
      int slot = (start + step) % table.capacity();
      if (!table.isFree(slot) && isVisible(slot)) {
        return table.name(slot);
      }
    }
    return null;
  }

  /** Deletes expired keys, and those that were passed over, in the next stretch of the table. */
  void sweep() {
    int slots = Math.min(SWEPT_SLOTS, table.capacity());
    // A fixed number would fall ever further behind clients that set keys faster than that.
    int most = Math.max(SWEPT_KEYS, table.expiring() / 4);
    for (int keys = 0; slots > 0 && keys < most && (table.expiring() > 0 || hasPassedOver()); ) {
      if (sweptTo >= table.capacity()) {
        sweptTo = 0;
      }
      if (hasExpired(sweptTo)
          || (hasPassedOver() && !table.isFree(sweptTo) && !isVisible(sweptTo))) {
        expire(new Key(table.name(sweptTo)));
        keys++;
      } else {
        sweptTo++;
        slots--;
      }
    }
  }

  /** Like {@link #edit}, even if the key has expired. */
  Edit editAsItIs(Key key, Change change) {
    return edit(key, table.find(key), change);
  }

  /** Takes a change that does not edit its own key, with the action that undoes it. */
  void note(Key key, Change change, Runnable undo) {
    uncommitted().add(new Edit(this, key, change, undo));
  }

  Contents contents() {
    return contents;
  }

  /** Exchanges all the keys, and returns the former ones, which running snapshots stay with. */
  Contents replace(Contents next) {
    Contents former = contents;
    watches.touchAll(
        key -> former.table.find(key) >= 0 || next.table.find(key) >= 0,
        uncommitted().watchedChange());
    keyspace.count(next.memoryBytes - former.memoryBytes);
    contents = next;
    table = next.table;
    return former;
  }

  Database sibling(int index) {
    return keyspace.database(index);
  }

  Uncommitted uncommitted() {
    return keyspace.uncommitted();
  }

  void count(long bytes) {
    contents.memoryBytes += bytes;
    keyspace.count(bytes);
  }

  private Edit edit(Key key, int slot, @Nullable Change change) {
    contents.preserve(key);
    return uncommitted().add(new Edit(this, key, slot, change));
  }

  private int findLive(Key key) {
    int slot = table.find(key);
    if (slot < 0 || !hasExpired(slot)) {
      return slot;
    }
    if (keyspace.deletesExpired()) {
      expire(key);
    }
    return -1;
  }

  private void expire(Key key) {
    Edit edit = editAsItIs(key, DELETE);
    if (edit.value() != null) {
      keyspace.statistics().countExpired(1);
      edit.undoneBy(() -> keyspace.statistics().countExpired(-1));
    }
    edit.remove().finish();
  }

  private boolean isVisible(int slot) {
    return !hasExpired(slot) && !(table.object(slot) instanceof PassedOver);
  }

  private boolean hasExpired(int slot) {
    long expiry = table.expiry(slot);
    return expiry != NEVER && !keyspace.isRepeating() && expiry < keyspace.now();
  }
}
