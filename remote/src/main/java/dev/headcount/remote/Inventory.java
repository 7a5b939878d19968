package dev.headcount.remote;

import dev.headcount.rdb.RdbValue;
import dev.headcount.sketch.redis.RedisValue;
import java.io.IOException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.ToLongBiFunction;

/** What a source holds, and what its clients have asked of it. Taking one changes nothing. */
public final class Inventory {
  private final SortedMap<String, Long> otherTypes = new TreeMap<>();
  private final SortedMap<Integer, Long> databases = new TreeMap<>();
  private final SortedMap<String, Long> calls;
  private final long evictedKeys;
  private long sketches;
  private long plainStrings;
  private long sets;
  private long unreadable;
  private long memoryBytes;

  private Inventory(Source source) throws IOException {
    calls = source.info("commandstats").calls();
    evictedKeys = source.info().evictedKeys();
  }

  /**
   * Reads every key of the source.
   *
   * @param memory the bytes that a key and its value would take in the target
   * @param progress told how many more keys are done
   */
  public static Inventory of(
      Source source, ToLongBiFunction<byte[], RdbValue> memory, LongConsumer progress)
      throws IOException {
    var inventory = new Inventory(source);
    source.read(inventory.new Counter(memory, progress));
    return inventory;
  }

  public long sketches() {
    return sketches;
  }

  public long plainStrings() {
    return plainStrings;
  }

  public long sets() {
    return sets;
  }

  /** How many keys there are of each other type, by the name that {@code TYPE} gives. */
  public SortedMap<String, Long> otherTypes() {
    return otherTypes;
  }

  /** The keys that the source's user may not read. */
  public long unreadable() {
    return unreadable;
  }

  /** How many sketches, sets and plain strings each database has. */
  public SortedMap<Integer, Long> databases() {
    return databases;
  }

  /** What those keys would take. */
  public long memoryBytes() {
    return memoryBytes;
  }

  /**
   * How often each command, such as {@code pfadd} or {@code client|list}, has run since the
   * server's statistics began. It is empty for a file, and for a server that keeps none.
   */
  public SortedMap<String, Long> calls() {
    return calls;
  }

  /** How many keys the server has dropped to stay within its memory. */
  public long evictedKeys() {
    return evictedKeys;
  }

  private final class Counter implements Source.Sink {
    private final ToLongBiFunction<byte[], RdbValue> memory;
    private final LongConsumer progress;

    Counter(ToLongBiFunction<byte[], RdbValue> memory, LongConsumer progress) {
      this.memory = memory;
      this.progress = progress;
    }

    @Override
    public void strings(int database, List<StringEntry> batch) {
      for (StringEntry entry : batch) {
        if (RedisValue.hasValidHeader(entry.value())) {
          sketches++;
        } else {
          plainStrings++;
        }
        hold(database, entry.key(), new RdbValue.Text(entry.value()));
      }
    }

    @Override
    public void sets(int database, List<SetEntry> batch) {
      sets += batch.size();
      batch.forEach(entry -> hold(database, entry.key(), new RdbValue.Members(entry.members())));
    }

    private void hold(int database, byte[] key, RdbValue value) {
      databases.merge(database, 1L, Long::sum);
      memoryBytes += memory.applyAsLong(key, value);
      progress.accept(1);
    }

    @Override
    public void other(int database, byte[] key, String type) {
      otherTypes.merge(type, 1L, Long::sum);
      progress.accept(1);
    }

    @Override
    public void unreadable(int database, byte[] key, String reason) {
      unreadable++;
      progress.accept(1);
    }
  }
}
