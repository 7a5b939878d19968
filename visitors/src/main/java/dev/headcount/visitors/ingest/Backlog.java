package dev.headcount.visitors.ingest;

import dev.headcount.visitors.store.Client;
import dev.headcount.visitors.store.Hits;
import dev.headcount.visitors.store.Tag;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Hits that come in no order, waiting to be added in the order of their times. One by one, each
 * would miss the cache a dozen times on the way to its quarter hour and its day's values.
 */
final class Backlog {
  private static final int PLACE_BITS = 20;
  private static final int CAPACITY =
      (int) Math.min(1 << PLACE_BITS, Runtime.getRuntime().maxMemory() / 4096);

  /** How many are put in order at a time, so that they stay in the cache. */
  private static final int STEP = 1024;

  /** Each hit's second, over its place in the other arrays. */
  private long[] keys = {};

  private long[] visitors = {};
  private Client[] clients = {};
  private final @Nullable Tag[][] tags;
  private int size;

  Backlog(int dimensions) {
    tags = new Tag[dimensions][0];
  }

  /** Takes some rows that are hits. Whenever it is full, it moves all into {@code hits}. */
  void add(Rows rows, int from, int to, Hits hits) {
    for (int row = from; row < to; row++) {
      if (size == keys.length) {
        grow();
      }
      keys[size] = rows.seconds[row] << PLACE_BITS | size;
      visitors[size] = rows.visitors[row];
      clients[size] = rows.clients[row];
      for (int dimension = 0; dimension < tags.length; dimension++) {
        tags[dimension][size] = rows.tagOf(row, dimension);
      }
      if (++size == CAPACITY) {
        moveTo(hits);
      }
    }
  }

  /** Empties it into these hits. */
  void moveTo(Hits hits) {
    Arrays.sort(keys, 0, size);
    for (int from = 0; from < size; from += STEP) {
      moveStep(from, Math.min(STEP, size - from), hits);
    }
    size = 0;
  }

  private void grow() {
    int length = Math.min(CAPACITY, 2 * size + STEP);
    keys = Arrays.copyOf(keys, length);
    visitors = Arrays.copyOf(visitors, length);
    clients = Arrays.copyOf(clients, length);
    Arrays.setAll(tags, dimension -> Arrays.copyOf(tags[dimension], length));
  }

  private void moveStep(int from, int count, Hits hits) {
    long[] seconds = new long[count];
    long[] theirVisitors = new long[count];
    var theirClients = new Client[count];
    @Nullable Tag[][] theirTags = new Tag[tags.length][count];
    for (int i = 0; i < count; i++) {
      int place = (int) keys[from + i] & ((1 << PLACE_BITS) - 1);
      seconds[i] = keys[from + i] >>> PLACE_BITS;
      theirVisitors[i] = visitors[place];
      theirClients[i] = clients[place];
      for (int dimension = 0; dimension < tags.length; dimension++) {
        theirTags[dimension][i] = tags[dimension][place];
      }
    }
    hits.addAll(seconds, theirVisitors, theirClients, theirTags, 0, count);
  }
}
