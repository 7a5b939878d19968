package dev.headcount.server.keyspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headcount.server.value.Value;
import dev.headcount.server.value.ValueType;

/**
 * Stands for a key that a replica's primary has and the replica cannot hold. No client sees it.
 *
 * @param typeName the key's type on the primary
 */
public record PassedOver(String typeName) implements Value {
  public static final ValueType TYPE =
      new ValueType("none", 9, bytes -> new PassedOver(new String(bytes, ISO_8859_1).intern()));

  /** The change that puts this in a key's place. */
  public KeyChanges.Put put() {
    return new KeyChanges.Put(TYPE, toBytes());
  }

  @Override
  public ValueType type() {
    return TYPE;
  }

  @Override
  public long memoryBytes() {
    return 16;
  }

  @Override
  public PassedOver copy() {
    return this;
  }

  @Override
  public byte[] toBytes() {
    return typeName.getBytes(ISO_8859_1);
  }
}
