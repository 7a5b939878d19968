package dev.headcount.analysis.rollups;

import dev.headcount.analysis.saved.SavedSketch;
import dev.headcount.analysis.saved.SketchUnion;
import dev.headcount.interop.SketchSystem;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the saved sketches of one group, for any number of threads. The first few stay packed,
 * since they take less room than their union. So any method may find that one is damaged.
 */
final class Group {
  /** A full sketch of the usual precision. */
  private static final int MAX_PACKED_BYTES = 8 << 10;

  /**
   * Tiny sketches still wait for each other once there is a union, which is seldom in the cache.
   */
  private static final int MAX_WAITING_BYTES = 1 << 10;

  private static final byte[] NONE = {};
  private static final VarHandle LENGTHS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

  private final @Nullable SketchSystem system;

  /** Most groups that a thread hands over have no other sketch, so this one is not copied. */
  private byte @Nullable [] first;

  /** Each further one behind its length. Arrays of their own would keep the collector busy. */
  private byte[] packed = NONE;

  private int end;
  private @Nullable SketchUnion united;
  private long rows;

  /** The system is that of all its sketches; null to tell by their bytes. */
  Group(@Nullable SketchSystem system) {
    this.system = system;
  }

  /** Adds a table's row. */
  synchronized void add(byte[] saved, long itsRows) {
    rows = Union.sum(rows, itsRows);
    if (first == null && united == null) {
      first = saved;
      return;
    }
    int next = end + Integer.BYTES + saved.length;
    int most = first == null ? MAX_WAITING_BYTES : MAX_PACKED_BYTES - first.length;
    if (next > most) {
      settle().add(saved);
      return;
    }
    if (next > packed.length) {
      packed = Arrays.copyOf(packed, Math.min(most, next + end / 2));
    }
    LENGTHS.set(packed, end, saved.length);
    System.arraycopy(saved, 0, packed, end + Integer.BYTES, saved.length);
    end = next;
  }

  /** Adds all of a group that no thread changes. */
  synchronized void add(Group other) {
    rows = Union.sum(rows, other.rows);
    other.forEachPacked(saved -> add(saved, 0));
    if (other.united != null) {
      settle().add(other.united.toSketch());
    }
  }

  /** A new union of all that it has. */
  synchronized Union unpack() {
    if (united != null) {
      return new Union(settle().toSketch(), rows);
    } else if (first != null && end == 0) {
      return new Union(SavedSketch.fromBytes(first, system), rows);
    }
    var union = new SketchUnion(system);
    forEachPacked(union::add);
    return new Union(union.toSketch(), rows);
  }

  /** Moves the packed sketches into the union that it keeps, and returns that. */
  private SketchUnion settle() {
    SketchUnion union = united != null ? united : new SketchUnion(system);
    forEachPacked(union::add);
    united = union;
    first = null;
    end = 0;
    if (packed.length > MAX_WAITING_BYTES) {
      packed = NONE;
    }
    return union;
  }

  private void forEachPacked(Consumer<byte[]> action) {
    if (first != null) {
      action.accept(first);
    }
    for (int at = 0, length; at < end; at += length) {
      length = (int) LENGTHS.get(packed, at);
      at += Integer.BYTES;
      action.accept(Arrays.copyOfRange(packed, at, at + length));
    }
  }
}
