package dev.headcount.server.change;

import dev.headcount.server.keyspace.Change;
import dev.headcount.server.keyspace.CommandWriter;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Edit;
import dev.headcount.server.keyspace.StringValue.Buffer;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import java.nio.ByteBuffer;

/** Creates a string or overwrites a part of it. A gap before that part is zeros. */
public final class WriteRange implements Change {
  static final int CODE = 19;

  private final int position;
  private final byte[] bytes;

  public WriteRange(int position, byte[] bytes) {
    this.position = position;
    this.bytes = bytes;
  }

  @Override
  public int code() {
    return CODE;
  }

  @Override
  public void apply(Database db, Key key) {
    Edit edit = db.edit(key, this);
    Value value = edit.value();
    if (value instanceof Buffer buffer) {
      edit.undoneBy(buffer.undoOfWrite(position, bytes.length));
      buffer.write(position, bytes);
    } else {
      var buffer = new Buffer(value == null ? new byte[0] : value.toBytes());
      buffer.write(position, bytes);
      edit.set(buffer);
    }
    edit.finish();
  }

  /** The position in four bytes, then the bytes. */
  @Override
  public byte[] arguments() {
    return ByteBuffer.allocate(Integer.BYTES + bytes.length).putInt(position).put(bytes).array();
  }

  @Override
  public boolean spell(byte[] key, CommandWriter out) {
    if (bytes.length == 0) {
      // SETRANGE with nothing to write would not create the key.
      out.command("APPEND", 2).add(key).add(bytes);
    } else {
      out.command("SETRANGE", 3).add(key).add(position).add(bytes);
    }
    return true;
  }
}
