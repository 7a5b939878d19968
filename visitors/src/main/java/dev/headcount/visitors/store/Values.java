package dev.headcount.visitors.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headcount.sketch.ValueHash;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The hits of a dimension's values, looked up by a slice of bytes without making a String. */
final class Values {
  private final Map<Key, Arrivals> arrivals = new HashMap<>();
  private final Key probe = new Key();

  @Nullable Arrivals find(byte[] bytes, int from, int to) {
    return arrivals.get(probe.set(bytes, from, to));
  }

  /** Adds a value that it does not have. */
  Arrivals open(byte[] bytes, int from, int to) {
    var opened = new Arrivals();
    arrivals.put(new Key().set(Arrays.copyOfRange(bytes, from, to), 0, to - from), opened);
    return opened;
  }

  /** The crowds by name. Values that are not UTF-8 may come to share one. */
  Map<String, Crowd> byName() {
    Map<String, Crowd> named = new TreeMap<>();
    arrivals.forEach(
        (key, held) -> named.merge(new String(key.bytes, UTF_8), held.settle(), Crowd::add));
    return named;
  }

  /** Comparable, so that paths made to collide cost the map a tree and not a list. */
  private static final class Key implements Comparable<Key> {
    private byte[] bytes = {};
    private int from;
    private int to;

    Key set(byte[] bytes, int from, int to) {
      this.bytes = bytes;
      this.from = from;
      this.to = to;
      return this;
    }

    @Override
    public int hashCode() {
      return (int) ValueHash.of(bytes, from, to - from);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key
          && Arrays.equals(bytes, from, to, key.bytes, key.from, key.to);
    }

    @Override
    public int compareTo(Key other) {
      return Arrays.compare(bytes, from, to, other.bytes, other.from, other.to);
    }
  }
}
