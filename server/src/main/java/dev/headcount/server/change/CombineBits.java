package dev.headcount.server.change;

import dev.headcount.server.bitmap.BitOperation;
import dev.headcount.server.bitmap.BitOperation.Operand;
import dev.headcount.server.keyspace.Change;
import dev.headcount.server.keyspace.CommandWriter;
import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Edit;
import dev.headcount.server.keyspace.StringValue;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replaces whatever the key holds, and its expiry time, with a combination of strings' bits.
 * Missing strings are empty, and an empty result deletes the key.
 */
@SuppressWarnings("EnumOrdinal") // The order is part of the format.
public final class CombineBits implements Change {
  static final int CODE = 21;

  /** So many are combined in the time that one byte of a log takes to replay. */
  private static final int BYTES_PER_LOGGED_BYTE = 256;

  private static final StringValue EMPTY = StringValue.of(new byte[0]);

  private final BitOperation operation;
  private final Sources sources;
  private byte[] result = {};
  private int length;

  public CombineBits(BitOperation operation, Sources sources) {
    this.operation = operation;
    this.sources = sources;
  }

  static CombineBits read(ByteBuffer in) {
    return new CombineBits(BitOperation.values()[in.get()], Sources.read(in, Integer.MAX_VALUE));
  }

  /** The string that a key holds, with Redis's error if it holds something else. */
  public static StringValue stringOf(@Nullable Value value) {
    if (value instanceof StringValue string) {
      return string;
    }
    if (value != null) {
      throw ErrorReply.wrongType();
    }
    return EMPTY;
  }

  /** How long the result is, once it is applied. */
  public int length() {
    return length;
  }

  @Override
  public int code() {
    return CODE;
  }

  @Override
  public void apply(Database db, Key key) {
    List<StringValue> strings = new ArrayList<>(sources.size());
    sources.forEach(source -> strings.add(stringOf(db.get(source))));
    var operands = new Operand[strings.size()];
    boolean isRepeatable = true;
    for (int i = 0; i < operands.length; i++) {
      StringValue string = strings.get(i);
      operands[i] = new Operand(string.view(), string.length());
      length = Math.max(length, operands[i].length());
      isRepeatable &= !string.mayCacheCount();
      db.countWork(operands[i].length() / BYTES_PER_LOGGED_BYTE);
    }
    if (length == 0) {
      db.delete(key);
    } else if (isRepeatable) {
      Edit edit = db.edit(key, this);
      result = edit.spareArray(length);
      operation.combine(operands, result);
      edit.discardFormer()
          .set(StringValue.ofBits(result, length))
          .setExpiry(Database.NEVER)
          .finish();
    } else {
      result = new byte[length];
      operation.combine(operands, result);
      db.put(key, result);
      db.setExpiry(key, Database.NEVER);
    }
  }

  @Override
  public byte[] arguments() {
    return sources.after((byte) operation.ordinal());
  }

  @Override
  public boolean spell(byte[] key, CommandWriter out) {
    if (operation.isInEveryRedis()) {
      out.command("BITOP", 2 + sources.size()).add(operation.name()).add(key);
      sources.forEach(source -> out.add(source.toBytes()));
    } else {
      out.command("SET", 2).add(key).add(Arrays.copyOf(result, length));
    }
    return true;
  }
}
