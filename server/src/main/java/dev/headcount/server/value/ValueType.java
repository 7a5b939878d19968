package dev.headcount.server.value;

import java.util.function.Function;

/**
 * A kind of value.
 *
 * @param name what {@code TYPE} replies
 * @param code that of the change which sets a key to a whole value of this type
 * @param reader the reverse of {@link Value#toBytes}
 */
public record ValueType(String name, int code, Function<byte[], Value> reader) {}
