package dev.headcount.server.keyspace;

import dev.headcount.server.value.Key;

/**
 * One database's part of a {@link Snapshot}: its keys by rising hash, each as it was at the start.
 */
final class TableWalk {
  private static final int KEYS_PER_STEP = 16;

  private final int database;
  private final Contents contents;
  private final Snapshot snapshot;
  private long cursor;

  /** Keys ahead of the cursor that have changed, and so were saved, or found missing, already. */
  private final KeyTable preserved = new KeyTable();

  TableWalk(int database, Contents contents, Snapshot snapshot) {
    this.database = database;
    this.contents = contents;
    this.snapshot = snapshot;
    contents.walks.add(this);
  }

  /** Saves a few keys, and returns whether there are more. */
  boolean step() {
    cursor = contents.table.scan(cursor, KEYS_PER_STEP, this::saveUnlessPreserved);
    return cursor != KeyTable.END;
  }

  void stop() {
    contents.walks.remove(this);
  }

  /** Saves a key that is about to change. */
  void preserve(Key key) {
    if (key.hashCode() >= cursor && preserved.find(key) < 0) {
      int slot = contents.table.find(key);
      if (slot >= 0) {
        save(slot);
      }
      preserved.add(key, this);
    }
  }

  private void saveUnlessPreserved(int slot) {
    if (preserved.size() == 0 || preserved.find(new Key(contents.table.name(slot))) < 0) {
      save(slot);
    }
  }

  private void save(int slot) {
    snapshot.add(
        database, contents.table.name(slot), contents.value(slot), contents.table.expiry(slot));
  }
}
