package dev.headcount.server.change;

import dev.headcount.server.keyspace.Change;
import dev.headcount.server.keyspace.CommandWriter;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Edit;
import dev.headcount.server.keyspace.StringValue.Sketch;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import dev.headcount.sketch.redis.RedisValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Creates a HyperLogLog or raises its registers. Once applied, it holds only those that rose. */
public final class RaiseRegisters implements Change, Edit.Undo {
  static final int CODE = 17;

  private static final int UPDATE_MASK = (1 << RedisValue.UPDATE_BITS) - 1;

  private final int sparseMaxBytes;
  private final int[] updates;
  private int count;
  private boolean hasChanged;

  // It is its own undo, which saves the commonest change an object.
  private boolean wasDense;
  private long formerCount;

  /** Takes over the first {@code count} of these {@link RedisValue#update}s. */
  public RaiseRegisters(int sparseMaxBytes, int[] updates, int count) {
    this.sparseMaxBytes = Sketches.loggedLimit(sparseMaxBytes);
    this.updates = updates;
    this.count = count;
  }

  static RaiseRegisters read(ByteBuffer in) {
    int limit = Sketches.getTriple(in);
    int[] updates = new int[in.remaining() / 3];
    Arrays.setAll(updates, i -> Sketches.getTriple(in));
    return new RaiseRegisters(limit, updates, updates.length);
  }

  /** Whether it has made the key or raised a register. */
  public boolean hasChanged() {
    return hasChanged;
  }

  @Override
  public int code() {
    return CODE;
  }

  @Override
  public void apply(Database db, Key key) {
    Edit edit = db.edit(key, this);
    Value value = edit.value();
    RedisValue registers = Sketches.of(value);
    wasDense = registers.isDense();
    formerCount = registers.cachedCount();
    int asked = count;
    count = 0;
    edit.undoneBy(this);
    for (int i = 0; i < asked; i++) {
      int applied = registers.applyUndoably(updates[i], sparseMaxBytes);
      if (applied != 0) {
        updates[count++] = applied;
      }
    }
    hasChanged = count > 0 || value == null;
    if (hasChanged) {
      Sketches.finish(edit, registers);
    } else {
      edit.cancel();
    }
  }

  @Override
  public void undo(@Nullable Value former) {
    if (former instanceof Sketch sketch) {
      sketch.registers().undo(updates, count, wasDense, formerCount);
    }
  }

  /** The sparse limit, then each update; three bytes each. */
  @Override
  public byte[] arguments() {
    byte[] bytes = new byte[3 + 3 * count];
    Sketches.putTriple(bytes, 0, sparseMaxBytes);
    for (int i = 0; i < count; i++) {
      Sketches.putTriple(bytes, 3 + 3 * i, updates[i] & UPDATE_MASK);
    }
    return bytes;
  }

  /** The elements are made up to raise the same registers, so the client's own never leave. */
  @Override
  public boolean spell(byte[] key, CommandWriter out) {
    out.command("PFADD", 1 + count).add(key);
    for (int i = 0; i < count; i++) {
      out.addWord(RedisValue.elementOf(updates[i] & UPDATE_MASK));
    }
    return true;
  }
}
