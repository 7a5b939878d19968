package dev.headcount.server.change;

import dev.headcount.server.keyspace.Database;
import dev.headcount.server.protocol.Request;
import dev.headcount.server.value.Key;
import dev.headcount.server.value.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** The keys that a merge reads, held as they are logged: each its length (4) and its name. */
public final class Sources {
  private final byte[] logged;
  private final int size;

  private Sources(byte[] logged, int size) {
    this.logged = logged;
    this.size = size;
  }

  /** These arguments of a request. */
  public static Sources of(Request args, int from, int to) {
    int length = 0;
    for (int i = from; i < to; i++) {
      length += Integer.BYTES + args.length(i);
    }
    var out = ByteBuffer.allocate(length);
    for (int i = from; i < to; i++) {
      out.putInt(args.length(i)).put(args.buffer(), args.offset(i), args.length(i));
    }
    return new Sources(out.array(), to - from);
  }

  /** Reads this many, or as many as there are. */
  static Sources read(ByteBuffer in, int most) {
    int start = in.position();
    int size = 0;
    for (; size < most && in.hasRemaining(); size++) {
      int length = Math.max(0, in.getInt());
      in.position(in.position() + length);
    }
    byte[] logged = new byte[in.position() - start];
    in.get(start, logged);
    return new Sources(logged, size);
  }

  int size() {
    return size;
  }

  void forEach(Consumer<Key> action) {
    var in = ByteBuffer.wrap(logged);
    for (int at = 0; at < logged.length; at += Integer.BYTES + in.getInt(at)) {
      action.accept(new Key(logged, at + Integer.BYTES, in.getInt(at)));
    }
  }

  /** How many bytes {@link #write} writes. */
  int bytes() {
    return logged.length;
  }

  /** One byte, and then the sources. */
  byte[] after(byte first) {
    return write(ByteBuffer.allocate(1 + bytes()).put(first)).array();
  }

  ByteBuffer write(ByteBuffer out) {
    return out.put(logged);
  }

  /** Their values, which must all be there. */
  <T extends Value> List<T> values(Database db, Class<T> type) {
    List<T> values = new ArrayList<>(size);
    forEach(
        key -> values.add(type.cast(Objects.requireNonNull(db.get(key), "a source is missing"))));
    return values;
  }
}
