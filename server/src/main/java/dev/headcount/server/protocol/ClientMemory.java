package dev.headcount.server.protocol;

/** The memory that all clients' requests, transactions and unsent replies share. */
public final class ClientMemory {
  private final long limit;
  private long used;

  public ClientMemory(long limit) {
    this.limit = limit;
  }

  public long used() {
    return used;
  }

  public boolean hasRoomFor(long bytes) {
    return used + bytes <= limit;
  }

  /** Whether they fit with half as much again, which only small buffers may take. */
  boolean hasReserveFor(long bytes) {
    return hasRoomFor(bytes - limit / 2);
  }

  /** Whether idle clients may keep their buffers, which must never make memory tight. */
  boolean hasPlenty() {
    return used <= limit / 4;
  }

  /** Whether clients that do not read should be held back early, to leave room for the others. */
  public boolean isTight() {
    return used > limit / 2;
  }

  /** Counts bytes as taken, or as given back if negative. */
  public void count(long bytes) {
    used += bytes;
  }
}
