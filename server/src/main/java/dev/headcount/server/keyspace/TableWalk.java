package dev.headcount.server.keyspace;

import java.nio.ByteBuffer;

/**
 * One database's part of a {@link Snapshot}: its keys by rising hash, each as it was at the start.
 */
final class TableWalk {
  private static final int KEYS_PER_STEP = 16;

  private final int database;
  private final KeyTable table;
  private final Snapshot snapshot;
  private long cursor;

  /** Keys ahead of the cursor that have changed, and so were saved, or found missing, already. */
  private KeyTable preserved = new KeyTable();

  TableWalk(int database, KeyTable table, Snapshot snapshot) {
    this.database = database;
    this.table = table;
    this.snapshot = snapshot;
    byte[] keys = ByteBuffer.allocate(Integer.BYTES).putInt(table.size()).array();
    snapshot.add(Database.RESERVE.code(), database, Database.NOTHING, keys);
  }

  boolean isDone() {
    return cursor == KeyTable.END;
  }

  void step() {
    cursor = table.scan(cursor, KEYS_PER_STEP, this::saveUnlessPreserved);
  }

  void stop() {
    cursor = KeyTable.END;
    preserved = new KeyTable();
  }

  /** Saves a key that is about to change, and returns whether the walk still needs such calls. */
  boolean preserve(Key key) {
    if (key.hashCode() >= cursor && preserved.find(key) < 0) {
      preserved.add(key, Database.NOTHING);
      int slot = table.find(key);
      if (slot >= 0) {
        save(slot);
      }
    }
    return !isDone();
  }

  private void saveUnlessPreserved(int slot) {
    if (preserved.size() == 0 || preserved.find(new Key(table.name(slot))) < 0) {
      save(slot);
    }
  }

  private void save(int slot) {
    Value value = Database.valueAt(table, slot);
    snapshot.add(value.type().code(), database, table.name(slot), value.toBytes());
    if (table.expiry(slot) != Database.NEVER) {
      byte[] time = Database.expiryArguments(table.expiry(slot));
      snapshot.add(Database.EXPIRE.code(), database, table.name(slot), time);
    }
  }
}
