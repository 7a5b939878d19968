package dev.headcount.visitors.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.sketch.ValueHash;
import java.util.function.Function;

/**
 * Remembers a function of text by the text's hash. A log repeats few agents, hosts and hours, so
 * what is worked out from them can be plain code on Strings. It is for one thread.
 */
final class Memo<T> {
  private static final int SLOTS = 1 << 14;

  private final long[] keys = new long[SLOTS];
  private final Object[] results = new Object[SLOTS];
  private final Function<String, T> function;

  Memo(Function<String, T> function) {
    this.function = function;
  }

  T of(byte[] bytes, int from, int to) {
    return of(ValueHash.of(bytes, from, to - from), bytes, from, to);
  }

  /** The result for this text, or for any earlier one that had the same key. */
  @SuppressWarnings("unchecked") // It holds the function's results alone.
  T of(long key, byte[] bytes, int from, int to) {
    int slot = (int) key & (SLOTS - 1);
    if (keys[slot] != key || results[slot] == null) {
      results[slot] = compute(bytes, from, to);
      keys[slot] = key;
    }
    return (T) results[slot];
  }

  private T compute(byte[] bytes, int from, int to) {
    return function.apply(new String(bytes, from, to - from, UTF_8));
  }
}
