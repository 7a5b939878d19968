package dev.headcount.remote;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * The keys of a running server or of an RDB file, for a {@link Migration} or an {@link Inventory}.
 */
public abstract sealed class Source implements Closeable permits ServerSource, FileSource {
  /** Values for each round trip; a larger one travels alone. */
  static final long BATCH_BYTES = 4 << 20;

  /** Takes the keys of a source. */
  interface Sink {
    void strings(int database, List<StringEntry> batch) throws IOException;

    void sets(int database, List<SetEntry> batch) throws IOException;

    void other(int database, byte[] key, String type) throws IOException;

    void unreadable(int database, byte[] key, String reason) throws IOException;
  }

  /** The databases that have selected keys. */
  final SortedSet<Integer> databases = new TreeSet<>();

  long expectedKeys;
  long expiredKeys;

  Source() {}

  /**
   * Connects to a server, for the keys that match a pattern such as {@code visits:*}. They come
   * from the URL's database, or from all if it names none.
   */
  public static Source server(RedisUrl url, String pattern) throws IOException {
    return ServerSource.connect(url, pattern);
  }

  /** Opens an RDB file for the selected keys, and checks all of it. */
  public static Source file(Path file, Predicate<byte[]> isSelected) throws IOException {
    return FileSource.open(file, isSelected);
  }

  /** About how many keys it gives at most, or 0 if a server does not say. */
  public long expectedKeys() {
    return expectedKeys;
  }

  /** How many of a file's selected keys were left out of the last reading, having expired. */
  public long expiredKeys() {
    return expiredKeys;
  }

  /** Throws an IllegalArgumentException if its keys may come from several databases. */
  abstract void requireOneDatabase();

  abstract void read(Sink sink) throws IOException;

  /** What the server says of itself now. A file says nothing. */
  abstract ServerInfo info(String... sections) throws IOException;
}
