package dev.headcount.remote;

import java.io.IOException;
import java.util.List;

/**
 * Copies sketches, sets and plain strings, with their TTLs, from a running server or an RDB file to
 * a server. It only reads the source, overwrites nothing in the target, and can be run again.
 */
public final class Migration implements AutoCloseable {
  /** What became of a key. */
  public enum Outcome {
    /** The target did not have it. */
    COPIED,
    /** Its sketch or set added to the one in the target. */
    MERGED,
    /** The target already had all of it. */
    UNCHANGED,
    /** It cannot be copied, or not without overwriting. */
    SKIPPED,
    /** It was sent, but the target does not give its count. */
    UNVERIFIED
  }

  /** Hears of each key when it is done. */
  public interface Listener {
    /**
     * Takes one key's outcome.
     *
     * @param database the key's database in the source
     * @param reason why it was skipped or is unverified, and otherwise empty
     */
    void done(int database, byte[] key, Outcome outcome, String reason) throws IOException;
  }

  /**
   * What a run found beyond each key's outcome.
   *
   * @param lostTtls the keys that never expire now, because they merged with one that had no TTL
   * @param evictions the keys that the target evicted during the run, which may be copied ones
   * @param isSourceCutOff whether the source is a replica that has lost touch with its primary
   */
  public record Result(long lostTtls, long evictions, boolean isSourceCutOff) {}

  private final Source source;
  private final Link target;

  private Migration(Source source, Link target) {
    this.source = source;
    this.target = target;
  }

  /**
   * Connects to both servers. If {@code from} names no database, all are copied. Each goes to the
   * database of the same number, unless {@code to} names one.
   *
   * @throws IllegalArgumentException if only {@code to} names a database
   */
  public static Migration between(RedisUrl from, RedisUrl to) throws IOException {
    Source source = Source.server(from, "*");
    try {
      return of(source, to);
    } catch (IOException | IllegalArgumentException e) {
      source.close();
      throw e;
    }
  }

  /**
   * Connects to the target, and fails before anything is written if a database has nowhere to go.
   * Closing the migration closes the source.
   *
   * @throws IllegalArgumentException if {@code to} names a database and the source has several
   */
  public static Migration of(Source source, RedisUrl to) throws IOException {
    if (to.database().isPresent()) {
      source.requireOneDatabase();
    }
    var migration = new Migration(source, new Link(to));
    try {
      ServerInfo.of(migration.target).checkTarget();
      for (int database : source.databases) {
        migration.requireRoomFor(database);
      }
      return migration;
    } catch (IOException e) {
      migration.target.close();
      throw e;
    }
  }

  /** About how many keys {@link #run} will report at most, or 0 if the source does not say. */
  public long expectedKeys() {
    return source.expectedKeys();
  }

  /** Copies every key that the source holds from the time of connecting to the end of this call. */
  public Result run(Listener listener) throws IOException {
    long evictedBefore = ServerInfo.of(target).evictedKeys();
    var copier = new Copier(listener);
    source.read(copier);
    long evictions = Math.max(0, ServerInfo.of(target).evictedKeys() - evictedBefore);
    return new Result(copier.lostTtls, evictions, source.info().isCutOffFromPrimary());
  }

  @Override
  public void close() throws IOException {
    try (target) {
      source.close();
    }
  }

  private void requireRoomFor(int database) throws IOException {
    try {
      selectFor(database);
    } catch (IOException e) {
      throw new IOException(e.getMessage() + "; the source has keys in database " + database, e);
    }
  }

  private void selectFor(int database) throws IOException {
    target.select(target.url().database().orElse(database));
  }

  private final class Copier implements Source.Sink {
    private final Listener listener;
    private long lostTtls;

    Copier(Listener listener) {
      this.listener = listener;
    }

    @Override
    public void strings(int database, List<StringEntry> batch) throws IOException {
      selectFor(database);
      lostTtls += new Transfer(target, resultsIn(database)).run(batch);
    }

    @Override
    public void sets(int database, List<SetEntry> batch) throws IOException {
      selectFor(database);
      lostTtls += new SetTransfer(target, resultsIn(database)).run(batch);
    }

    private Transfer.Listener resultsIn(int database) {
      return (key, outcome, reason) -> listener.done(database, key, outcome, reason);
    }

    @Override
    public void other(int database, byte[] key, String type) throws IOException {
      listener.done(database, key, Outcome.SKIPPED, "its type is " + type);
    }

    @Override
    public void unreadable(int database, byte[] key, String reason) throws IOException {
      listener.done(database, key, Outcome.SKIPPED, reason);
    }
  }
}
