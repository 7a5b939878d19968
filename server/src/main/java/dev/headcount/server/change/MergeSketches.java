package dev.headcount.server.change;

import dev.headcount.server.keyspace.Change;
import dev.headcount.server.keyspace.CommandWriter;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Edit;
import dev.headcount.server.keyspace.SpareArrays;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import dev.headcount.sketch.redis.RedisValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Merges HyperLogLogs into the key. Missing ones are empty. */
public record MergeSketches(int sparseMaxBytes, Sources sources) implements Change {
  static final int CODE = 18;

  public MergeSketches {
    sparseMaxBytes = Sketches.loggedLimit(sparseMaxBytes);
  }

  static MergeSketches read(ByteBuffer in) {
    return new MergeSketches(Sketches.getTriple(in), Sources.read(in, Integer.MAX_VALUE));
  }

  @Override
  public int code() {
    return CODE;
  }

  @Override
  public void apply(Database db, Key key) {
    RedisValue registers = Sketches.of(db.get(key));
    List<RedisValue> others = new ArrayList<>(sources.size());
    sources.forEach(
        source -> {
          Value value = db.get(source);
          if (value != null) {
            others.add(Sketches.of(value));
          }
        });
    Edit edit = db.edit(key, this);
    SpareArrays<long[]> arrays = edit.undoneByKeeping(registers.undoOfMerge());
    long[] former = registers.merge(others, sparseMaxBytes, arrays::take);
    if (former != null) {
      arrays.offer(former);
    }
    Sketches.finish(edit, registers);
  }

  /** The sparse limit in three bytes, then the sources. */
  @Override
  public byte[] arguments() {
    byte[] bytes = new byte[3 + sources.bytes()];
    sources.write(ByteBuffer.wrap(bytes).position(3));
    Sketches.putTriple(bytes, 0, sparseMaxBytes);
    return bytes;
  }

  @Override
  public boolean spell(byte[] key, CommandWriter out) {
    out.command("PFMERGE", 1 + sources.size()).add(key);
    sources.forEach(source -> out.add(source.toBytes()));
    return true;
  }
}
