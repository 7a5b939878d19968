package dev.headcount.server.keyspace;

import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The work of a {@link Change} on one key, from {@link Database#edit} to {@link #finish}. Edits do
 * not nest. Each is kept until its commit, to be logged and sent to replicas, or else undone.
 */
public final class Edit {
  /** Takes back a change that was made in place. */
  public interface Undo {
    /** Gets the value that was changed, which is then put back in its key. */
    void undo(@Nullable Value former);
  }

  /** The slot of an edit that leaves its key alone. */
  private static final int NO_KEY = -2;

  /** What {@link #countedBytes} becomes once the memory count is right again. */
  private static final long FINISHED = -1;

  private final Database db;
  private final @Nullable Change change;

  /** In the form that the table holds. */
  private final @Nullable Object former;

  private final long formerExpiry;

  /** An array that the table may hold. */
  private final byte[] name;

  private final int hash;
  private int slot;
  private long countedBytes;
  private @Nullable Undo undo;

  Edit(Database db, Key key, int slot, @Nullable Change change) {
    KeyTable table = db.contents().table;
    this.db = db;
    this.slot = slot;
    this.change = change;
    hash = key.hashCode();
    name = slot < 0 ? key.toBytes() : table.name(slot);
    former = slot < 0 ? null : table.value(slot);
    formerExpiry = slot < 0 ? Database.NEVER : table.expiry(slot);
    countedBytes = bytes();
  }

  /** An edit that leaves its key alone, and needs no finishing. */
  Edit(Database db, Key key, Change change, Runnable undo) {
    this(db, key, NO_KEY, change);
    undoneBy(undo);
  }

  public int database() {
    return db.index();
  }

  public byte[] name() {
    return name;
  }

  /** Null for the second key of a change that has two. */
  public @Nullable Change change() {
    return change;
  }

  /** What the key held when the edit began, or null if it was missing. */
  public @Nullable Value value() {
    return former == null || former instanceof PassedOver ? null : Contents.valueOf(former);
  }

  /** The same for a key that must be there, with this type. */
  public <T extends Value> T value(Class<T> type) {
    return type.cast(Objects.requireNonNull(value(), "the key is missing"));
  }

  /** Sets or creates the key. It keeps its expiry time. */
  public Edit set(Value value) {
    db.uncommitted().hold(countedBytes);
    slot = db.contents().set(name, hash, slot, value);
    return this;
  }

  /** Must come before the value is changed in place, with an action that takes that back. */
  public void undoneBy(Undo undo) {
    this.undo = undo;
  }

  public void undoneBy(Runnable action) {
    undo = value -> action.run();
  }

  /**
   * The same for an action that keeps a HyperLogLog's former registers. The new ones may go in an
   * array from the result, which takes the former array in return.
   */
  public SpareArrays<long[]> undoneByKeeping(Runnable action) {
    Uncommitted uncommitted = db.uncommitted();
    uncommitted.hold(countedBytes);
    undoneBy(action);
    if (!uncommitted.isKept()) {
      // While the files are loaded, no commit comes to free them.
      uncommitted.registers.commit();
    }
    return uncommitted.registers;
  }

  /** Says that the former value goes to no other key, so that its memory can be used again. */
  public Edit discardFormer() {
    if (former instanceof StringValue.Buffer buffer && db.uncommitted().isKept()) {
      buffer.offerTo(db.uncommitted().bitmaps);
    }
    return this;
  }

  /** An array for a new bitmap, with any content, of this length or a little longer. */
  public byte[] spareArray(int length) {
    return db.uncommitted().bitmaps.take(length);
  }

  /** Ends the edit. */
  public void finish() {
    db.watches().touch(name, 1);
    count();
  }

  /** Ends an edit that has changed nothing, and so is not logged. */
  public void cancel() {
    db.uncommitted().removeLast();
  }

  /** Deletes the key. */
  public Edit remove() {
    if (slot >= 0) {
      db.uncommitted().hold(countedBytes);
      db.contents().remove(slot);
      slot = -1;
    }
    return this;
  }

  /** Sets when the key expires, which must be there. */
  public Edit setExpiry(long time) {
    db.contents().table.setExpiry(slot, time);
    return this;
  }

  /** Undoes the latest edit, finished or not. */
  void undo() {
    if (slot == NO_KEY) {
      Objects.requireNonNull(undo).undo(null);
      return;
    }
    slot = db.contents().table.find(new Key(name));
    if (countedBytes == FINISHED) {
      countedBytes = bytes();
      db.watches().touch(name, db.uncommitted().watchedChange());
    }
    if (undo != null) {
      undo.undo(value());
    }
    if (former == null) {
      remove();
    } else {
      set(Contents.valueOf(former)).setExpiry(formerExpiry);
    }
    count();
  }

  private void count() {
    db.count(bytes() - countedBytes);
    countedBytes = FINISHED;
  }

  private long bytes() {
    return slot < 0 ? 0 : db.contents().memoryBytes(slot, name.length);
  }
}
