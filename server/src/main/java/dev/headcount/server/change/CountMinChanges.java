package dev.headcount.server.change;

import dev.headcount.server.keyspace.Change;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Edit;
import dev.headcount.server.value.Counts;
import dev.headcount.server.value.Key;
import dev.headcount.sketch.CountMinSketch;
import dev.headcount.sketch.serving.FilterUndo;
import java.nio.ByteBuffer;
import java.util.List;

/** The changes to {@link Counts}. No Redis could repeat them, since its sketches hash otherwise. */
public final class CountMinChanges {
  private CountMinChanges() {}

  /** Makes an empty sketch. */
  public record Create(int width, int depth) implements Change {
    static final int CODE = 49;

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      var value = new Counts(CountMinSketch.create(width, depth));
      db.edit(key, this).set(value).finish();
      db.countWork(value.memoryBytes());
    }

    @Override
    public byte[] arguments() {
      return ByteBuffer.allocate(8).putInt(width).putInt(depth).array();
    }
  }

  /** Counts occurrences of items. */
  public static final class Increase implements Change {
    static final int CODE = 50;

    private final long[] items;
    private final long[] estimates;
    private int done;

    /** Takes the hash and the count of each item. */
    public Increase(long[] items) {
      this.items = items;
      estimates = new long[items.length / 2];
    }

    /** The item's estimate just after it was counted. */
    public long estimate(int item) {
      return estimates[item];
    }

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      Edit edit = db.edit(key, this);
      CountMinSketch sketch = edit.value(Counts.class).sketch();
      edit.undoneBy(() -> subtractFrom(sketch));
      for (; done < estimates.length; done++) {
        sketch.addHash(items[2 * done], items[2 * done + 1]);
        estimates[done] = sketch.estimateHash(items[2 * done]);
      }
      edit.finish();
    }

    @Override
    public byte[] arguments() {
      var out = ByteBuffer.allocate(items.length * Long.BYTES);
      out.asLongBuffer().put(items);
      return out.array();
    }

    private void subtractFrom(CountMinSketch sketch) {
      for (int item = 0; item < done; item++) {
        FilterUndo.subtract(sketch, items[2 * item], items[2 * item + 1]);
      }
    }
  }

  /** Sets the key to the weighted sum of sketches, among which it may be. */
  public static final class Merge implements Change {
    static final int CODE = 51;

    private final Sources sources;
    private final long[] weights;

    public Merge(Sources sources, long[] weights) {
      this.sources = sources;
      this.weights = weights;
    }

    @Override
    public int code() {
      return CODE;
    }

    @Override
    public void apply(Database db, Key key) {
      List<Counts> others = sources.values(db, Counts.class);
      CountMinSketch first = others.get(0).sketch();
      var sum = CountMinSketch.create(first.width(), first.depth());
      for (int i = 0; i < weights.length; i++) {
        sum.merge(others.get(i).sketch(), weights[i]);
      }
      db.edit(key, this).set(new Counts(sum)).finish();
      db.countWork(sum.memoryBytes() * sources.size());
    }

    /** How many sources there are, in four bytes, the sources, and their weights in eight each. */
    @Override
    public byte[] arguments() {
      var out = ByteBuffer.allocate(Integer.BYTES + sources.bytes() + weights.length * Long.BYTES);
      sources.write(out.putInt(sources.size())).asLongBuffer().put(weights);
      return out.array();
    }
  }
}
