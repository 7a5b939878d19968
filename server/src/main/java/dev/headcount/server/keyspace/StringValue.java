package dev.headcount.server.keyspace;

import dev.headcount.server.bitmap.Bits;
import dev.headcount.server.bitmap.BlockCounts;
import dev.headcount.server.value.Integers;
import dev.headcount.server.value.SmallSet;
import dev.headcount.server.value.Value;
import dev.headcount.server.value.ValueType;
import dev.headcount.sketch.SketchFormat;
import dev.headcount.sketch.SketchFormatException;
import dev.headcount.sketch.redis.RedisValue;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A Redis string, held in the form that suits its use. Clients cannot tell the forms apart. */
public sealed interface StringValue extends Value {
  ValueType TYPE = new ValueType("string", 16, StringValue::of);

  /** How snapshots hold a dense HyperLogLog. */
  ValueType IMAGE = new ValueType("string", 20, bytes -> of(RedisValue.fromImage(bytes)));

  /** Up to this length, a HyperLogLog's bytes take less memory than its registers. */
  int TINY_SKETCH_BYTES = 180;

  /** From this length on, a string is worth an object that remembers its counts of bits. */
  int LONG_BYTES = 2 * BlockCounts.BLOCK_BYTES;

  /** The string of these bytes, which it takes over. */
  static StringValue of(byte[] bytes) {
    if (bytes.length > TINY_SKETCH_BYTES && RedisValue.hasValidHeader(bytes)) {
      try {
        var registers = RedisValue.fromBytes(bytes);
        if (registers.isDense() || Arrays.equals(registers.toBytes(), bytes)) {
          return new Sketch(registers);
        }
      } catch (SketchFormatException e) {
        return new Text(bytes);
      }
    }
    boolean isLong = bytes.length >= LONG_BYTES;
    return isLong && !SketchFormat.REDIS.matches(bytes) ? new Buffer(bytes) : new Text(bytes);
  }

  /** The string at the start of an array, which it takes over. Only a long one may not fill it. */
  static StringValue ofBits(byte[] bytes, int length) {
    return length < LONG_BYTES ? of(bytes) : new Buffer(bytes, length);
  }

  /** The string of this HyperLogLog, which it takes over. */
  static StringValue of(RedisValue registers) {
    return registers.bytesAtMost() > TINY_SKETCH_BYTES
        ? new Sketch(registers)
        : new Text(registers.toBytes());
  }

  @Override
  default ValueType type() {
    return TYPE;
  }

  @Override
  default boolean suitsRedis() {
    return true;
  }

  /** An array that starts with the string, and has only zeros after it. It must not be changed. */
  default byte[] view() {
    return toBytes();
  }

  /** Whether it may be a HyperLogLog whose cached count the log and replicas have not seen. */
  default boolean mayCacheCount() {
    return SketchFormat.REDIS.matches(toBytes());
  }

  /** How many bits are set in this range of bytes. */
  default long countBits(int from, int to) {
    return Bits.count(view(), from, to);
  }

  default int length() {
    return toBytes().length;
  }

  default byte[] range(int from, int to) {
    return Arrays.copyOfRange(toBytes(), from, to);
  }

  /** Bytes that never change. */
  final class Text implements StringValue {
    /** Redis keeps a string of up to this length together with its header. */
    private static final int MAX_EMBEDDED_BYTES = 44;

    private final byte[] bytes;

    public Text(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public long memoryBytes() {
      return Value.arrayBytes(bytes.length) + (SmallSet.isMarked(bytes) ? 16 : 0);
    }

    @Override
    public String encoding() {
      if (bytes.length > MAX_EMBEDDED_BYTES || mayCacheCount()) {
        return "raw";
      }
      return Integers.parse(bytes, 0, bytes.length) == Integers.NONE ? "embstr" : "int";
    }

    @Override
    public Text copy() {
      return this;
    }

    @Override
    public byte[] toBytes() {
      return bytes;
    }
  }

  /** A HyperLogLog, ready for adds and unions. */
  record Sketch(RedisValue registers) implements StringValue {
    @Override
    public long memoryBytes() {
      return registers.memoryBytes();
    }

    @Override
    public int length() {
      return registers.isDense() ? registers.bytesAtMost() : toBytes().length;
    }

    @Override
    public Sketch copy() {
      return new Sketch(registers.copy());
    }

    @Override
    public byte[] toBytes() {
      return registers.toBytes();
    }
  }

  /** Bytes that are changed in place, with room to grow, and long ones whose bits are counted. */
  final class Buffer implements StringValue {
    private byte[] bytes;
    private int length;

    /** Until the first write, the array may be a change's or another key's too. */
    private boolean isShared = true;

    /** Whether the array may be used past the next commit, even if this value is not. */
    private boolean isKeptElsewhere;

    private @Nullable BlockCounts counts;

    /** Takes bytes that never change. */
    public Buffer(byte[] content) {
      this(content, content.length);
      isKeptElsewhere = true;
    }

    /** Takes an array with zeros after this length, which others read until the next commit. */
    public Buffer(byte[] bytes, int length) {
      this.bytes = bytes;
      this.length = length;
    }

    /** Overwrites bytes from this position on; a gap before it is zeros. */
    public void write(int position, byte[] source) {
      int end = position + source.length;
      if (end > bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.max(end, length + length / 4));
      } else if (isShared) {
        bytes = bytes.clone();
      }
      isShared = false;
      isKeptElsewhere = false;
      forgetCounts(position, end);
      System.arraycopy(source, 0, bytes, position, source.length);
      length = Math.max(length, end);
    }

    /** An action that undoes a {@link #write} of this many bytes at this position. */
    public Runnable undoOfWrite(int position, int count) {
      int formerLength = length;
      byte[] former = range(Math.min(position, length), Math.min(position + count, length));
      int formerCapacity = bytes.length;
      return () -> {
        if (isShared) {
          // The write ran out of memory before it began.
          return;
        }
        forgetCounts(position, position + count);
        System.arraycopy(former, 0, bytes, Math.min(position, formerLength), former.length);
        Arrays.fill(bytes, formerLength, length, (byte) 0);
        if (bytes.length > formerCapacity) {
          bytes = Arrays.copyOf(bytes, formerCapacity);
        }
        length = formerLength;
      };
    }

    @Override
    public int length() {
      return length;
    }

    @Override
    public byte[] range(int from, int to) {
      return Arrays.copyOfRange(bytes, from, to);
    }

    @Override
    public long memoryBytes() {
      long ofCounts = length < BlockCounts.BLOCK_BYTES ? 0 : BlockCounts.memoryBytes(bytes.length);
      return 32 + Value.arrayBytes(bytes.length) + ofCounts;
    }

    @Override
    public byte[] view() {
      return bytes;
    }

    @Override
    public boolean mayCacheCount() {
      return false;
    }

    @Override
    public long countBits(int from, int to) {
      if (counts == null && length >= BlockCounts.BLOCK_BYTES) {
        counts = new BlockCounts();
      }
      return counts == null ? Bits.count(bytes, from, to) : counts.count(bytes, from, to);
    }

    @Override
    public StringValue copy() {
      return of(toBytes());
    }

    @Override
    public byte[] toBytes() {
      if (!isShared || bytes.length > length) {
        return range(0, length);
      }
      isKeptElsewhere = true;
      return bytes;
    }

    void offerTo(SpareArrays<byte[]> spares) {
      if (!isKeptElsewhere) {
        spares.offer(bytes);
      }
    }

    private void forgetCounts(int from, int to) {
      if (counts != null) {
        counts.forget(from, to);
      }
    }
  }
}
