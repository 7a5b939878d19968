package dev.headcount.server.keyspace;

/**
 * A kind of record in the log, and how to repeat the change that it describes.
 *
 * @param code its name on disk, for good: 1 to 15 for keys, 16 to 31 for strings, up to 255
 */
public record Operation(int code, Replay replay) {
  /**
   * Repeats a change on the keyspace as it was before that change. Nothing expires or is logged
   * meanwhile, and the outcome must not depend on the time, a setting or the memory limit.
   */
  public interface Replay {
    void apply(Database db, Key key, byte[] arguments);
  }
}
