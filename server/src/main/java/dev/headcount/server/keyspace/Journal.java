package dev.headcount.server.keyspace;

/** Takes the record of each change. */
public interface Journal {
  /** Takes the code of an {@link Operation} and the first {@code length} bytes of its arguments. */
  void record(int code, int database, Key key, byte[] arguments, int length);
}
