package dev.headcount.server.keyspace;

import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import dev.headcount.server.value.ValueType;
import java.nio.ByteBuffer;
import java.util.Objects;

/** The changes that suit a key of any type. */
public final class KeyChanges {
  /** The key of a change to a whole database. */
  public static final Key NO_KEY = new Key(new byte[0]);

  private static final byte[] NOTHING = {};

  private KeyChanges() {}

  /** Sets a key to a whole value. The key keeps its expiry time. */
  public static final class Put implements Change {
    private final ValueType type;
    private final byte[] bytes;

    /** Takes over bytes that the type reads. */
    public Put(ValueType type, byte[] bytes) {
      this.type = type;
      this.bytes = bytes;
    }

    @Override
    public int code() {
      return type.code();
    }

    /** A new value of its bytes. */
    public Value value() {
      return type.reader().apply(bytes);
    }

    @Override
    public void apply(Database db, Key key) {
      Value value = value();
      db.edit(key, this).set(value).finish();
    }

    @Override
    public byte[] arguments() {
      return bytes;
    }

    @Override
    public boolean spell(byte[] key, CommandWriter out) {
      boolean isString = type.equals(StringValue.TYPE);
      if (isString) {
        out.command("SET", 3).add(key).add(bytes).add("KEEPTTL");
      }
      return isString;
    }
  }

  /** Deletes a key that is there. */
  public record Delete() implements Change {
    public static final int CODE = 1;

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      db.editAsItIs(key, this).discardFormer().remove().finish();
    }

    @Override
    public byte[] arguments() {
      return NOTHING;
    }

    @Override
    public boolean spell(byte[] key, CommandWriter out) {
      out.command("DEL", 1).add(key);
      return true;
    }
  }

  /** Sets when an existing key expires: at a time after 1970, or {@link Database#NEVER}. */
  public record Expire(long time) implements Change {
    public static final int CODE = 2;

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      db.editAsItIs(key, this).setExpiry(time).finish();
    }

    @Override
    public byte[] arguments() {
      return ByteBuffer.allocate(Long.BYTES).putLong(time).array();
    }

    @Override
    public boolean spell(byte[] key, CommandWriter out) {
      if (time == Database.NEVER) {
        out.command("PERSIST", 1).add(key);
      } else {
        out.command("PEXPIREAT", 2).add(key).add(time);
      }
      return true;
    }
  }

  /** Deletes every key of a database. */
  public record Clear() implements Change {
    public static final int CODE = 3;

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      Contents former = db.contents();
      db.note(key, this, () -> db.replace(former));
      db.uncommitted().hold(former.memoryBytes);
      db.replace(new Contents());
    }

    @Override
    public byte[] arguments() {
      return NOTHING;
    }

    @Override
    public boolean spell(byte[] key, CommandWriter out) {
      out.command("FLUSHDB", 0);
      return true;
    }
  }

  /** Exchanges the keys of two databases. */
  public record Swap(int other) implements Change {
    public static final int CODE = 8;

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      Runnable swap = () -> db.replace(db.sibling(other).replace(db.contents()));
      db.note(key, this, swap);
      swap.run();
    }

    @Override
    public byte[] arguments() {
      return new byte[] {(byte) other};
    }

    @Override
    public boolean spell(byte[] key, CommandWriter out) {
      out.command("SWAPDB", 2).add(out.database()).add(other);
      return true;
    }
  }

  /**
   * Moves or copies an existing key, with its expiry time, over whatever has the other name. A move
   * to another database keeps its name, and that name is free there.
   */
  public static final class Transfer implements Change {
    public static final int MOVE = 4;
    public static final int COPY = 5;

    private final int code;
    private final int database;
    private final byte[] name;

    public Transfer(int code, int database, byte[] name) {
      this.code = code;
      this.database = database;
      this.name = name;
    }

    @Override
    public int code() {
      return code;
    }

    @Override
    public void apply(Database db, Key key) {
      Value value = Objects.requireNonNull(db.get(key), "the key is missing");
      long expiry = db.expiry(key);
      var target = new Key(name);
      // If the target has expired, its deletion has to be logged before this change.
      db.sibling(database).get(target);
      if (code == MOVE) {
        db.edit(key, this).remove().finish();
      } else {
        value = value.copy();
        db.countWork(value.memoryBytes());
        db.note(key, this, () -> {});
      }
      db.sibling(database).edit(target, null).set(value).setExpiry(expiry).finish();
    }

    @Override
    public byte[] arguments() {
      return ByteBuffer.allocate(1 + name.length).put((byte) database).put(name).array();
    }

    @Override
    public boolean spell(byte[] key, CommandWriter out) {
      if (code == COPY) {
        out.command("COPY", 5).add(key).add(name).add("DB").add(database).add("REPLACE");
      } else if (database == out.database()) {
        out.command("RENAME", 2).add(key).add(name);
      } else {
        out.command("MOVE", 2).add(key).add(database);
      }
      return true;
    }
  }

  /** Starts a database in a snapshot, so that its table need not grow while it loads. */
  public record Reserve(int keys) implements Change {
    public static final int CODE = 6;

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      db.contents().table.reserve(keys);
    }

    @Override
    public byte[] arguments() {
      return ByteBuffer.allocate(Integer.BYTES).putInt(keys).array();
    }
  }
}
