package dev.headcount.server.keyspace;

import java.util.function.Function;

/**
 * A kind of value.
 *
 * @param name what {@code TYPE} replies
 * @param code the code of the record that holds a whole value; see {@link Operation}
 * @param reader the reverse of {@link Value#toBytes}
 */
public record ValueType(String name, int code, Function<byte[], Value> reader) {
  /** The operation that sets a key to a whole value of this type. */
  public Operation put() {
    return new Operation(code, (db, key, bytes) -> db.put(key, reader.apply(bytes)));
  }
}
