package dev.headcount.server.value;

import dev.headcount.sketch.CountMinSketch;

/** The value of the CMS commands. */
public record Counts(CountMinSketch sketch) implements Value {
  public static final ValueType TYPE =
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
  public Counts copy() {
    return new Counts(sketch.copy());
  }

  @Override
  public byte[] toBytes() {
    return sketch.toBytes();
  }
}
