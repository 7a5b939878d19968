package dev.headcount.server.protocol;

/** Bytes that are added at one end of an array and taken from the other. It grows as they come. */
public class ByteQueue {
  private static final byte[] EMPTY = {};
  private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

  /** A queue of this size is never refused, so that short commands and errors always fit. */
  private static final int TINY_BYTES = 1 << 10;

  /** One of this size still fits when larger ones have taken all the memory. */
  private static final int SMALL_BYTES = 32 << 10;

  /** An array of this size is kept when the queue empties, if there is memory to spare. */
  private static final int KEPT_BYTES = 256 << 10;

  private final ClientMemory memory;
  byte[] array = EMPTY;
  int head;
  int tail;

  public ByteQueue(ClientMemory memory) {
    this.memory = memory;
  }

  public final byte[] array() {
    return array;
  }

  /** Where in the array the first byte is. */
  public final int head() {
    return head;
  }

  /** Where in the array the next byte goes. */
  public final int tail() {
    return tail;
  }

  public final int size() {
    return tail - head;
  }

  /** Makes room for more bytes at the tail, and returns false if memory does not allow it. */
  public final boolean reserve(int bytes) {
    return array.length - tail >= bytes || makeRoom((long) size() + bytes);
  }

  /** Copies bytes to the tail, and returns false if memory does not allow it. */
  public final boolean append(byte[] bytes, int offset, int length) {
    if (!reserve(length)) {
      return false;
    }
    System.arraycopy(bytes, offset, array, tail, length);
    tail += length;
    return true;
  }

  /** Adds the bytes that the caller has put at the tail. */
  public final void extend(int bytes) {
    tail += bytes;
  }

  /** Drops bytes from the head. */
  public final void skip(int bytes) {
    head += bytes;
    if (head == tail) {
      head = 0;
      tail = 0;
      if (array.length > KEPT_BYTES || !memory.hasPlenty()) {
        release();
      }
    }
  }

  /** Drops all bytes, and gives the memory back. */
  public final void release() {
    memory.count(-array.length);
    array = EMPTY;
    head = 0;
    tail = 0;
  }

  private boolean mayGrow(long needed, long more) {
    return needed > SMALL_BYTES
        ? memory.hasRoomFor(more)
        : needed <= TINY_BYTES || memory.hasReserveFor(more);
  }

  private boolean makeRoom(long needed) {
    byte[] target = array;
    // Moving down only when it frees a third of the array keeps the cost per byte constant.
    if (needed > array.length - array.length / 3) {
      long capacity = Math.min(MAX_BYTES, Math.max(256, needed + Math.min(needed, size()) / 2));
      if (needed > capacity || !mayGrow(needed, capacity - array.length)) {
        return false;
      }
      target = new byte[(int) capacity];
      memory.count(capacity - array.length);
    }
    System.arraycopy(array, head, target, 0, size());
    array = target;
    tail -= head;
    head = 0;
    return true;
  }
}
