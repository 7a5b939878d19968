package dev.headcount.server.change;

import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Edit;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.keyspace.StringValue.Sketch;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Value;
import dev.headcount.sketch.SketchFormatException;
import dev.headcount.sketch.redis.RedisValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads strings as HyperLogLogs, with Redis's errors for those that are none. */
public final class Sketches {
  private Sketches() {}

  /** The registers of a key, empty if it is missing. They are a copy unless it holds a Sketch. */
  public static RedisValue of(@Nullable Value value) {
    if (value instanceof Sketch sketch) {
      return sketch.registers();
    }
    return value == null ? new RedisValue() : parse(checkedBytes(value));
  }

  /** The registers of those keys that exist, among the arguments from {@code first} on. */
  public static List<RedisValue> ofAll(Database db, Request args, int first) {
    List<RedisValue> all = new ArrayList<>(args.count() - first);
    for (int i = first; i < args.count(); i++) {
      Value value = db.get(args.key(i));
      if (value != null) {
        all.add(of(value));
      }
    }
    return all;
  }

  /** The bytes of a value whose header is valid. */
  public static byte[] checkedBytes(Value value) {
    if (!(value instanceof StringValue string)) {
      throw ErrorReply.wrongType();
    }
    byte[] bytes = string.toBytes();
    if (!RedisValue.hasValidHeader(bytes)) {
      throw new ErrorReply("WRONGTYPE Key is not a valid HyperLogLog string value.");
    }
    return bytes;
  }

  public static RedisValue parse(byte[] bytes) {
    try {
      return RedisValue.fromBytes(bytes);
    } catch (SketchFormatException e) {
      throw new ErrorReply("INVALIDOBJ Corrupted HLL object detected");
    }
  }

  /** Stores registers that were changed as a copy of the key's value, and ends the edit. */
  static void finish(Edit edit, RedisValue registers) {
    if (!(edit.value() instanceof Sketch)) {
      edit.set(StringValue.of(registers));
    }
    edit.finish();
  }

  /** No sparse value is this long, so a higher limit acts the same. */
  static int loggedLimit(int sparseMaxBytes) {
    return Math.min(sparseMaxBytes, 1 << 16);
  }

  static void putTriple(byte[] bytes, int at, int value) {
    bytes[at] = (byte) (value >>> 16);
    bytes[at + 1] = (byte) (value >>> 8);
    bytes[at + 2] = (byte) value;
  }

  static int getTriple(ByteBuffer bytes) {
    return bytes.getChar() << 8 | (bytes.get() & 0xff);
  }
}
