package dev.headcount.server.value;

import dev.headcount.sketch.BloomFilter;

/** The value of the BF commands. */
public record Bloom(BloomFilter filter) implements Value {
  public static final ValueType TYPE =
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
  public Bloom copy() {
    return new Bloom(filter.copy());
  }

  @Override
  public byte[] toBytes() {
    return filter.toBytes();
  }
}
