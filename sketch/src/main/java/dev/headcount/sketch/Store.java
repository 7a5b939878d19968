package dev.headcount.sketch;

import java.util.function.LongConsumer;

/** What a distinct-count sketch remembers of its hashes. */
sealed interface Store permits ExactHashes, Registers, Bitmaps {
  /** Returns whether anything changed. */
  boolean add(long hash);

  /**
   * Whether adding this hash would change nothing. Called during a write, it may answer wrongly but
   * never throws or hangs, which {@link ConcurrentHyperLogLog} relies on.
   */
  boolean covers(long hash);

  /** Gives hashes that rebuild this store, at its precision or any lower one. */
  void forEachHash(LongConsumer action);

  Store copy();

  /** The heap that it takes with compressed references, object headers included. */
  long memoryBytes();
}
