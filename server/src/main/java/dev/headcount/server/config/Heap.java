package dev.headcount.server.config;

import dev.headcount.host.UserSetting;

/**
 * How the JVM's heap is shared out: a third for keys, a third for their second copy while a
 * snapshot is written, a sixth for clients' buffers, and the rest for the garbage collector to work
 * in.
 */
public final class Heap {
  private Heap() {}

  /** The highest memory limit for keys that this heap can keep to, in whole mebibytes. */
  public static long keyBytes() {
    return (Runtime.getRuntime().maxMemory() / 3) >> 20 << 20;
  }

  /** The limit for keys that a setting means: 0 is the highest. One above that is refused. */
  static long limitFor(long maxMemory) {
    if (maxMemory > keyBytes()) {
      throw new IllegalArgumentException(
          "this Java heap allows a memory limit of "
              + (keyBytes() >> 20)
              + "mb; for more, start with "
              + UserSetting.JAVA_OPTIONS.as("-Xmx" + ((maxMemory >> 20) * 13 / 4 + 4) + "m"));
    }
    return maxMemory > 0 ? maxMemory : keyBytes();
  }

  public static long clientBytes() {
    return Runtime.getRuntime().maxMemory() / 6;
  }

  /** The most that one transaction or script may keep in order to be undone. */
  public static long undoBytes() {
    return keyBytes() + clientBytes();
  }

  /** The most that the slow log may keep, of entries that take up to 8 KiB. */
  static long slowLogEntries() {
    return Math.max(128, Runtime.getRuntime().maxMemory() / 16 / 8192);
  }

  /** The default of a setting for a buffer: its usual size, or less on a small heap. */
  static long defaultBytes(long usual) {
    return Math.min(usual, Runtime.getRuntime().maxMemory() / 16);
  }
}
