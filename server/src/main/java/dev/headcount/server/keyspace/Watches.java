package dev.headcount.server.keyspace;

import dev.headcount.server.value.Key;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The keys of a database that clients have named in {@code WATCH}. */
public final class Watches {
  private final Map<Key, Watch> watches = new HashMap<>();

  Watches() {}

  /** Starts watching a key; each call needs one {@link Watch#close}. */
  public Watch open(Key key) {
    Watch watch = watches.computeIfAbsent(key.detach(), Watch::new);
    watch.clients++;
    return watch;
  }

  /** Notes that a key has changed. */
  public void touch(Key key) {
    touch(key, 1);
  }

  /** Counts a change, or with -1 takes one back. */
  void touch(byte[] name, int changes) {
    if (!watches.isEmpty()) {
      touch(new Key(name), changes);
    }
  }

  private void touch(Key key, int changes) {
    Watch watch = watches.isEmpty() ? null : watches.get(key);
    if (watch != null) {
      watch.changes += changes;
    }
  }

  void touchAll(Predicate<Key> which, int changes) {
    watches.keySet().stream().filter(which).forEach(key -> touch(key, changes));
  }

  /** Counts the changes to one key, for all the clients that watch it. */
  public final class Watch {
    private final Key key;
    private int clients;
    private long changes;

    private Watch(Key key) {
      this.key = key;
    }

    public Key key() {
      return key;
    }

    public long changes() {
      return changes;
    }

    public void close() {
      if (--clients == 0) {
        watches.remove(key);
      }
    }
  }
}
