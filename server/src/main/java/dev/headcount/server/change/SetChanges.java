package dev.headcount.server.change;

import dev.headcount.server.keyspace.Change;
import dev.headcount.server.keyspace.CommandWriter;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Edit;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Members;
import dev.headcount.server.value.SetOperation;
import dev.headcount.server.value.SetValue;
import dev.headcount.server.value.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes to sets. A missing key is an empty set, and a set that is emptied is deleted. */
public final class SetChanges {
  private SetChanges() {}

  /** The set that a key holds, with Redis's error if it holds something else. */
  public static SetValue setOf(@Nullable Value value) {
    if (value instanceof SetValue set) {
      return set;
    }
    if (value != null) {
      throw ErrorReply.wrongType();
    }
    return SetValue.empty();
  }

  /** The combination of these sets, with an error reply if no set could hold it. */
  public static SetValue combine(SetOperation operation, List<SetValue> sets) {
    try {
      return operation.of(sets);
    } catch (Members.TooLargeException e) {
      throw new ErrorReply("ERR " + e.getMessage());
    }
  }

  /** Adds or removes members. Once applied, it holds only those that made a difference. */
  public static final class Membership implements Change {
    static final int ADD = 65;
    static final int REMOVE = 66;

    private final int code;
    private final Members changed = new Members();

    /** They may be views of a request, so they are not kept past {@link #apply}. */
    private Iterable<Key> asked;

    Membership(int code, Iterable<Key> asked) {
      this.code = code;
      this.asked = asked;
    }

    /** Returns how many of the members were new. */
    public static int add(Database db, Key key, Iterable<Key> members) {
      return new Membership(ADD, members).count(db, key);
    }

    /** Returns how many of the members were there. */
    public static int remove(Database db, Key key, Iterable<Key> members) {
      return new Membership(REMOVE, members).count(db, key);
    }

    @Override
    public int code() {
      return code;
    }

    @Override
    public void apply(Database db, Key key) {
      Edit edit = db.edit(key, this);
      SetValue former = setOf(edit.value());
      boolean adds = code == ADD;
      edit.undoneBy(adds ? former.undoOfAdding(changed) : former.undoOfRemoving(changed));
      SetValue set = former;
      for (Key member : asked) {
        if (set.contains(member) != adds) {
          changed.add(member);
          set = adds ? set.with(member) : set.without(member);
        }
      }
      asked = changed;
      if (changed.size() == 0) {
        edit.cancel();
      } else if (set.size() == 0) {
        edit.remove().finish();
      } else {
        (set == former ? edit : edit.set(set)).finish();
      }
    }

    @Override
    public byte[] arguments() {
      return changed.toBytes();
    }

    @Override
    public boolean spell(byte[] key, CommandWriter out) {
      out.command(code == ADD ? "SADD" : "SREM", 1 + changed.size()).add(key);
      changed.forEach(member -> out.add(member.toBytes()));
      return true;
    }

    private int count(Database db, Key key) {
      try {
        apply(db, key);
      } catch (Members.TooLargeException e) {
        throw new ErrorReply("ERR " + e.getMessage());
      }
      return changed.size();
    }
  }

  /** Replaces whatever the key holds, and its expiry time, with a combination of sets. */
  @SuppressWarnings("EnumOrdinal") // The order is part of the format.
  public record Store(SetOperation operation, Sources sources) implements Change {
    static final int CODE = 67;

    static Store read(ByteBuffer in) {
      return new Store(SetOperation.values()[in.get()], Sources.read(in, Integer.MAX_VALUE));
    }

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      List<SetValue> sets = new ArrayList<>(sources.size());
      sources.forEach(source -> sets.add(setOf(db.get(source))));
      SetValue result = combine(operation, sets);
      if (result.size() == 0) {
        db.delete(key);
      } else {
        sets.forEach(set -> db.countWork(set.memoryBytes()));
        db.edit(key, this).set(result).setExpiry(Database.NEVER).finish();
      }
    }

    @Override
    public byte[] arguments() {
      return sources.after((byte) operation.ordinal());
    }

    @Override
    public boolean spell(byte[] key, CommandWriter out) {
      out.command(operation + "STORE", 1 + sources.size()).add(key);
      sources.forEach(source -> out.add(source.toBytes()));
      return true;
    }
  }
}
