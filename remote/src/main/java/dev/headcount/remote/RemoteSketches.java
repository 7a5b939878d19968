package dev.headcount.remote;

import dev.headcount.sketch.DistinctSketch;
import dev.headcount.sketch.HyperLogLog;
import dev.headcount.sketch.RedisFormat;
import dev.headcount.sketch.SketchFormat;
import dev.headcount.sketch.SketchFormatException;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Protocol.Command;

/**
 * The HyperLogLog keys of one database of Redis, Valkey or Headcount.
 *
 * <pre>{@code
 * try (var server = RemoteSketches.connect(RedisUrl.parse("redis://localhost"))) {
 *   Map<String, HyperLogLog> days = server.read(server.keys("visitors:2025-*"));
 *   server.merge(Map.of("visitors:2025", HyperLogLog.union(days.values())), null);
 * }
 * }</pre>
 *
 * <p>Names are UTF-8. In one that is not, each stray byte is the character U+DC00 plus that byte,
 * so every name that {@link #keys} gives can be read and merged into.
 *
 * <p>Every failure is an {@link IOException} of one line, which names the server but never its
 * password. This is one connection, for one thread.
 */
public final class RemoteSketches implements Closeable {
  /** Keys for each round trip: about 3 MB of dense values. */
  private static final int BATCH_KEYS = 256;

  private final Link link;

  private RemoteSketches(Link link) {
    this.link = link;
  }

  /** Connects, logs in and selects the URL's database, or else database 0. */
  public static RemoteSketches connect(RedisUrl url) throws IOException {
    var link = new Link(url);
    try {
      link.select(url.database().orElse(0));
    } catch (IOException e) {
      link.close();
      throw e;
    }
    return new RemoteSketches(link);
  }

  /** The names, sorted, of the keys of any type that match a pattern such as {@code visits:*}. */
  public List<String> keys(String pattern) throws IOException {
    SortedSet<String> names = new TreeSet<>();
    Scan.pages(link, pattern, keys -> keys.forEach(key -> names.add(KeyNames.text(key))));
    return List.copyOf(names);
  }

  /**
   * The sketches at these keys, in their order. A missing key is left out.
   *
   * @throws IOException also if a key holds anything else; the message names it
   */
  public Map<String, HyperLogLog> read(List<String> keys) throws IOException {
    List<String> reasons = new ArrayList<>();
    Map<String, HyperLogLog> sketches = read(keys, (key, reason) -> reasons.add(reason));
    if (!reasons.isEmpty()) {
      throw new IOException(reasons.get(0));
    }
    return sketches;
  }

  /** The same, but a key that holds anything else is left out, and told of with the reason. */
  public Map<String, HyperLogLog> read(List<String> keys, BiConsumer<String, String> unreadable)
      throws IOException {
    var sketches = new LinkedHashMap<String, HyperLogLog>();
    for (List<String> batch : batches(keys)) {
      for (String key : batch) {
        link.send(Command.GET, (Object) KeyNames.bytes(key));
      }
      List<Reply> values = link.replies();
      for (int i = 0; i < batch.size(); i++) {
        if (values.get(i).isWrongType() || !values.get(i).isNull()) {
          try {
            sketches.put(batch.get(i), toSketch(batch.get(i), values.get(i)));
          } catch (IOException e) {
            unreadable.accept(batch.get(i), String.valueOf(e.getMessage()));
          }
        }
      }
    }
    return sketches;
  }

  /**
   * Merges each sketch into its key, atomically, and creates the keys that are missing. Doing it
   * twice changes no count.
   *
   * @param ttl how long the keys live from now, unless they are set to expire later; null leaves
   *     every key's life as it is
   * @throws IllegalArgumentException if a precision is below 14, or the TTL below a millisecond
   * @throws IOException also if a key holds anything else; that key is left as it was, and all the
   *     others are merged
   */
  public void merge(Map<String, ? extends DistinctSketch> sketches, @Nullable Duration ttl)
      throws IOException {
    if (ttl != null && ttl.toMillis() < 1) {
      throw new IllegalArgumentException("a TTL must be at least a millisecond, not " + ttl);
    }
    long life = ttl == null ? Merges.FOR_EVER : ttl.toMillis();
    var entries = new ArrayList<StringEntry>();
    sketches.forEach(
        (key, sketch) ->
            entries.add(new StringEntry(KeyNames.bytes(key), RedisFormat.write(sketch), life)));
    var results = new ArrayList<Merges.Result>();
    for (List<StringEntry> batch : batches(entries)) {
      // FOR_EVER is below every life: no TTL changes nothing, and a TTL ends an endless life.
      results.addAll(Merges.run(link, batch, Math::max));
    }
    for (int i = 0; i < results.size(); i++) {
      String key = KeyNames.text(entries.get(i).key());
      if (results.get(i) == Merges.Result.NOT_A_SKETCH) {
        throw notASketch(key);
      }
      if (results.get(i) == Merges.Result.FORBIDDEN) {
        throw new IOException(link.url() + ": the user may not merge into key " + key);
      }
    }
  }

  @Override
  public void close() throws IOException {
    link.close();
  }

  private HyperLogLog toSketch(String key, Reply value) throws IOException {
    if (value.isWrongType() || !SketchFormat.REDIS.matches(value.bytes())) {
      throw notASketch(key);
    }
    try {
      return RedisFormat.read(value.bytes());
    } catch (SketchFormatException e) {
      throw new IOException(link.url() + ": key " + key + ": " + e.getMessage(), e);
    }
  }

  private IOException notASketch(String key) {
    return new IOException(link.url() + ": key " + key + " does not hold a HyperLogLog");
  }

  private static <T> List<List<T>> batches(List<T> all) {
    var batches = new ArrayList<List<T>>();
    for (int from = 0; from < all.size(); from += BATCH_KEYS) {
      batches.add(all.subList(from, Math.min(from + BATCH_KEYS, all.size())));
    }
    return batches;
  }
}
