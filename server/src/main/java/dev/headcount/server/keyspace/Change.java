package dev.headcount.server.keyspace;

import dev.headcount.server.value.Key;

/**
 * One change to a key. It is the only way to change data: a command makes one and applies it, the
 * log stores it and applies it again at a restart, and replicas are sent its commands.
 */
public interface Change {
  /** Its name on disk, for good: 1 to 15 for keys, 16 to 31 for strings, 64 on for sets. */
  int code();

  /**
   * Makes the change through {@link Database#edit}. The outcome must not depend on the time, a
   * setting or the memory limit. If it throws, the caller undoes what it did.
   */
  void apply(Database db, Key key);

  /** What the log stores beside the code and the key. It is asked for after later changes. */
  byte[] arguments();

  /** Writes the command that has the same effect on a Redis, or returns false if there is none. */
  default boolean spell(byte[] key, CommandWriter out) {
    return false;
  }
}
