package dev.headcount.spark.expression;

import dev.headcount.sketch.DistinctSketch;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What an aggregate has gathered for one group.
 *
 * <p>In a stream's state it is a sketch's saved bytes, or no bytes before any input, so that a
 * partition without rows has no say in the result's settings. In a shuffle it may also be a zero
 * byte and a few loose hashes: for millions of tiny groups, making, saving and reading a sketch of
 * each would take most of the time.
 */
public final class SketchBuffer {
  private static final byte LOOSE = 0;
  private static final long[] NO_HASHES = {};

  private @Nullable DistinctSketch sketch;
  private long[] loose = NO_HASHES;

  /** These hashes as a shuffle carries them. */
  public static byte[] looseBytes(long[] hashes, int from, int to) {
    ByteBuffer out = ByteBuffer.allocate(1 + (to - from) * Long.BYTES).put(LOOSE);
    for (int i = from; i < to; i++) {
      out.putLong(hashes[i]);
    }
    return out.array();
  }

  /** A sketch, or none, as a shuffle carries it. */
  public static byte[] sketchBytes(@Nullable DistinctSketch sketch) {
    return sketch == null ? new byte[0] : sketch.toBytes();
  }

  static SketchBuffer read(byte[] bytes) {
    var buffer = new SketchBuffer();
    if (bytes.length > 0 && bytes[0] == LOOSE) {
      ByteBuffer in = ByteBuffer.wrap(bytes, 1, bytes.length - 1);
      buffer.loose = new long[bytes.length / Long.BYTES];
      for (int i = 0; i < buffer.loose.length; i++) {
        buffer.loose[i] = in.getLong();
      }
    } else if (bytes.length > 0) {
      buffer.sketch = DistinctSketch.fromBytes(bytes);
    }
    return buffer;
  }

  byte[] toBytes(Supplier<DistinctSketch> empty) {
    return sketchBytes(loose.length > 0 ? sketch(empty) : sketch);
  }

  /** What it has gathered so far. A window goes on after a read, so none may leave settings. */
  DistinctSketch result(Supplier<DistinctSketch> empty) {
    return sketch == null && loose.length == 0 ? empty.get() : sketch(empty);
  }

  /** The live sketch of all it has gathered, which starts as {@code empty} gives it. */
  DistinctSketch sketch(Supplier<DistinctSketch> empty) {
    if (sketch == null) {
      sketch = empty.get();
    }
    if (loose.length > 0) {
      sketch.addHashes(loose);
      loose = NO_HASHES;
    }
    return sketch;
  }

  /** Takes over the other sketch. */
  void merge(DistinctSketch other) {
    sketch = sketch == null ? other : DistinctSketch.combine(sketch, other);
  }

  void merge(SketchBuffer other, Supplier<DistinctSketch> empty) {
    if (other.sketch != null) {
      merge(other.sketch);
    }
    if (other.loose.length > 0) {
      sketch(empty).addHashes(other.loose);
    }
  }
}
