package dev.headcount.server.value;

/** What a key holds. */
public interface Value {
  ValueType type();

  /** Whether a Redis could hold it. */
  default boolean suitsRedis() {
    return false;
  }

  /** What {@code OBJECT ENCODING} replies: Redis's name for the form that is most like this one. */
  default String encoding() {
    return "raw";
  }

  /** The heap that it takes. It may change only during an edit. */
  long memoryBytes();

  /** A value that changes apart from this one. */
  Value copy();

  /** Bytes that its type reads back, and that later changes to the value leave alone. */
  byte[] toBytes();

  /** The heap that an array of this many bytes takes. */
  static long arrayBytes(int length) {
    return (16L + length + 7) & ~7;
  }
}
