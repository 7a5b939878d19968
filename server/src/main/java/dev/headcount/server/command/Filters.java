package dev.headcount.server.command;

import dev.headcount.server.keyspace.Database;
import dev.headcount.server.keyspace.Key;
import dev.headcount.server.keyspace.Operation;
import dev.headcount.server.keyspace.Value;
import dev.headcount.server.keyspace.ValueType;
import dev.headcount.server.protocol.ErrorReply;
import dev.headcount.server.protocol.Request;
import dev.headcount.sketch.BloomFilter;
import dev.headcount.sketch.CountMinSketch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** The values of the BF and CMS commands, and what both families need. */
final class Filters {
  /** A snapshot takes a value as one array. */
  private static final long MAX_BYTES = 1L << 30;

  private Filters() {}

  record Bloom(BloomFilter filter) implements Value {
    static final ValueType TYPE =
        new ValueType("MBbloom--", 32, bytes -> new Bloom(BloomFilter.fromBytes(bytes)));

    @Override
    public ValueType type() {
      return TYPE;
    }

    @Override
    public long memoryBytes() {
      return filter.memoryBytes();
    }

    @Override
    public Value copy() {
      return new Bloom(filter.copy());
    }

    @Override
    public byte[] toBytes() {
      return filter.toBytes();
    }
  }

  record Counts(CountMinSketch sketch) implements Value {
    static final ValueType TYPE =
        new ValueType("CMSk-TYPE", 48, bytes -> new Counts(CountMinSketch.fromBytes(bytes)));

    @Override
    public ValueType type() {
      return TYPE;
    }

    @Override
    public long memoryBytes() {
      return sketch.memoryBytes();
    }

    @Override
    public Value copy() {
      return new Counts(sketch.copy());
    }

    @Override
    public byte[] toBytes() {
      return sketch.toBytes();
    }
  }

  /** Refuses to go on if a value that has {@code held} bytes may not have {@code more}. */
  static void requireRoom(Session session, long held, long more) {
    session.requireRoom(more);
    if (held + more > MAX_BYTES) {
      throw new ErrorReply("ERR the key would pass the limit of 1 GiB");
    }
  }

  /** The result of a library call, whose refusal becomes an error reply after this prefix. */
  static <T> T checked(String prefix, Supplier<T> call) {
    try {
      return call.get();
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new ErrorReply(prefix + e.getMessage());
    }
  }

  /** Runs a command as its record's replay, which must refuse before it changes anything. */
  static void apply(String prefix, Operation operation, Database db, Key key, byte[] arguments) {
    checked(
        prefix,
        () -> {
          operation.replay().apply(db, key, arguments);
          return key;
        });
  }

  /** A number such as {@code 0.01} or {@code 1e-6}, or else this error. */
  static double decimal(Request args, int index, String error) {
    // The JDK would also take spaces, NaN and a type suffix.
    if (args.length(index) > 64
        || !args.text(index).matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?")) {
      throw new ErrorReply(error);
    }
    return Double.parseDouble(args.text(index));
  }

  /** The names of these arguments as they are logged. */
  static byte[] names(Request args, int from, int to) {
    int length = Integer.BYTES;
    for (int i = from; i < to; i++) {
      length += Integer.BYTES + args.length(i);
    }
    var names = ByteBuffer.allocate(length);
    names.putInt(to - from);
    for (int i = from; i < to; i++) {
      names.putInt(args.length(i)).put(args.buffer(), args.offset(i), args.length(i));
    }
    return names.array();
  }

  /** The values of the logged {@link #names}, which were there when the command ran. */
  static <T extends Value> List<T> named(Database db, ByteBuffer names, Class<T> type) {
    List<T> values = new ArrayList<>();
    for (int left = names.getInt(); left > 0; left--) {
      byte[] name = new byte[names.getInt()];
      names.get(name);
      values.add(existing(db, new Key(name), type));
    }
    return values;
  }

  /** The value of a key that a record of the log changes or reads. */
  static <T extends Value> T existing(Database db, Key key, Class<T> type) {
    return type.cast(Objects.requireNonNull(db.get(key), "a logged key is missing"));
  }
}
