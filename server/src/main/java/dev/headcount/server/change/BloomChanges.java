package dev.headcount.server.change;

import dev.headcount.server.keyspace.Change;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Edit;
import dev.headcount.server.value.Bloom;
import dev.headcount.server.value.Key;
import dev.headcount.sketch.BloomFilter;
import dev.headcount.sketch.serving.BloomChunks;
import dev.headcount.sketch.serving.FilterUndo;
import java.nio.ByteBuffer;
import java.util.List;

/** The changes to a {@link Bloom}. No Redis could repeat them, since its filters hash otherwise. */
public final class BloomChanges {
  private BloomChanges() {}

  /** Makes an empty filter, whose settings are far smaller than it. */
  public record Create(long capacity, double error, int expansion) implements Change {
    static final int CODE = 33;

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      var value = new Bloom(BloomFilter.create(capacity, error, expansion));
      db.edit(key, this).set(value).finish();
      db.countWork(value.memoryBytes());
    }

    @Override
    public byte[] arguments() {
      return ByteBuffer.allocate(20).putLong(capacity).putDouble(error).putInt(expansion).array();
    }
  }

  /** Adds items by their hashes. Only those that were new are logged, at eight bytes each. */
  public static final class Add implements Change {
    static final int CODE = 34;

    private final long[] hashes;
    private final boolean[] wasNew;
    private int added;

    public Add(long[] hashes) {
      this.hashes = hashes;
      wasNew = new boolean[hashes.length];
    }

    public boolean wasNew(int item) {
      return wasNew[item];
    }

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      Edit edit = db.edit(key, this);
      BloomFilter filter = edit.value(Bloom.class).filter();
      edit.undoneBy(FilterUndo.ofAdding(filter, hashes));
      for (int i = 0; i < hashes.length; i++) {
        wasNew[i] = filter.addHash(hashes[i]);
        added += wasNew[i] ? 1 : 0;
      }
      if (added > 0) {
        edit.finish();
      } else {
        edit.cancel();
      }
    }

    @Override
    public byte[] arguments() {
      var out = ByteBuffer.allocate(added * Long.BYTES);
      for (int i = 0; i < hashes.length; i++) {
        if (wasNew[i]) {
          out.putLong(hashes[i]);
        }
      }
      return out.array();
    }
  }

  /** Adds the items of other filters. A missing key takes their shape. */
  public record Merge(Sources sources) implements Change {
    static final int CODE = 35;

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      List<BloomFilter> others =
          sources.values(db, Bloom.class).stream().map(Bloom::filter).toList();
      BloomFilter union =
          (db.get(key) instanceof Bloom held ? held.filter() : others.get(0)).copy();
      union.mergeAll(others);
      db.edit(key, this).set(new Bloom(union)).finish();
      db.countWork(union.memoryBytes() * sources.size());
    }

    /** How many sources there are, in four bytes, then the sources. */
    @Override
    public byte[] arguments() {
      var out = ByteBuffer.allocate(Integer.BYTES + sources.bytes());
      sources.write(out.putInt(sources.size()));
      return out.array();
    }
  }

  /** Makes a filter from the first of its {@link BloomChunks}, or adds a later one. */
  public static final class Chunk implements Change {
    public static final int FIRST = 36;
    public static final int LATER = 37;

    private final int code;
    private final byte[] bytes;

    public Chunk(int code, byte[] bytes) {
      this.code = code;
      this.bytes = bytes;
    }

    @Override
    public int code() {
      return code;
    }

    @Override
    public void apply(Database db, Key key) {
      Edit edit = db.edit(key, this);
      if (code == FIRST) {
        edit.set(new Bloom(BloomChunks.start(bytes)));
      } else {
        edit.undoneBy(BloomChunks.load(edit.value(Bloom.class).filter(), bytes));
      }
      edit.finish();
    }

    @Override
    public byte[] arguments() {
      return bytes;
    }
  }
}
