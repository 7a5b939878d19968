package dev.headcount.remote;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.Protocol.Command;

/**
 * Copies sketches and plain strings, with their TTLs, from one running server to another. It only
 * reads the source, overwrites nothing in the target, and can be run again.
 */
public final class Migration implements AutoCloseable {
  /** Values for each round trip; a larger one travels alone. */
  private static final long BATCH_BYTES = 4 << 20;

  private static final Pattern DATABASE = Pattern.compile("(?m)^db(\\d+):keys=(\\d+)");

  /** What became of a key. */
  public enum Outcome {
    /** The target did not have it. */
    COPIED,
    /** Its sketch added to the one in the target. */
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

  private final Link source;
  private final Link target;

  /** The source's databases to copy, and how many keys each had at the start. */
  private final SortedMap<Integer, Long> sizes = new TreeMap<>();

  private Migration(Link source, Link target) {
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
    if (from.database().isEmpty() && to.database().isPresent()) {
      throw new IllegalArgumentException(
          "the target's URL names a database, so the source's must too, as in " + from + "/0");
    }
    var source = new Link(from);
    try {
      return new Migration(source, new Link(to)).surveyed();
    } catch (IOException e) {
      source.close();
      throw e;
    }
  }

  /** About how many keys {@link #run} will report. */
  public long expectedKeys() {
    return sizes.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Copies every key that the source holds from the start of this call to its end. */
  public void run(Listener listener) throws IOException {
    for (int database : sizes.keySet()) {
      source.call(Command.SELECT, database).check();
      target.call(Command.SELECT, target.url().database().orElse(database)).check();
      Transfer.Listener results =
          (key, outcome, reason) -> listener.done(database, key, outcome, reason);
      Scan.pages(source, "*", keys -> copyPage(keys, results));
    }
  }

  @Override
  public void close() throws IOException {
    try (target) {
      source.close();
    }
  }

  /** Finds the databases, and fails before anything is written if one has nowhere to go. */
  private Migration surveyed() throws IOException {
    try {
      describe(target);
      for (Matcher line = DATABASE.matcher(describe(source)); line.find(); ) {
        sizes.put(Integer.valueOf(line.group(1)), Long.valueOf(line.group(2)));
      }
      source.url().database().ifPresent(only -> sizes.keySet().retainAll(List.of(only)));
      if (!sizes.isEmpty() && target.url().database().isEmpty()) {
        requireDatabase(sizes.lastKey());
      }
      return this;
    } catch (IOException e) {
      target.close();
      throw e;
    }
  }

  private void requireDatabase(int database) throws IOException {
    try {
      target.call(Command.SELECT, database).check();
    } catch (IOException e) {
      throw new IOException(e.getMessage() + "; the source has keys in database " + database, e);
    }
  }

  private static String describe(Link server) throws IOException {
    String info = server.call(Command.INFO).text();
    // A node's SCAN gives only its own share of the keys, with no sign that there are more.
    if (info.contains("cluster_enabled:1")) {
      throw new IOException(server.url() + ": " + Link.CLUSTER_NODE);
    }
    return info;
  }

  private void copyPage(List<byte[]> keys, Transfer.Listener results) throws IOException {
    for (byte[] key : keys) {
      source.send(Command.TYPE, key);
      source.send(Command.STRLEN, key);
    }
    List<Reply> replies = source.replies();
    var batch = new ArrayList<byte[]>();
    long bytes = 0;
    for (int i = 0; i < keys.size(); i++) {
      Reply length = replies.get(2 * i + 1);
      if (length.isWrongType()) {
        results.done(keys.get(i), Outcome.SKIPPED, "its type is " + replies.get(2 * i).text());
        continue;
      }
      if (bytes + length.number() > BATCH_BYTES) {
        new Transfer(target, results).run(read(batch, results));
        batch.clear();
        bytes = 0;
      }
      batch.add(keys.get(i));
      bytes += length.number();
    }
    new Transfer(target, results).run(read(batch, results));
  }

  /** Leaves out the keys that have expired or been deleted since they were listed. */
  private List<Entry> read(List<byte[]> keys, Transfer.Listener results) throws IOException {
    for (byte[] key : keys) {
      source.send(Command.GET, key);
      source.send(Command.PTTL, key);
    }
    List<Reply> replies = source.replies();
    var entries = new ArrayList<Entry>();
    for (int i = 0; i < keys.size(); i++) {
      Reply value = replies.get(2 * i);
      long life = replies.get(2 * i + 1).number();
      if (value.isWrongType()) {
        results.done(keys.get(i), Outcome.SKIPPED, "it is no longer a string");
      } else if (!value.isNull() && (life > 0 || life == Merges.FOR_EVER)) {
        entries.add(new Entry(keys.get(i), value.bytes(), life));
      }
    }
    return entries;
  }
}
