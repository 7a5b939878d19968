package dev.headcount.sketch.serving;

import dev.headcount.sketch.BloomFilter;
import dev.headcount.sketch.SketchFormatException;
import dev.headcount.sketch.bits.UnreadableException;
import dev.headcount.sketch.codec.BloomChunkCodec;
import dev.headcount.sketch.filter.BloomLayer;
import java.util.List;
import java.util.Optional;

/**
 * A {@link BloomFilter} in checksummed pieces of at most 16 MiB, for carrying it over a protocol
 * that limits the size of a message. The first chunk gives the filter's shape, and the others its
 * bits. A copy lacks values until all its chunks are loaded.
 */
public final class BloomChunks {
  /** The cursor that the first chunk comes with. */
  public static final long AFTER_FIRST = 1;

  private static final int MAX_WORDS = (16 << 20) / Long.BYTES - 8;

  private BloomChunks() {}

  /**
   * One piece.
   *
   * @param cursor what to pass to {@link #next} for the piece after this one
   */
  @SuppressWarnings("ArrayRecordComponent") // Chunks are passed along, never compared.
  public record Chunk(long cursor, byte[] bytes) {}

  /** The chunk at a cursor, which starts from 0; empty after the last. */
  public static Optional<Chunk> next(BloomFilter filter, long cursor) {
    if (cursor < 0) {
      throw new IllegalArgumentException("a cursor cannot be negative");
    }
    if (cursor == 0) {
      return Optional.of(new Chunk(AFTER_FIRST, BloomChunkCodec.writeFirst(filter.state())));
    }
    List<BloomLayer> layers = filter.state().layers();
    long offset = cursor - AFTER_FIRST;
    for (int index = 0; index < layers.size(); index++) {
      long[] words = layers.get(index).words();
      if (offset < words.length) {
        int count = (int) Math.min(MAX_WORDS, words.length - offset);
        return Optional.of(
            new Chunk(
                cursor + count, BloomChunkCodec.writeLater(index, words, (int) offset, count)));
      }
      offset -= words.length;
    }
    return Optional.empty();
  }

  /**
   * The memory that {@link #start} would allocate. Check it first if a stranger sent the chunk.
   *
   * @throws SketchFormatException if the bytes are damaged, newer, or no first chunk
   */
  public static long memoryBytesFor(byte[] firstChunk) {
    try {
      return BloomChunkCodec.memoryBytesFor(firstChunk);
    } catch (UnreadableException e) {
      throw new SketchFormatException(e);
    }
  }

  /**
   * A filter to {@link #load} the other chunks into.
   *
   * @throws SketchFormatException if the bytes are damaged, newer, or no first chunk
   */
  public static BloomFilter start(byte[] firstChunk) {
    try {
      return BloomFilter.withState(BloomChunkCodec.readFirst(firstChunk));
    } catch (UnreadableException e) {
      throw new SketchFormatException(e);
    }
  }

  /**
   * Loads any chunk but the first. Their order does not matter, nor does loading one twice.
   *
   * @return an action that undoes the loading
   * @throws SketchFormatException with nothing changed, if the chunk is damaged or does not fit
   */
  public static Runnable load(BloomFilter filter, byte[] chunk) {
    try {
      return BloomChunkCodec.readLater(filter.state(), chunk);
    } catch (UnreadableException e) {
      throw new SketchFormatException(e);
    }
  }
}
