package dev.headcount.sketch.serving;

import dev.headcount.sketch.BloomFilter;
import dev.headcount.sketch.CountMinSketch;

/**
 * Takes the latest adds back out of a filter, without a copy of it. It is for building a server
 * whose changes can fail. Adds must be undone in the reverse of their order.
 */
public final class FilterUndo {
  private FilterUndo() {}

  /** To be called before these hashes are added: an action that undoes those adds. */
  public static Runnable ofAdding(BloomFilter filter, long[] hashes) {
    return filter.state().undoOfAdding(hashes);
  }

  /** Undoes {@link CountMinSketch#addHash(long, long)}. */
  public static void subtract(CountMinSketch sketch, long hash, long count) {
    sketch.state().subtract(hash, count);
  }
}
